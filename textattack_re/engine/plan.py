"""A recipe with the user's settings applied: what attacks, augmentation, training and certificates all work from."""

import hashlib
import math
import os
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from textattack_re.core.edits import Edits, group
from textattack_re.core.errors import CannotRun, InputError, first_line, reject_unused
from textattack_re.core.example import EditSet, Example, Sites
from textattack_re.core.files import hash_files
from textattack_re.core.goal import Aim, Goal, Scores
from textattack_re.core.problem import MAX_COMBINATIONS, Problem
from textattack_re.core.protocols import Defense
from textattack_re.core.recipe import RECIPES, BuiltIn, Constraint, Recipe
from textattack_re.core.registry import IN_FILE, files_named, is_ours, load_from_file
from textattack_re.core.search import Search, as_search
from textattack_re.core.settings import Settings
from textattack_re.edits.constraints import passing, passing_apart
from textattack_re.edits.custom import as_edits
from textattack_re.search.supervise import Outcome, supervise
from textattack_re.victims.model import Model

RecipeLike = str | Recipe | os.PathLike[str]  # a name, names joined by "+", file.py:name, or the object

_ALWAYS_TAKEN = frozenset(["goal", "target_label", "no_relation_label", "query_budget", "random_seed", "max_edits"])
_PROBED = 8  # examples whose edits identify a user's recipe


class Part(NamedTuple):
    edits: Edits
    constraints: Sequence[Constraint]


@dataclass(frozen=True)
class BuiltInPlan:
    """One of TextAttack's own attacks."""

    recipe: BuiltIn
    settings: Settings
    goal: Goal

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def keeps_meaning(self) -> bool:
        return self.recipe.keeps_meaning

    def accepts_option(self, option: str) -> bool:
        return option in _ALWAYS_TAKEN or option in ("protected_words", *self.recipe.options)


@dataclass(frozen=True)
class Plan:
    """Several recipes together have the edits of all, each under its own constraints, and the first one's search."""

    name: str
    parts: tuple[Part, ...]
    search: Search
    settings: Settings
    goal: Goal
    is_ours: bool = True  # otherwise the name alone does not say what it does
    files: tuple[Path, ...] = ()  # the user's, which a worker must load too

    @property
    def edits_entities(self) -> bool:
        return any(part.edits.edits_entities for part in self.parts)

    @property
    def keeps_meaning(self) -> bool:
        return all(part.edits.keeps_meaning for part in self.parts)

    @property
    def needs_data(self) -> bool:
        return any(part.edits.needs_data for part in self.parts)

    @property
    def has_constraints(self) -> bool:
        return any(part.constraints for part in self.parts)

    def accepts_option(self, option: str) -> bool:
        if option == "max_combinations":
            return self.search.enumerates
        of_edits = any(option in part.edits.options for part in self.parts)
        return of_edits or option in _ALWAYS_TAKEN or option in ("search", "engine")

    def with_edits(self, change: Callable[[Edits], Edits]) -> "Plan":
        return replace(self, parts=tuple(part._replace(edits=change(part.edits)) for part in self.parts))

    def fitted(self, examples: Iterable[Example]) -> "Plan":
        """Edits that take their material from the data get it here."""
        return self.with_edits(lambda edits: edits.fitted(examples, self.settings.random_seed))

    def sites(self, example: Example) -> Sites:
        if len(self.parts) == 1:
            return self.parts[0].edits.sites(example)
        return group(edit for part in self.parts for edit in part.edits(example))

    def constraint_check(self, example: Example) -> Callable[[Sequence[EditSet]], list[bool]] | None:
        """Says which sets of this example's edits the constraints allow. None if there are no constraints."""
        if not self.has_constraints:
            return None
        if len(self.parts) == 1:
            return partial(passing, self.parts[0].constraints, example)
        return partial(passing_apart, [(set(part.edits(example)), part.constraints) for part in self.parts], example)

    def problem(self, example: Example, aim: Aim, probabilities: np.ndarray, model: Model) -> Problem:
        problem = make_problem(example, self.sites(example), aim, probabilities, self.settings, model)
        problem.allowed = self.constraint_check(example)
        return problem

    def start(self, problem: Problem) -> Generator[list[EditSet], Scores, Outcome]:
        return supervise(self.search, problem, self.settings.query_budget or math.inf)

    def fingerprint(self, examples: Iterable[Example]) -> str:
        """Tells one user's recipe from another, by its files and by what it does to the first examples."""
        facts: list[Any] = [self.search.name, list(map(hash_files, self.files))]
        for example in islice(examples, _PROBED):
            singles = [(edit,) for site in self.sites(example) for edit in site]
            allowed = self.constraint_check(example)
            facts += [singles, allowed and allowed(singles)]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


def check_search(search: Search, model: Model | None, defense: Defense | None) -> None:
    """`model` is None for a TextAttack wrapper that is not ours."""
    if search.needs_gradients:
        if model is None:
            raise CannotRun(f"the {search.name} search needs a Hugging Face model or a RelationModelWrapper")
        model.require_gradients(f"the {search.name} search")
    if search.needs_defence and defense is None:
        raise CannotRun(f"the {search.name} search needs a defended model; pass --clusters, or use re-worst-case")


