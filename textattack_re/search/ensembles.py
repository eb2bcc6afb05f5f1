"""Several searches in turn over one set of edits."""

from functools import partial

from textattack_re.core.problem import PROVEN, SUCCEEDED, TOO_MANY, Problem, Steps
from textattack_re.core.search import SearchFunction, register_search
from textattack_re.search.exhaustive import by_encoding, enumerate_all, is_enumerable
from textattack_re.search.fast import fast, from_word_hints
from textattack_re.search.greedy import greedy

_PERSISTENT = partial(from_word_hints, patience=8.0)


def _in_turn(problem: Problem, searches: dict[str, SearchFunction]) -> Steps:
    """The searches given, then all combinations or, if they are too many, one long last search."""
    if not problem.sites:
        return PROVEN
    last: dict[str, SearchFunction]
    last = {"exhaustive": enumerate_all} if is_enumerable(problem) else {"persistent": _PERSISTENT}
    for name, search in (searches | last).items():
        problem.notes["search"] = name
        reason = yield from search(problem)
        if reason in (SUCCEEDED, PROVEN):
            return reason
    return TOO_MANY


@register_search("worst-case", enumerates=True, repeats=True)
def worst_case(problem: Problem) -> Steps:
    """The fast search, the greedy one, and then every combination where they are few enough."""
    return (yield from _in_turn(by_encoding(problem), {"fast": fast, "greedy": greedy}))


@register_search("cluster-aware", needs_defence=True, enumerates=True, repeats=True)
def cluster_aware(problem: Problem) -> Steps:
    """Tries one edit for each encoding of a defended model.

    The paper's search goes first and takes the same path with fewer queries, so this is never the weaker.
    """
    return (yield from _in_turn(by_encoding(problem), {"greedy": greedy}))
