"""Counts what data holds. What a conversion loses is the difference between the counts before and after it."""

import zlib
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from textattack_re.core.example import Example
from textattack_re.formats.documents.document import UNTYPED
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.pairs import related_pairs
from textattack_re.formats.stored import entity_fields


class Inventory:
    """It does not depend on the order of the rows, and does not grow with their number."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self._sums = Counter[str]()
        self._fields: set[str] = set()

    def _note(self, what: str, values: Iterable[object]) -> None:
        self._sums[what] += sum(zlib.crc32(ascii(value).encode()) for value in values)

    def add_example(self, example: Example) -> Example:
        self.counts["examples"] += 1
        self.counts["further labels of a pair"] += len(example.other_labels)
        self.counts["further mentions of an entity"] += len(example.mentions)
        self.counts["entity types"] += sum(entity.type is not None for entity in example.entities)
        self.counts["entity ids"] += sum(bool(entity.get("id")) for entity in entity_fields(example))
        self._note("the spacing of the text", [example.texts])
        self._note("where tokens start and end", [example.tokens])
        words = ["".join(example.surface(entity).split()) for entity in example.entities]
        self._note("the spelling of some entities or labels", [(words, example.label)])
        other = example.row.other if example.row else {}
        self._fields |= {key for key, value in other.items() if value is not None} - {"token", "tokens"}
        return example

    def add_document(self, layout: Layout) -> Layout:
        document, (related, _) = layout.document, related_pairs(layout)
        entities = document.entities.values()
        mentions = {(span, entity.type) for entity in entities for span in entity.mentions}
        self.counts["documents"] += 1
        self.counts["marks that a document's relations are unknown"] += not (
            document.is_labelled and document.is_complete
        )
        self.counts["relations"] += sum(map(len, related.values()))
        self.counts["entity mentions"] += len({span for span, _ in mentions})
        self.counts["entity types"] += sum(kind not in (None, UNTYPED) for _, kind in mentions)
        linked = {span for each in entities if len({*each.mentions, *each.aliases}) > 1 for span in each.mentions}
        self.counts["marks that a mention is of the same entity as another"] += len(linked)
        self.counts["sentence boundaries"] += len(document.sentence_starts or [0]) - 1
        self.counts["passage boundaries"] += len(set(document.passage_starts) - {0})
        self.counts.update(f"annotations ({cause})" for cause, _ in document.left_out)
        self._note("the spacing of the text", [document.text])
        self._note("the ids of the documents", [document.id])
        self._note("whether relations have a direction", [document.is_undirected] if related else [])
        letters = list(accumulate((len("".join(token.split())) for token in layout.tokens), initial=0))
        for pair, labels in related.items():
            places = [letters[edge] for span in layout.closest(*pair) for edge in span]
            self._note("the mentions or the label that some relations have", [(places, label) for label in labels])
        self._fields |= document.extras
        return layout

    def lost_in(self, after: "Inventory") -> list[str]:
        lost = [f"{what}: {count:,} of {self.counts[what]:,}" for what, count in (self.counts - after.counts).items()]
        lost += [what for what, total in self._sums.items() if total != after._sums[what]]
        return lost + _listed(self._fields - after._fields)

    def lost_in_documents(self) -> list[str]:
        """What of these examples a document is not made from."""
        kinds = ("further mentions of an entity", "entity ids")
        return [f"{what}: {self.counts[what]:,}" for what in kinds if self.counts[what]] + _listed(self._fields)


def _listed(fields: set[str]) -> list[str]:
    return [f"other fields: {', '.join(sorted(fields)):.300}"] if fields else []
