"""A recipe's edits, as a TextAttack `Transformation`."""

from collections.abc import Collection, Iterable, Sequence
from typing import Unpack, get_type_hints

import numpy as np
from textattack.shared import AttackedText
from textattack.transformations import WordSwap

from textattack_re.core.checked import check
from textattack_re.core.errors import unknown
from textattack_re.core.example import Edit, EditSet, Example, align
from textattack_re.core.settings import SettingOptions, Settings
from textattack_re.engine.plan import Plan, RecipeLike, listing_plan
from textattack_re.ta.text import columns_of, example_of, origin, to_attacked_text, word_positions


def checked_settings(options: SettingOptions) -> Settings:
    hints = get_type_hints(SettingOptions, include_extras=True)
    for name in options.keys() - hints.keys():
        raise unknown("setting", name, hints)
    return Settings(**{name: check(name, value, hints[name]) for name, value in options.items()})


class RelationTransformation(WordSwap):
    """The single edits that `recipe` allows: by default, inflected WordNet synonyms and hyponyms.

    `settings` are word_classes, forbidden_words, protected_words, tagger and random_seed. "re-entity-swap" takes its
    names from `examples`, or else from the `RelationDataset` under attack.
    """

    def __init__(
        self,
        recipe: RecipeLike = "jiang-nvjr",
        examples: Iterable[Example] | None = None,
        **settings: Unpack[SettingOptions],
    ) -> None:
        super().__init__()
        self.plan = listing_plan(check("recipe", recipe, RecipeLike), checked_settings(settings))
        self.recipe, self._waits_for_data = self.plan.name, examples is None
        if examples is not None:
            self.plan = self.plan.fitted(examples)

    def plan_for(self, text: AttackedText) -> Plan:
        if self._waits_for_data:
            self.plan = self.plan.fitted(getattr(columns_of(origin(text).tokenizer_input)[0], "peers", ()))
            self._waits_for_data = False
        return self.plan

    def _get_transformations(
        self, current_text: AttackedText, indices_to_modify: Collection[int]
    ) -> list[AttackedText]:
        plan, editor = self.plan_for(current_text), Editor(current_text)
        locked = {p for index, tokens in enumerate(editor.positions) if index not in indices_to_modify for p in tokens}
        texts = []
        for edit in (edit for site in plan.sites(editor.example) for edit in site):
            if locked.isdisjoint(_changed_positions(editor.example, edit)):
                texts.append(editor.apply([edit]))
                texts[-1].attack_attrs["order"] = len(texts)
        return texts

    def extra_repr_keys(self) -> list[str]:
        return ["recipe"]


def _changed_positions(example: Example, edit: Edit) -> range:
    """An article belongs to the word after it, so locking stop words does not lock it."""
    if edit.end - edit.start > 1 and example.tokens[edit.start].lower() in ("a", "an"):
        return range(edit.end - 1, edit.end)
    return range(edit.start, edit.end)


def edits_between(before: AttackedText, after: AttackedText) -> EditSet:
    """Those that an `Editor` made, or else the fewest that explain the difference."""
    if "edits" in after.attack_attrs and after.attack_attrs["previous_attacked_text"] is before:
        return after.attack_attrs["edits"]
    return align(example_of(before), example_of(after))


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
            edits=tuple(edits),
            previous_attacked_text=self.text,
            newly_modified_indices=changed,
            modified_indices=changed | {int(moved[index]) for index in before["modified_indices"] if moved[index] >= 0},
            original_index_map=np.append(moved, -1)[before["original_index_map"]],
        )
        return edited