def make_problem(
    example: Example, sites: Sites, aim: Aim, probabilities: np.ndarray, settings: Settings, model: Model | None
) -> Problem:
    return Problem(
        example,
        sites,
        aim,
        probabilities,
        labels=model.labels if model else (),
        seed=settings.random_seed,
        max_edits=settings.max_edits,
        max_combinations=settings.max_combinations or MAX_COMBINATIONS,
        gradients=model,
        defense=model.clusters if model else None,
        is_costly=bool(model and model.is_costly),
    )


def stored_settings(plan: Plan | BuiltInPlan) -> dict[str, Any]:
    """As a run folder holds them."""
    goal = {"goal": plan.goal.kind, "target_label": plan.goal.target_label}
    return {"recipe": plan.name, **asdict(plan.settings), **goal}


def make_plan(recipes: RecipeLike | Sequence[RecipeLike], settings: Settings) -> Plan | BuiltInPlan:
    """A setting that the recipes have no use for is refused."""
    plan = draft_plan(recipes, settings)
    _reject_idle(plan)
    return plan


def _reject_idle(plan: Plan | BuiltInPlan) -> None:
    idle = {name: value for name, value in asdict(plan.settings).items() if not plan.accepts_option(name)}
    reject_unused(f"with {plan.name}", **idle)


def listing_plan(recipes: RecipeLike | Sequence[RecipeLike], settings: Settings) -> Plan:
    """For work that needs the edits in advance."""
    plan = draft_plan(recipes, settings)
    if isinstance(plan, BuiltInPlan):
        raise _does_not_list(plan.name)
    _reject_idle(plan)
    return plan


def draft_plan(recipes: RecipeLike | Sequence[RecipeLike], settings: Settings) -> Plan | BuiltInPlan:
    specs = [
        spec for each in ([recipes] if not isinstance(recipes, list | tuple) else recipes) for spec in _split(each)
    ]
    if not specs:
        raise InputError("name at least one recipe")
    found = [find_recipe(spec) for spec in specs]
    if isinstance(found[0], BuiltIn) and len(found) == 1:
        return BuiltInPlan(found[0], settings, _goal("untargeted", settings))
    ours = []
    for recipe in found:
        if isinstance(recipe, BuiltIn):
            raise _does_not_list(recipe.name)
        ours.append(recipe)
    parts = tuple(Part(as_edits(recipe.edits).configured(**asdict(settings)), recipe.constraints) for recipe in ours)
    search = as_search(settings.search or ours[0].search)
    files = files_named([*specs, settings.search])
    name = "+".join(str(recipe.name) for recipe in ours)
    has_our_parts = not files and is_ours(search.function) and all(map(_names_ours, specs))
    return Plan(name, parts, search, settings, _goal(ours[0].goal, settings), has_our_parts, files)


def _names_ours(spec: str | Recipe) -> bool:
    return isinstance(spec, str) and is_ours(RECIPES.get(spec).build)


def find_recipe(spec: str | Recipe) -> Recipe | BuiltIn:
    """The recipe, with a name."""
    if isinstance(spec, Recipe):
        name = getattr(spec.edits, "__name__", type(spec.edits).__name__)
        return replace(spec, name=spec.name or (name if name.isidentifier() else "custom"))
    if not (match := IN_FILE.fullmatch(spec)):
        return replace(_built(spec, RECIPES.get(spec).build), name=spec)
    recipe = _built(spec, load_from_file(spec, "recipe"))
    return replace(recipe, name=recipe.name or Path(match[1]).name + spec.removeprefix(match[1]))


def _built(spec: str, found: Any) -> Recipe | BuiltIn:
    """`found` is a recipe, or a function that returns one."""
    try:
        recipe = found() if callable(found) else found
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{spec} is not a Recipe, and calling it gave none: {first_line(error)}") from error
    if not isinstance(recipe, Recipe | BuiltIn):
        raise InputError(f"{spec} is not a Recipe, but {recipe!r:.60}")
    return recipe


def _split(recipe: Any) -> list[str | Recipe]:
    if isinstance(recipe, Recipe):
        return [recipe]
    match = IN_FILE.fullmatch(spec := os.fspath(recipe))
    return [spec] if match and Path(match[1]).is_file() else list(spec.split("+"))


def _does_not_list(name: str) -> InputError:
    return InputError(f"{name} does not list its edits in advance; here, choose one of ours, such as jiang-nv")


def _goal(own: Goal | str, settings: Settings) -> Goal:
    """The flags win over the recipe's own."""
    goal = Goal(own) if isinstance(own, str) else own
    if settings.goal is not None or settings.target_label is not None:
        goal = Goal(settings.goal or "untargeted", settings.target_label, goal.no_relation_label)
    return replace(goal, no_relation_label=settings.no_relation_label or goal.no_relation_label)
