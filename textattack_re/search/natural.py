"""Tries single edits, and then pairs of those that harm the model most."""

from itertools import combinations

import numpy as np

from textattack_re.core.problem import NO_CANDIDATES, SUCCEEDED, Problem, Steps
from textattack_re.core.search import register_search


@register_search("natural", checks_constraints=True)
def natural(problem: Problem) -> Steps:
    """The most natural edits first."""
    singles = [edit for site in problem.sites for edit in site]
    scores = yield [(edit,) for edit in singles]
    if scores.success.any():
        return SUCCEEDED
    harmful = [singles[i] for i in np.sort(np.argsort(-scores.margin, kind="stable")[:5])]
    return SUCCEEDED if (yield list(combinations(harmful, 2))).success.any() else NO_CANDIDATES
