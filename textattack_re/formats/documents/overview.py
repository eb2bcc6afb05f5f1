"""What a first pass over a corpus finds, and tells the user."""

import logging
import re
from collections import Counter

from textattack_re.core.errors import ExampleError, log
from textattack_re.formats.documents.document import NO_RELATION
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.pairs import Negatives, related_pairs
from textattack_re.formats.ids import NewIds
from textattack_re.formats.names import cuts_word

_MEANS_UNRELATED = re.compile(r"(?i)no[\W_]?rel(ation)?|not?[\W_]?related|unrelated|none|n/?a")


class Overview:
    def __init__(self, negatives: Negatives) -> None:
        self.negatives, self.ids = negatives, NewIds()
        self.missed = Counter[str]()  # the relations that were left out, by label
        self._causes, self._labels = Counter[str](), Counter[str]()
        self._cuts_word = Counter[bool]()
        self._documents = self._invalid = self._unlabelled = self._pairs = 0

    def note(self, layout: Layout | None) -> None:
        """None stands for an invalid document. The next pass says what is wrong with it."""
        try:
            if layout is None:
                raise ExampleError
            related, left_out = related_pairs(layout)
            self.negatives.note(layout, related)
        except ExampleError:
            self._invalid += 1
            return
        self.ids.note(layout.document.id)
        self._documents += 1
        for start, end in layout.document.annotated_spans():
            self._cuts_word[cuts_word(layout.document.text, start) or cuts_word(layout.document.text, end)] += 1
        self._unlabelled += not layout.document.is_labelled
        self._pairs += len(related)
        self._labels.update(label for labels in related.values() for label in labels)
        self._causes.update(cause for cause, _ in left_out)
        self.missed.update(label for _, label in left_out if label)

    def report(self, name: str) -> None:
        causes = "; ".join(f"{count}: {cause}" for cause, count in self._causes.most_common())
        message = f"read {self._labels.total()} relations of {self._pairs} pairs in {self._documents} documents"
        message += f", and left out {self._causes.total()}" + (f" ({causes})" if causes else "")
        if self._invalid:
            message += f" besides those of {self._invalid} invalid documents"
        message += f"; added {self.negatives.count} unrelated pairs as {NO_RELATION}"
        choice = self.negatives.choice
        if isinstance(choice, int) and self.negatives.count < choice * self._pairs:
            message += ", as there are no more within a sentence"
        if self._unlabelled:
            message += f"; the pairs of {self._unlabelled} documents have no label"
        log.log(logging.WARNING if causes or not self._pairs else logging.INFO, "%s: %s", name, message)
        if self._cuts_word[True] > self._cuts_word[False]:  # where a format gives no names, nothing else shows it
            log.warning(
                "%s: %d of %d mentions start or end inside a word; was the text changed after it was annotated?",
                name,
                self._cuts_word[True],
                self._cuts_word.total(),
            )
        for label in self._labels:
            if label != NO_RELATION and _MEANS_UNRELATED.fullmatch(label) and self.negatives.count:
                log.warning(
                    "%s: F1 counts the label %r as a relation; if it means none, add no unrelated pairs "
                    "(negatives: none) and name it as the no-relation label",
                    name,
                    label,
                )
