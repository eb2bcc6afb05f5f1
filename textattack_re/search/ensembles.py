"""Several searches in turn over one set of edits."""

from dataclasses import replace
from functools import partial

from textattack_re.defense.clusters import distinct_edits
from textattack_re.search.exhaustive import exhaustive, is_enumerable
from textattack_re.search.fast import fast
from textattack_re.search.greedy import greedy
from textattack_re.search.problem import PROVEN, SUCCEEDED, TOO_MANY, Problem, Search, Steps

_PERSISTENT = partial(fast, patience=8.0)


def _in_turn(problem: Problem, *searches: tuple[str, Search]) -> Steps:
    """The searches given, then all combinations or, if they are too many, one long last search."""
    if not problem.sites:
        return PROVEN
    last = ("exhaustive", exhaustive) if is_enumerable(problem) else ("persistent", _PERSISTENT)
    for name, search in (*searches, last):
        problem.notes["search"] = name
        reason = yield from search(problem)
        if reason in (SUCCEEDED, PROVEN):
            return reason
    return TOO_MANY


def _by_encoding(problem: Problem) -> Problem:
    """Behind clusters, edits with one encoding are one edit."""
    if problem.clusters is None:
        return problem
    return replace(problem, sites=distinct_edits(problem.clusters, problem.example, problem.sites))


def worst_case(problem: Problem) -> Steps:
    return (yield from _in_turn(_by_encoding(problem), ("fast", fast), ("greedy", greedy)))


def cluster_aware(problem: Problem) -> Steps:
    """The paper's search goes first and takes the same path with fewer queries, so this is never the weaker."""
    return (yield from _in_turn(_by_encoding(problem), ("greedy", greedy)))


def certificate(problem: Problem) -> Steps:
    return (yield from exhaustive(_by_encoding(problem)))
