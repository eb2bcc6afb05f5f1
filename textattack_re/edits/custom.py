"""A user's own function, held to the contract of our edits."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from textattack_re.core.edits import Edits, group
from textattack_re.core.errors import InputError, first_line, log
from textattack_re.core.example import Edit, Example, Sites
from textattack_re.edits.protection import entity_positions, is_placeholder


def as_edits(edits: Callable[[Example], Iterable[Edit]]) -> Edits:
    if isinstance(edits, Edits):
        return edits
    return CustomNames(edits) if getattr(edits, "edits_entities", False) else Custom(edits)


@dataclass(frozen=True)
class Custom(Edits):
    options = ("protected_words",)

    function: Callable[[Example], Iterable[Edit]]
    protected_words: Collection[str] = ()
    _warned: set[str] = field(default_factory=set, compare=False, repr=False)

    @property
    def _name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    def sites(self, example: Example) -> Sites:
        try:
            listed = list(self.function(example) or ())
        except Exception as error:
            raise InputError(f"the edits {self._name} failed on {example.text[:60]!r}: {first_line(error)}") from error
        locked, kept = entity_positions(example), []
        for edit in (self._validated(edit, example) for edit in listed):
            old = example.tokens[edit.start : edit.end]
            if edit.new == old or edit.start < (example.pair_start or 0) < edit.end:
                continue
            if any(token.lower() in self.protected_words for token in old):
                continue
            if not self._damages(example, edit, locked):
                kept.append(edit)
            elif not self._warned:
                self._warned.add(self._name)
                log.warning(
                    "the edits %s would change entities, such as %r; those are left out", self._name, " ".join(old)
                )
        return group(kept)

    def _validated(self, edit: Any, example: Example) -> Edit:
        if not isinstance(edit, Edit):
            raise InputError(f"the edits {self._name} gave {edit!r:.60}, which is not an Edit")
        if not isinstance(edit.new, tuple | list) or not all(isinstance(token, str) for token in edit.new):
            raise InputError(f"the edits {self._name} gave {edit!r:.80}: `new` must be a tuple of tokens")
        is_whole = all(hasattr(edge, "__index__") for edge in edit[:2])
        if not is_whole or not 0 <= edit.start <= edit.end <= len(example.tokens):
            raise InputError(f"the edits {self._name} gave {edit!r:.80}, out of range for {len(example.tokens)} tokens")
        return Edit(int(edit.start), int(edit.end), tuple(edit.new), edit.gaps and tuple(edit.gaps))

    def _damages(self, example: Example, edit: Edit, locked: set[int]) -> bool:
        if edit.start < edit.end:
            return any(i in locked or is_placeholder(example.tokens[i]) for i in range(edit.start, edit.end))
        place = edit.start
        if any(span.start < place < span.end for span in (*example.entities, *example.mentions)):
            return True
        is_at_an_edge = any(place in entity[:2] for entity in example.entities) and bool(example.spacing[place])
        return {place - 1, place} <= locked and not is_at_an_edge


@dataclass(frozen=True)
class CustomNames(Custom):
    """It may change an entity, but must leave a span with words in it."""

    edits_entities = True
    keeps_meaning = False

    def _damages(self, example: Example, edit: Edit, locked: set[int]) -> bool:
        touched = [span for span in example.entities if edit.start < span.end and span.start < edit.end]
        if any(edit.start < span.start or span.end < edit.end for span in touched):
            return True
        return bool(touched) and not edit.new
