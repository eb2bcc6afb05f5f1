"""Tries every combination, fewest edits first, so that a failure is a proof."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, product

from textattack_re.core.example import EditSet
from textattack_re.core.problem import PROVEN, SUCCEEDED, TOO_MANY, Problem, Steps
from textattack_re.core.search import register_search

_FIRST_BATCH, _LARGEST_BATCH = 16, 256


def is_enumerable(problem: Problem) -> bool:
    by_size = [1]  # how many combinations have 0, 1, 2, ... edits
    for site in problem.sites:
        by_size = [same + fewer * len(site) for same, fewer in zip([*by_size, 0], [0, *by_size], strict=True)]
        del by_size[(problem.max_edits or len(by_size)) + 1 :]
        if sum(by_size) > problem.max_combinations:
            return False
    return True


def _all_combinations(problem: Problem) -> Iterator[EditSet]:
    for size in range(1, min(len(problem.sites), problem.max_edits or len(problem.sites)) + 1):
        for sites in combinations(problem.sites, size):
            yield from product(*sites)


def by_encoding(problem: Problem) -> Problem:
    """Behind a defence, edits with one encoding are one edit."""
    if problem.defense is None:
        return problem
    return replace(problem, sites=problem.defense.distinct_edits(problem.example, problem.sites))


def enumerate_all(problem: Problem) -> Steps:
    if not is_enumerable(problem):
        return TOO_MANY
    remaining, size = _all_combinations(problem), _FIRST_BATCH
    while batch := list(islice(remaining, size)):
        if (yield batch).success.any():
            return SUCCEEDED
        size = min(2 * size, _LARGEST_BATCH)
    return PROVEN


@register_search("exhaustive", enumerates=True)
def exhaustive(problem: Problem) -> Steps:
    """Every combination, fewest edits first."""
    return (yield from enumerate_all(by_encoding(problem)))
