"""The search of Jiang et al.: from left to right, keep each word's most harmful candidate."""

from textattack_re.core.example import EditSet
from textattack_re.core.problem import NO_CANDIDATES, SUCCEEDED, TOLERANCE, Problem, Steps, first_best
from textattack_re.core.search import register_search


@register_search("greedy", needs_scores=True)
def greedy(problem: Problem) -> Steps:
    """The paper's: from left to right, until the first flip."""
    kept: EditSet = ()
    score = problem.start.score[0]
    for site in problem.sites:
        batch = [(*kept, edit) for edit in site]
        scores = yield batch
        if scores.success.any():
            return SUCCEEDED
        best = first_best(scores.score)
        if scores.score[best] > score + TOLERANCE:
            kept, score = batch[best], scores.score[best]
    return NO_CANDIDATES
