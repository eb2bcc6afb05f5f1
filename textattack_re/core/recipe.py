"""A recipe is made of edits, constraints on them, a search and a goal."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from textattack_re.core.checked import check
from textattack_re.core.edits import Links
from textattack_re.core.example import Edit, Example
from textattack_re.core.goal import Goal
from textattack_re.core.registry import Registry
from textattack_re.core.search import SearchFunction

Constraint = Callable[[Example, list[Example]], Sequence[bool]]


@dataclass(frozen=True)
class Recipe:
    """An attack, which also serves for augmenting, training and certifying.

    `edits(example)` gives single `Edit`s. Those whose spans overlap are alternatives, and all others combine. One that
    would change an entity is left out, unless the function has the attribute `edits_entities = True`.
    Each `constraint(original, candidates)` says which edited examples may be used.

    recipe = Recipe(lambda example: [Edit(0, 0, ("Reportedly", ","))])
    """

    edits: Callable[[Example], Iterable[Edit]]
    search: str | SearchFunction = "greedy"
    constraints: Sequence[Constraint] = ()
    goal: Goal | str = "untargeted"
    name: str | None = field(default=None, kw_only=True)  # for run folders and tables

    def __post_init__(self) -> None:
        check("edits", self.edits, Callable)
        check("search", self.search, str | Callable)
        check("goal", self.goal, Goal | str)
        check("name", self.name, str | None)
        object.__setattr__(self, "constraints", tuple(check("constraints", self.constraints, Sequence[Callable])))


@dataclass(frozen=True)
class BuiltIn:
    """One of TextAttack's own attacks. It does not list its edits, so TextAttack's code runs it."""

    name: str
    options: tuple[str, ...] = ()  # the flags that supply stand-ins for its downloads
    links: Links | None = None
    keeps_meaning: bool = True
    needs_gradients: bool = False
    needs_word_level_model: bool = False
    arguments: dict[str, Any] = field(default_factory=dict)  # for its `build`
    overruns_budget: bool = False  # its search crashes when the budget gives it no result


@dataclass(frozen=True)
class Registered:
    build: Callable[[], Recipe | BuiltIn]
    description: str


RECIPES = Registry[Registered]("recipe", "textattack_re.recipes", "textattack_re.recipes")

Builder = TypeVar("Builder", bound=Callable[[], Recipe])


def register_recipe(name: str) -> Callable[[Builder], Builder]:
    """Give a name to a function that returns a `Recipe`. `list recipes` shows the first line of its docstring."""
    check("name", name, str)

    def register(build: Builder) -> Builder:
        RECIPES.add(name, Registered(build, (inspect.getdoc(build) or "").partition("\n")[0]), build)
        return build

    return register
