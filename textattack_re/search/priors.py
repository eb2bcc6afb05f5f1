"""What can be guessed about each candidate before any query."""

import functools
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textattack_re.core.example import Edit, Example, overlap
from textattack_re.core.problem import Problem
from textattack_re.language.vectors import encoder_vectors
from textattack_re.language.words import STOP_WORDS

_MAX_SITES = 48
_MAX_CANDIDATES = 1000  # the searches hold a square matrix over them
_BYTES_FOR_AN_EDIT, _BYTES_FOR_A_CANDIDATE = 200, 2000
_NEAR, _FAR_WEIGHT, _STOP_WORD_WEIGHT, _RARE_WORD_WEIGHT = 3.0, 0.3, 0.6, 0.6


@dataclass
class Candidates:
    """The edits of a problem in one flat list."""

    edits: list[Edit]
    site: np.ndarray  # the site of each edit
    table: np.ndarray  # (sites, widest site): positions in `edits`, padded with len(edits)
    weight: np.ndarray  # how much each edit's position is likely to matter
    new: np.ndarray  # unit vectors of the new words
    old: np.ndarray  # and of the words that they replace
    can_clash: bool  # whether edits of different sites can overlap

    def compatible(self, chosen: np.ndarray) -> np.ndarray:
        """One edit for each site, in order. Of two that overlap, the one that was named first stays."""
        if not self.can_clash:
            return np.sort(chosen)
        kept: list[int] = []
        for number in chosen.tolist():
            if not overlap([self.edits[each] for each in sorted([*kept, number])]):
                kept.append(number)
        return np.array(sorted(kept), chosen.dtype)


def anchor(edit: Edit) -> int:
    """The token that an edit is about: the last that it replaces, or the one before an insertion."""
    return max(edit.end - 1, 0)


def gather(problem: Problem) -> Candidates:
    example = problem.example
    weights = np.array([_importance(example, anchor(site[0])) for site in problem.sites])
    chosen = np.sort(np.argsort(-weights, kind="stable")[:_MAX_SITES])
    sites = [problem.sites[number] for number in chosen]
    if sum(map(len, sites)) > _MAX_CANDIDATES:
        rng, share = problem.rng(), _MAX_CANDIDATES // len(sites)
        sites = [[site[i] for i in np.sort(rng.permutation(len(site))[:share])] for site in sites]
    edits, sizes = [edit for site in sites for edit in site], np.array(list(map(len, sites)))
    site = np.repeat(np.arange(len(sites)), sizes)
    column = np.arange(sizes.max())
    table = np.where(column < sizes[:, None], column + (sizes.cumsum() - sizes)[:, None], len(edits))
    vectors = encoder_vectors()
    new = vectors.unit([edit.new[-1] if edit.new else "" for edit in edits])
    old = vectors.unit([example.tokens[anchor(site[0])] for site in sites])
    # A model has learned more about common words, so they move it further.
    known = np.where([bool(edit.new) and vectors.is_common(edit.new[-1]) for edit in edits], 1.0, _RARE_WORD_WEIGHT)
    can_clash = any(edit.start < left[0].end for left, right in pairwise(sites) for edit in right)
    return Candidates(edits, site, table, weights[chosen][site] * known, new, old[site], can_clash)


def bytes_held(problem: Problem) -> int:
    """About the most that a search keeps in memory."""
    edits = sum(map(len, problem.sites))
    candidates = min(edits, _MAX_CANDIDATES)
    return _BYTES_FOR_AN_EDIT * edits + _BYTES_FOR_A_CANDIDATE * candidates + 4 * candidates**2


def _importance(example: Example, position: int) -> float:
    """Stands in for a parse: the root and the entities' syntactic heads mostly lie between or next to the entities."""
    weight = _STOP_WORD_WEIGHT if example.tokens[position].lower() in STOP_WORDS else 1.0
    if not example.entities:
        return weight
    first, second = sorted(example.entities, key=lambda entity: entity.start)
    distance = min(max(entity.start - position, position - entity.end + 1, 1) for entity in example.entities)
    between = first.end <= position < second.start
    return weight * (_FAR_WEIGHT + (1 - _FAR_WEIGHT) * np.exp((1 - distance) / (_NEAR * (2 if between else 1))))


@functools.lru_cache(8)
def label_vectors(labels: tuple[str, ...]) -> np.ndarray:
    """Unit vectors of what the labels' names say; zeros for a name without words, such as "0" or "LABEL_0"."""
    vectors = encoder_vectors()
    rows = []
    for label in labels:
        words = [word for word in re.findall(r"[a-z]{3,}", label.lower()) if word not in STOP_WORDS and word != "label"]
        total = vectors.unit(words).sum(axis=0)
        rows.append(total / max(float(np.linalg.norm(total)), 1e-9))
    return np.stack(rows)
