"""Makes a classifier of an end-to-end extractor, which finds its own entities."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from textattack_re.core.checked import checked
from textattack_re.core.errors import ExampleError, InputError
from textattack_re.core.example import Example
from textattack_re.core.goal import no_relation_label
from textattack_re.victims.labels import labels_in, with_no_relation
from textattack_re.victims.replies import squash

Span = tuple[int, int]


class TripleExtractor:
    """A model from `extract(text)`, which returns (head, relation, tail) triples, each with a score or without.

    A head or tail is a name, or a (start, end) span of characters. The answer is the relation of the best or first
    triple whose two ends overlap the example's entities, or else no relation. Without `labels`, they are the data's.

    model = TripleExtractor(lambda text: [("Ann", "works for", "Acme")] if "joined" in text else [])
    """

    no_relation: str | None = None  # as the user named it

    @checked
    def __init__(self, extract: Callable[[str], Any], labels: Sequence[str] | None = None) -> None:
        self._extract, self._given = extract, list(labels or ())
        self.labels = _able_to_miss(self._given, None) if labels else []

    def labels_for(self, data: Iterable[Example], no_relation: str | None) -> list[str]:
        return _able_to_miss(with_no_relation(self._given or labels_in(data), data, no_relation), no_relation)

    def __call__(self, examples: list[Example]) -> list[str | None]:
        if not all(example.entities for example in examples):
            raise ExampleError("an extractor of triples needs two entities to be asked about")
        triples = {text: _by_score(self._extract(text)) for text in dict.fromkeys(each.text for each in examples)}
        return [self._answer(example, triples[example.text]) for example in examples]

    def _answer(self, example: Example, triples: list[Any]) -> str | None:
        labels, (head, tail) = {squash(label): label for label in self.labels}, example.character_spans()
        for first, relation, second, *_ in triples:
            name, label = squash(str(relation)), None
            if _covers(first, head, tail, example.text) and _covers(second, tail, head, example.text):
                label = labels.get(name) or labels.get(name + "e1e2")
            elif _covers(first, tail, head, example.text) and _covers(second, head, tail, example.text):
                label = labels.get(name + "e2e1")  # SemEval's labels spell the direction out
            if label:
                return label
        return no_relation_label(self.labels, self.no_relation)


def _able_to_miss(labels: list[str], no_relation: str | None) -> list[str]:
    return labels if no_relation_label(labels, no_relation) else [*labels, "no_relation"]


def _by_score(triples: Iterable[Any] | None) -> list[Any]:
    found = list(triples or ())
    for triple in found:
        if not isinstance(triple, tuple | list) or len(triple) not in (3, 4) or not all(map(_is_end, triple[:3:2])):
            raise InputError(
                f"the extractor returned {triple!r:.80}; expected (head, relation, tail), with names or spans as ends"
            )
    return sorted(found, key=lambda triple: -triple[3] if len(triple) == 4 else 0)


def _is_end(end: Any) -> bool:
    return isinstance(end, str) or (isinstance(end, tuple | list) and len(end) == 2)


def _covers(end: str | Span, entity: Span, other: Span, text: str) -> bool:
    """Whether one end of a triple overlaps the entity, and fits it no worse than it fits the other one."""
    spans = [end] if not isinstance(end, str) else _occurrences(end, text)
    return any(0 < _fit(span, entity) >= _fit(span, other) for span in spans)


def _occurrences(name: str, text: str) -> list[Span]:
    """Whatever its case and spacing, for an extractor may tokenise in its own way."""
    pattern = r"\s*".join(map(re.escape, "".join(name.split())))
    return [match.span() for match in re.finditer(rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])", text, re.IGNORECASE)]


def _fit(span: Span, entity: Span) -> float:
    shared = min(span[1], entity[1]) - max(span[0], entity[0])
    return shared / (max(span[1], entity[1]) - min(span[0], entity[0]))
