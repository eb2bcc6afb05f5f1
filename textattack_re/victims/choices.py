"""The default prompt for a local model. Small ones can pick a statement by its letter, but not spell `OrgBased_In`."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from textattack_re.core.example import Example
from textattack_re.core.goal import no_relation_label
from textattack_re.victims.calls import digest
from textattack_re.victims.hypotheses import hypothesis, is_statement
from textattack_re.victims.marking import render
from textattack_re.victims.prompts import Prompt, entity_names, fill

_QUESTION = "{text}\n\nWhich of these does the text state?\n{labels}"


@dataclass(frozen=True)
class Choices(Prompt):
    """Under the user's own template, without entities, or with more labels than letters, it is a plain `Prompt`."""

    no_relation: str | None = None  # as the user named it

    @property
    def hash(self) -> str:
        return super().hash if self.template else digest(super().hash, _QUESTION)

    def answers(self, example: Example, labels: Sequence[str]) -> list[str]:
        letters = self._letters(example, labels)
        return [letters.get(label, label) for label in labels]

    def question(self, example: Example, labels: Sequence[str]) -> str:
        if not (letters := self._letters(example, labels)):
            return super().question(example, labels)
        names, nothing = entity_names(example), no_relation_label(labels, self.no_relation)
        lines = [f"{letter} {fill(self._statement(label, nothing), names)}" for label, letter in letters.items()]
        return fill(_QUESTION, {"text": str(render(example, self.marking)), "labels": "\n".join(lines)})

    def _letters(self, example: Example, labels: Sequence[str]) -> dict[str, str]:
        if self.template or not example.entities or len(labels) > len(ascii_uppercase):
            return {}
        nothing = no_relation_label(labels, self.no_relation)
        ordered = sorted(labels, key=lambda label: label == nothing)
        return {label: f"({letter})" for label, letter in zip(ordered, ascii_uppercase, strict=False)}

    def _statement(self, label: str, nothing: str | None) -> str:
        description = self.descriptions.get(label, "")
        if is_statement(description) or label == nothing:
            return description or "None of these."
        return hypothesis(label, None, True) + (f" ({description})" if description else "")
