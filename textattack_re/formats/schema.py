"""A schema says what a row's fields mean, and puts an edited example back into them."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example, Row
from textattack_re.formats.container import Fields


class Schema(ABC):
    @abstractmethod
    def read(self, fields: Fields) -> Example: ...

    @abstractmethod
    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        """The fields that differ once `before`, which was read from `fields`, has become `after`."""


def attach(example: Example, fields: Fields, used: Collection[str | None], head: Fields, tail: Fields) -> Example:
    other = {key: value for key, value in fields.items() if key not in used}
    return replace(example.validated(), row=Row(fields, other, (head, tail)))


def required(fields: Fields, key: str, kind: Any, description: str) -> Any:
    if key not in fields:
        raise ExampleError(f"the field {key!r} is missing")
    if not isinstance(fields[key], kind):
        raise ExampleError(f"{key!r} must be {description}, not {fields[key]!r:.60}")
    return fields[key]


def token_key(fields: Fields) -> str:
    return "tokens" if "tokens" in fields and "token" not in fields else "token"


def read_tokens(fields: Fields) -> tuple[str, ...]:
    tokens = required(fields, token_key(fields), list, "a list of strings")
    if not all(isinstance(token, str) for token in tokens):
        raise ExampleError("every token must be a string")
    return tuple(tokens)


def read_offset(value: Any) -> int:
    if isinstance(value, str) and (digits := re.fullmatch(r"\s*(\d{1,19})(\.0+)?\s*", value)):  # pandas writes 4.0
        return int(digits[1])
    if (isinstance(value, int) and not isinstance(value, bool)) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise ExampleError(f"an offset must be a whole number, not {value!r:.60}")


def read_label(value: Any) -> str | None:
    if isinstance(value, list | dict):
        raise ExampleError(f"the label must be one name or number, not {value!r:.60}")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    return re.sub(r"^(-?\d+)\.0+$", r"\1", str(value).strip()) or None  # pandas turns 1 into 1.0


def label_change(fields: Fields, key: str | None, before: Example, after: Example) -> dict[str, Any]:
    """A label that was a number stays one."""
    if before.label == after.label:
        return {}
    key = key or ("label" if "label" in fields and "relation" not in fields else "relation")
    is_number = isinstance(fields.get(key), int | float) and (after.label or "").isdecimal()
    return {key: int(after.label or 0) if is_number else after.label}


def type_columns(example: Example) -> dict[str, str]:
    return {f"{role}_type": e.type for role, e in zip(("head", "tail"), example.entities, strict=True) if e.type}
