"""The messages that ask a language model for an example's label."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from textattack_re.core.errors import ExampleError, InputError, log
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.core.goal import undirected
from textattack_re.formats.dataset import as_dataset
from textattack_re.formats.textfile import TextFile
from textattack_re.language.vectors import encodable
from textattack_re.victims.calls import digest
from textattack_re.victims.labels import labels_in, with_no_relation
from textattack_re.victims.marking import Marking, render

Messages = list[dict[str, str]]

_FIELD = re.compile(r"\{(text|head|tail|labels)\}")
_RELATION = """Sentence: {text}
Head entity: {head}
Tail entity: {tail}

Which relation does the sentence state from the head entity to the tail entity? The labels are:
{labels}

Answer with one label and nothing else."""
_DIRECTED = _RELATION.replace("Head entity", "Head entity (e1)").replace("Tail entity", "Tail entity (e2)")
_PLAIN = (
    "Text: {text}\n\nWhich label fits the text? The labels are:\n{labels}\n\nAnswer with one label and nothing else."
)


def fill(template: str, values: Mapping[str, str]) -> str:
    """In one pass, so that braces in the values stay text. So do the template's other braces, as in JSON."""

    def value(match: re.Match[str]) -> str:
        if match[1] in ("head", "tail") and match[1] not in values:
            raise ExampleError(f"{match[0]} needs an example with two entities")
        return values.get(match[1], match[0])

    return encodable(_FIELD.sub(value, template))


def entity_names(example: Example) -> dict[str, str]:
    return dict(zip(("head", "tail"), map(example.surface, example.entities), strict=False))


def read_template(prompt: PathLike) -> str:
    is_itself = isinstance(prompt, str) and bool(_FIELD.search(prompt)) and not os.path.exists(prompt)
    template = str(prompt) if is_itself else "".join(TextFile(prompt).lines()).replace("\r\n", "\n")
    if "{text}" not in template:
        raise InputError(
            f"--prompt{'' if is_itself else f' {prompt}'} has no {{text}}, so it would not show the sentence"
        )
    if unknown := re.search(r"\{(?!(?:text|head|tail|labels)\})\s*[A-Za-z_]+\s*\}", template):
        log.warning(
            "%s in the prompt is sent as it stands; {text}, {head}, {tail} and {labels} are filled in", unknown[0]
        )
    return template


def read_shots(source: Any, per_label: int) -> list[Example]:
    """The first examples of each label."""
    counts, shots = Counter[str](), []
    for example in as_dataset(source):
        if example.label is not None and counts[example.label] < per_label:
            counts[example.label] += 1
            shots.append(example)
    if not shots:
        raise InputError("--prompt-examples holds no example with a label")
    return shots


@dataclass(frozen=True)
class Prompt:
    template: str | None = None
    descriptions: Mapping[str, str] = field(default_factory=dict)
    shots: Sequence[Example] = ()
    marking: Marking = "none"

    @property
    def hash(self) -> str:
        shown = [(shot.fingerprint, shot.text) for shot in self.shots]
        return digest(self.template or [_RELATION, _PLAIN], self.descriptions, shown, self.marking)

    def messages(self, example: Example, labels: Sequence[str]) -> Messages:
        """The examples are earlier turns of the conversation."""
        turns = []
        for shot in self.shots:
            if shot.label not in labels:
                raise InputError(f"--prompt-examples has the label {shot.label!r}, which is not one of the model's")
            answer = self.answers(shot, labels)[labels.index(shot.label)]
            turns += [("user", self.question(shot, labels)), ("assistant", answer)]
        return [{"role": role, "content": text} for role, text in [*turns, ("user", self.question(example, labels))]]

    def answers(self, example: Example, labels: Sequence[str]) -> list[str]:
        """The reply that stands for each label."""
        return list(labels)

    def question(self, example: Example, labels: Sequence[str]) -> str:
        names, text = entity_names(example), render(example, self.marking)
        lines = [
            f"{label}: {fill(about, names)}" if (about := self.descriptions.get(label)) else label for label in labels
        ]
        needs_lines = self.descriptions or any("," in label for label in labels)
        listed = "\n".join(f"- {line}" for line in lines) if needs_lines else ", ".join(lines)
        default = _DIRECTED if any(label != undirected(label) for label in labels) else _RELATION
        values = names | {"text": text if isinstance(text, str) else "\n".join(text), "labels": listed}
        return fill(self.template or (default if names else _PLAIN), values)


class ZeroShot:
    """What models that are told their labels share. Those are the given ones, the described ones, or the data's."""

    is_costly = True
    no_relation: str | None = None  # as the user named it

    def __init__(self, labels: Sequence[str] | None, prompt: Prompt) -> None:
        self.prompt, self._given = prompt, list(labels or ())
        self.labels = self._given or list(prompt.descriptions)
        if self._given and (others := [label for label in prompt.descriptions if label not in self._given]):
            raise InputError(f"--label-descriptions has {others[0]!r}, which --labels lacks")
        if len(self.labels) == 1:  # the data's no-relation label is still to come
            self.labels = []

    def labels_for(self, data: Iterable[Example], no_relation: str | None) -> list[str]:
        if self.prompt.shots:
            shown = {shot.tokens for shot in self.prompt.shots}
            if count := sum(example.tokens in shown for example in data):
                log.warning(
                    "the sentences of %d examples are in the prompt, with answers, so scores are too high", count
                )
        if len(self._given) > 1:
            return self._given
        if named := self._given or list(self.prompt.descriptions):
            return with_no_relation(named, data, no_relation)
        return labels_in(chain(data, self.prompt.shots))
