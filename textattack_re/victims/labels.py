"""Where a model's labels come from: a file, the data, or the placeholders of a Hugging Face configuration."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from textattack_re.core.errors import InputError
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.core.goal import no_relation_label
from textattack_re.formats.textfile import TextFile


def read_labels(labels: Sequence[str | int] | PathLike) -> list[str]:
    if not isinstance(labels, str | os.PathLike):
        return list(map(str, labels))
    content = _read_json(labels, "a list of labels")
    if isinstance(content, dict) and set(map(str, content.values())) == set(map(str, range(len(content)))):
        return sorted(content, key=lambda name: int(content[name]))
    if not isinstance(content, list):
        raise InputError(f"{labels}: expected a list of labels, or an object from label to 0, 1, 2, ...")
    return list(map(str, content))


def read_descriptions(source: Mapping[str, str] | PathLike) -> dict[str, str]:
    expected = 'an object from each label to its description, such as {"Work_For": "{head} works for {tail}."}'
    content = source if isinstance(source, Mapping) else _read_json(source, expected)
    if not content or not isinstance(content, Mapping) or not all(isinstance(text, str) for text in content.values()):
        raise InputError(f"--label-descriptions: expected {expected}")
    return {str(label): text.strip() for label, text in content.items()}


def _read_json(path: PathLike, expected: str) -> Any:
    try:
        return json.loads("".join(TextFile(path).lines()))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}); expected {expected}") from error


def labels_in(data: Iterable[Example]) -> list[str]:
    return sorted({label for example in data for label in example.labels})


def with_no_relation(labels: Sequence[str], data: Iterable[Example], chosen: str | None) -> list[str]:
    """The labels, and the data's no-relation label if they lack it."""
    nothing = chosen or no_relation_label(labels) or no_relation_label(labels_in(data))
    return list(labels) if nothing is None or nothing in labels else [*labels, nothing]


def placeholders(count: int) -> list[str]:
    return [f"LABEL_{number}" for number in range(count)]


def name_placeholders(labels: Sequence[str], data: Iterable[Example]) -> list[str]:
    """LABEL_0 and so on are the data's 0 and so on."""
    if list(labels) != placeholders(len(labels)):
        return list(labels)
    numbers = list(map(str, range(len(labels))))
    first = next((example.label for example in data if example.label is not None), None)
    if first is None or first in labels:
        return list(labels)
    if first not in numbers:
        raise InputError(
            f"the model calls its outputs LABEL_0 to {labels[-1]}, and the data has the label {first!r}; "
            "name the outputs, in their order, with --labels"
        )
    return numbers
