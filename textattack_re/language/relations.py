"""Which relations hold in both directions."""

import re
from collections.abc import Iterable, Sequence

from textattack_re.core.example import Example
from textattack_re.core.goal import undirected

_MUTUAL = frozenset(
    """
    adjacent alias allies ally alternate antonym associated association bind binds border borders coauthor colleague
    compare comparison competes competitor conjunction correlated correlation cotreatment cousin coworker different
    diplomatic equal equivalent friend friends interaction interacts marriage married merged merger near neighbor
    neighbour opposite partner partnership peer related relative rival same sibling siblings similar spouse spouses
    synonym twin twinned
    """.split()
)
_MUTUAL_PHRASES = ("other family", "per soc", "sister city", "co author", "co worker")
_WORDINGS_IN_ONE_ORDER = 100  # natural text of this variety would put some tail first
_LEAST_PAIRS = 3


def is_mutual_by_name(label: str) -> bool:
    """Of "/people/person/spouse" only the last part counts."""
    name = label.rpartition("/")[2] if label.startswith("/") else label
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower()
    is_mutual = not _MUTUAL.isdisjoint(words.split()) or any(phrase in words for phrase in _MUTUAL_PHRASES)
    return is_mutual and undirected(label) == label


def marks_only_order(labels: Sequence[str], examples: Iterable[Example]) -> bool:
    """Whether "head" only means "the first in the text", and no label says which way it points, as in ChemProt."""
    if any(undirected(label) != label for label in labels):
        return False
    wordings: set[tuple[str, ...]] = set()
    for example in examples:
        if example.head and example.tail:
            if example.tail.end <= example.head.start:
                return False
            if len(wordings) < _WORDINGS_IN_ONE_ORDER:
                wordings.add(example.tokens[example.head.end : example.tail.start])
    return len(wordings) >= _WORDINGS_IN_ONE_ORDER


def _labelled_both_ways(examples: Iterable[Example]) -> set[str]:
    """The labels that the data gives, more often than not, to the reverse of a pair in the same text too."""
    pairs: dict[str, set[tuple[int, int, int]]] = {}
    for example in examples:
        if example.head and example.tail and example.head.start != example.tail.start:
            for label in example.labels:
                pairs.setdefault(label, set()).add((hash(example.tokens), example.head.start, example.tail.start))
    mutual = {label: sum((text, b, a) in seen for text, a, b in seen) for label, seen in pairs.items()}
    return {label for label, count in mutual.items() if count >= _LEAST_PAIRS and 2 * count > len(pairs[label])}


def symmetric_labels(labels: Sequence[str], examples: Iterable[Example]) -> set[str]:
    """By their names and by the data, which is read twice."""
    if marks_only_order(labels, examples):
        return set(labels)
    both_ways = _labelled_both_ways(examples)
    return {label for label in labels if label in both_ways or is_mutual_by_name(label)}
