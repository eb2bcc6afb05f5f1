"""Ids for new rows and documents."""

from typing import Any

SOURCE_FIELD = "augmented_from"


class NewIds:
    """Gives each variant an id that no row of the input and no other variant has, whatever their order."""

    def __init__(self) -> None:
        self._digits = 1
        self._depth = 0

    def note(self, identifier: object) -> None:
        if str(identifier).isdecimal():
            self._digits = max(self._digits, len(str(identifier)))
        self._depth = max(self._depth, str(identifier).count("-aug"))

    def make(self, old: Any, number: int) -> Any:
        if str(old).isdecimal():
            return type(old)(f"{number}{str(old).zfill(self._digits)}")
        # More marks than any id of the input has, in case that was augmented before.
        return f"{old}{'-aug' * (self._depth + 1)}{number}"
