"""Scores over facts, as the scorers of DocRED and BioRED count them. A pair with two labels is two facts."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import product

from textattack_re.core.example import Example
from textattack_re.formats.documents.examples import mention_names
from textattack_re.measures.scores import ratio

Fact = tuple[str, str, str]  # the head's name, the tail's, and the label


def facts_of(example: Example, labels: Iterable[str]) -> Iterable[Fact]:
    """Under every name of the two entities."""
    heads, tails = mention_names(example)
    return product(heads, tails, labels)


class FactScores:
    """`missed` are the annotated relations that have no example. `known` are the facts of the training data."""

    def __init__(self, no_relation: str | None, missed: Mapping[str, int], known: Collection[Fact] | None) -> None:
        self._no_relation, self._known = no_relation, known
        self.unfound = Counter[str](missed)  # the true labels that a table of confusions has no row for
        self._true = self._related = sum(count for label, count in missed.items() if label != no_relation)
        self._predicted = self._right = self._right_pairs = self._right_and_known = 0

    def add(self, example: Example, answer: str | None) -> None:
        """`answer` is None if the model gave none."""
        true = [label for label in example.labels if label != self._no_relation]
        counted = answer if answer in example.labels else example.label
        self.unfound.update(label for label in example.labels if label != counted)
        self._true += len(true)
        self._related += bool(true)
        if answer is None or answer == self._no_relation:
            return
        self._predicted += 1
        self._right_pairs += bool(true)
        if answer in true:
            self._right += 1
            self._right_and_known += any(fact in (self._known or ()) for fact in facts_of(example, [answer]))

    def scores(self) -> dict[str, float | None]:
        scores = {"precision": ratio(self._right, self._predicted), "recall": ratio(self._right, self._true)}
        if self._no_relation is not None:
            scores["pair_f1"] = ratio(2 * self._right_pairs, self._related + self._predicted)
        if self._known is not None:  # DocRED's scorer takes the known facts out of precision only
            precision = ratio(self._right - self._right_and_known, self._predicted - self._right_and_known) or 0
            recall = scores["recall"] or 0
            scores["ign_f1"] = ratio(2 * precision * recall, precision + recall) or 0.0
        return scores
