"""For a model that gives only its label: change nearly everything at once, then undo what is not needed."""

from collections.abc import Generator

import numpy as np

from textattack_re.core.example import Edit, EditSet, in_order
from textattack_re.core.goal import Scores
from textattack_re.core.problem import HOPELESS, SUCCEEDED, Problem, Steps
from textattack_re.core.search import register_search
from textattack_re.search.priors import gather, label_vectors
from textattack_re.search.undo import undo

_ATTEMPTS = 184  # with the undoing, a sentence stays near 200 queries
_BATCH = 4
_KEEP_SHARE = 0.1
_NOISE = 0.05


@register_search("hard-label")
def hard_label(problem: Problem) -> Steps:
    """Needs only the predicted label.

    Each attempt pushes all positions the same way: towards one label's name, or towards one of the candidates.
    """
    candidates, rng, (label, target, _) = gather(problem), problem.rng(), problem.aim
    names = label_vectors(tuple(problem.labels)) if problem.labels else np.zeros((1, candidates.new.shape[1]))
    away = -0.5 * (candidates.new * candidates.old).sum(axis=1) - candidates.new @ names[label % len(names)]
    rivals = names if target is None or not problem.labels else names[[target]]
    rows, tried = np.arange(len(candidates.table)), set[EditSet]()
    for _ in range(_ATTEMPTS // _BATCH):
        batch = []
        for attempt in range(_BATCH):
            pool = rivals if attempt % 2 else candidates.new
            liking = candidates.new @ pool[rng.integers(len(pool))] + 0.5 * away + _NOISE * rng.gumbel(size=len(away))
            chosen = candidates.table[rows, np.append(liking, -np.inf)[candidates.table].argmax(axis=1)]
            chosen = rng.permutation(chosen[rng.random(len(chosen)) > _KEEP_SHARE])[: problem.max_edits]
            edits = tuple(candidates.edits[i] for i in candidates.compatible(chosen))
            if edits and edits not in tried:
                tried.add(edits)
                batch.append(edits)
        success = (yield batch).success
        if success.any():
            weight = dict(zip(candidates.edits, candidates.weight, strict=True))
            yield from undo(sorted(batch[int(success.argmax())], key=lambda edit: -weight[edit]), _succeeds)
            return SUCCEEDED
    return HOPELESS


def _succeeds(edits: list[Edit]) -> Generator[list[EditSet], Scores, bool]:
    return bool((yield [in_order(edits)]).success[0])
