"""The contract of a search, and the searches by name."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from textattack_re.core.problem import Problem, Steps
from textattack_re.core.registry import IN_FILE, Registry, load_from_file

SearchFunction = Callable[[Problem], Steps]


@dataclass(frozen=True)
class Search:
    """A search function with what it declares about itself."""

    name: str
    function: SearchFunction
    needs_scores: bool = False  # labels alone leave it blind
    needs_gradients: bool = False
    needs_defence: bool = False
    enumerates: bool = False  # it takes --max-combinations, and a failure can be a proof
    repeats: bool = False  # it may ask twice for one candidate, so answers are worth remembering
    checks_constraints: bool = False  # it asks `problem.allowed` itself, and only about what it has to

    def __call__(self, problem: Problem) -> Steps:
        return self.function(problem)

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]


SEARCHES = Registry[Search]("search", "textattack_re.search", "textattack_re.searches")


def register_search(
    name: str,
    *,
    needs_scores: bool = False,
    needs_gradients: bool = False,
    needs_defence: bool = False,
    enumerates: bool = False,
    repeats: bool = False,
    checks_constraints: bool = False,
) -> Callable[[SearchFunction], SearchFunction]:
    """Make a generator function a search that `--search` and a `Recipe` can name.

    @register_search("singles")
    def singles(problem):
        yield [(edit,) for site in problem.sites for edit in site]
    """

    def register(function: SearchFunction) -> SearchFunction:
        declared = (needs_scores, needs_gradients, needs_defence, enumerates, repeats, checks_constraints)
        SEARCHES.add(name, Search(name, function, *declared))
        return function

    return register


def as_search(search: str | SearchFunction) -> Search:
    """From a name, file.py:name or a function."""
    if isinstance(search, str):
        return as_search(load_from_file(search, "search")) if IN_FILE.fullmatch(search) else SEARCHES.get(search)
    registered = (each for each in SEARCHES.ours().values() if each.function is search)
    return next(registered, Search(getattr(search, "__name__", "custom"), search))
