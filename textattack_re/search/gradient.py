"""Ranks candidates by the model's gradient, and verifies the best."""

import numpy as np

from textattack_re.core.problem import Problem, Steps
from textattack_re.core.search import register_search
from textattack_re.search.fast import climb, word_hints
from textattack_re.search.priors import anchor, gather

_TRUST = 0.7  # in the gradient's ranking, beside the other hints
_PATIENCE = 0.6  # it starts better informed than the fast search, so it gives up sooner


@register_search("gradient", needs_gradients=True)
def gradient(problem: Problem) -> Steps:
    """Starts from one backward pass's ranking.

    A word is a long step for a gradient, so queries then correct it.
    """
    assert problem.gradients is not None, "recipes check this before a search starts"
    candidates, (label, target, _), tokens = gather(problem), problem.aim, problem.example.tokens
    slopes = problem.gradients.word_gradients(problem.example, label if target is None else target)
    problem.notes["backward_passes"] = 1
    positions = [anchor(edit) for edit in candidates.edits]
    new = problem.gradients.word_vectors([edit.new[-1] if edit.new else "" for edit in candidates.edits])
    steps = new - problem.gradients.word_vectors(tokens)[positions]
    gains = (steps * slopes[positions]).sum(axis=1) * (-1 if target is None else 1)
    steepness = np.linalg.norm(slopes[positions], axis=1)
    candidates.weight = np.sqrt(candidates.weight * steepness / max(steepness.max(), 1e-12)) + 0.02
    relative = gains / candidates.weight
    hints = word_hints(problem, candidates) + _TRUST * relative / max(np.sqrt(np.mean(relative**2)), 1e-12)
    return (yield from climb(problem, candidates, hints, _PATIENCE))
