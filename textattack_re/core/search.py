"""The contract of a search, and the searches by name."""

import inspect
from collections.abc import Callable, Generator
from dataclasses import dataclass

from textattack_re.core.checked import check
from textattack_re.core.errors import InputError
from textattack_re.core.example import Edit, EditSet, in_order
from textattack_re.core.problem import NO_CANDIDATES, Problem, Steps
from textattack_re.core.registry import IN_FILE, Registry, is_ours, load_from_file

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
        return self.function(problem) if is_ours(self.function) else self._held_to_sites(problem)

    def _held_to_sites(self, problem: Problem) -> Steps:
        """An edit that a user's search made up could damage an entity."""
        listed = {edit for site in problem.sites for edit in site}
        if not isinstance(steps := self.function(problem), Generator):
            raise InputError(f"the search {self.name} must yield its candidates, not return them")
        try:
            batch = next(steps)
            while True:
                batch = steps.send((yield [self._checked(edits, listed) for edits in batch]))
        except StopIteration as stop:
            return stop.value if isinstance(stop.value, str) else NO_CANDIDATES

    def _checked(self, edits: EditSet, listed: set[Edit]) -> EditSet:
        if not isinstance(edits, tuple | list) or not all(isinstance(edit, Edit) and edit in listed for edit in edits):
            raise InputError(
                f"the search {self.name} gave {edits!r:.80}, and a candidate is a tuple of edits from `problem.sites`"
            )
        return in_order(edits)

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
    check("name", name, str)

    def register(function: SearchFunction) -> SearchFunction:
        declared = (needs_scores, needs_gradients, needs_defence, enumerates, repeats, checks_constraints)
        SEARCHES.add(name, Search(name, function, *declared), function)
        return function

    return register


def as_search(search: str | SearchFunction) -> Search:
    """From a name, file.py:name or a function."""
    if isinstance(search, str) and not IN_FILE.fullmatch(search):
        return SEARCHES.get(search)
    function = check("search", load_from_file(search, "search") if isinstance(search, str) else search, Callable)
    registered = (each for each in SEARCHES.ours().values() if each.function is function)
    return next(registered, Search(getattr(function, "__name__", "custom"), function))
