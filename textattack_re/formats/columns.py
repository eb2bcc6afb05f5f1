"""Finds the columns that hold text and label, by their usual names or by the user's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from textattack_re.core.errors import InputError

_TEXT = ("text", "sentence", "markedtext", "markedsentence", "sent", "input", "content", "review")
_PAIRS = (
    ("sentence1", "sentence2"),
    ("1string", "2string"),
    ("premise", "hypothesis"),
    ("text1", "text2"),
    ("texta", "textb"),
    ("text", "textpair"),
    ("question1", "question2"),
    ("question", "sentence"),
)
_LABEL = (
    "relation",
    "label",
    "goldlabel",
    "labels",
    "relationtype",
    "rel",
    "quality",
    "class",
    "target",
    "isduplicate",
    "predicate",
)


def find(names: Iterable[str], *wanted: str) -> str | None:
    """The first of `wanted` among `names`, whatever its case, spaces and punctuation."""
    spellings = {bare(name): name for name in reversed(list(names))}
    return next((spellings[bare(name)] for name in wanted if bare(name) in spellings), None)


@lru_cache(4096)
def bare(name: str) -> str:
    return re.sub(r"[\W_]", "", str(name).casefold())


@dataclass(frozen=True)
class Columns:
    text: str | None = None
    pair: str | None = None
    label: str | None = None

    @property
    def all(self) -> tuple[str | None, ...]:
        return self.text, self.pair, self.label

    def among(self, names: Iterable[str]) -> "Columns":
        """The real names of these columns, with the usual ones filled in. What is not there is None."""
        names = list(names)
        text, pair = self.text and find(names, self.text), self.pair and find(names, self.pair)
        if not self.text and not self.pair:
            pairs = ((find(names, first), find(names, second)) for first, second in _PAIRS)
            text, pair = next(filter(all, pairs), (None, None))
        if not self.text:
            text = text or find(names, *_TEXT)
        return Columns(text, pair, find(names, *([self.label] if self.label else _LABEL)))

    def require(self, names: Iterable[str], source: str) -> "Columns":
        names = list(names)
        found = self.among(names)
        for role in ("text", "pair", "label"):
            if getattr(found, role) is None and (getattr(self, role) or role == "text"):
                listed = ", ".join(map(str, names))[:300]
                raise InputError(f"{source}: no {role} column among: {listed}; name it with --{role}-column")
        return found
