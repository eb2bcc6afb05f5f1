"""A recipe's edits, as a TextAttack `Transformation`."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from textattack.shared import AttackedText
from textattack.transformations import WordSwap

from textattack_re.data.example import Edit, Example
from textattack_re.language.source import EditSource
from textattack_re.runs.recipes import edit_source
from textattack_re.runs.settings import Settings
from textattack_re.ta.text import columns_of, example_of, origin, to_attacked_text, word_positions


class RelationTransformation(WordSwap):
    """The single edits that `recipe` allows: by default, inflected WordNet synonyms and hyponyms.

    `settings` are word_classes, forbidden_words, protected_words, tagger and random_seed. "re-entity-swap" takes its
    names from `examples`, or else from the `RelationDataset` under attack.
    """

    def __init__(self, recipe: str = "jiang-nvjr", examples: Iterable[Example] | None = None, **settings: Any) -> None:
        super().__init__()
        self.recipe, self._settings = recipe, Settings.of(recipe=recipe, **settings)
        waits_for_data = recipe == "re-entity-swap" and examples is None
        self._source: EditSource | None = None if waits_for_data else edit_source(self._settings, examples or ())

    def _get_transformations(
        self, current_text: AttackedText, indices_to_modify: Collection[int]
    ) -> list[AttackedText]:
        if self._source is None:
            self._source = edit_source(
                self._settings, getattr(columns_of(origin(current_text).tokenizer_input)[0], "peers", ())
            )
        editor = Editor(current_text)
        locked = {p for index, tokens in enumerate(editor.positions) if index not in indices_to_modify for p in tokens}
        texts = []
        for edit in (edit for site in self._source.sites(editor.example) for edit in site):
            # An article belongs to the word after it, so locking stop words does not lock it.
            if locked.isdisjoint(range(edit.start if self._source.edits_entities else edit.end - 1, edit.end)):
                texts.append(editor.apply([edit]))
                texts[-1].attack_attrs["edit"] = (len(texts), edit)
        return texts

    def extra_repr_keys(self) -> list[str]:
        return ["recipe"]


class Editor:
    """Makes edited texts with the attributes that TextAttack's constraints and logs rely on."""

    def __init__(self, text: AttackedText) -> None:
        self.text, self.example = text, example_of(text)
        self.positions = word_positions(text, self.example)

    def apply(self, edits: Sequence[Edit]) -> AttackedText:
        before = self.text.attack_attrs
        attributes = {key: before[key] for key in ("label_names",) if key in before}
        edited = to_attacked_text(self.example.apply(edits), self.text.column_labels, **attributes)
        old, new = self.text.words, edited.words
        if len(old) == len(new):
            moved = np.arange(len(old))
        else:
            from rapidfuzz.distance import Levenshtein

            moved = np.full(len(old), -1)
            for step in Levenshtein.opcodes(old, new):
                if step.tag in ("equal", "replace"):
                    moved[step.src_start : step.src_end] = np.arange(step.dest_start, step.dest_end)
        unchanged = {
            index for word, index in zip(old, moved.tolist(), strict=True) if index >= 0 and new[index] == word
        }
        changed = set(range(len(new))) - unchanged
        edited.attack_attrs.update(
            previous_attacked_text=self.text,
            newly_modified_indices=changed,
            modified_indices=changed | {int(moved[index]) for index in before["modified_indices"] if moved[index] >= 0},
            original_index_map=np.append(moved, -1)[before["original_index_map"]],
        )
        return edited
