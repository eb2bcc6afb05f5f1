"""RobEn's typos: one insertion, deletion, substitution or swap that leaves the first and last letter."""

import functools
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Self

from textattack_re.core.edits import Edits, Links
from textattack_re.core.example import Edit, Example, Sites
from textattack_re.edits.protection import editable_positions, entity_positions
from textattack_re.language import lexicon
from textattack_re.language.words import NEGATIONS, NUMBERS

MAX_LENGTH = 30  # longer strings are not words, and have thousands of typos


def takes_typos(word: str) -> bool:
    return 1 < len(word) <= MAX_LENGTH and word.isalpha() and word.isascii()


def all_typos(word: str, letters: str = ascii_lowercase) -> list[str]:
    """May hold repeats and the word itself."""
    inner = range(1, len(word) - 1)
    return [
        *[word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inner[:-1]],
        *[word[:i] + word[i + 1 :] for i in inner],
        *[left + letter + right for left, right in [(word[:i], word[i + 1 :]) for i in inner] for letter in letters],
        *[
            left + letter + right
            for left, right in [(word[:i], word[i:]) for i in range(1, len(word))]
            for letter in letters
        ],
    ]


@functools.cache
def never_typed() -> frozenset[str]:
    return lexicon.blocked() | NEGATIONS | NUMBERS


@functools.lru_cache(1 << 10)
def typos(word: str) -> tuple[str, ...]:
    if not takes_typos(word):
        return ()
    found = dict.fromkeys(all_typos(word, ascii_lowercase.upper() if word.isupper() else ascii_lowercase))
    excluded, lower = never_typed(), word.lower()
    return tuple(typo for typo in found if typo.lower() != lower and typo.lower() not in excluded)


@functools.lru_cache(1 << 15)
def _distinct(word: str, encode: Callable[[str], str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for typo in typos(word):
        first.setdefault(encode(typo), typo)
    return tuple(first.values())


@dataclass(frozen=True)
class Typos(Edits):
    keeps_meaning = False
    options = ("protected_words",)

    protected_words: Collection[str] = ()
    encode: Callable[[str], str] | None = None  # with it, only one typo is listed for each encoding

    def for_encoder(self, encode_word: Callable[[str], str]) -> Self:
        return replace(self, encode=encode_word)

    def links(self) -> Links:
        return Links(typos=True)

    def sites(self, example: Example) -> Sites:
        listed = functools.partial(_distinct, encode=self.encode) if self.encode else typos
        positions = editable_positions(example, entity_positions(example), self.protected_words)
        sites = ([Edit(i, i + 1, (typo,)) for typo in listed(example.tokens[i])] for i in positions)
        return [site for site in sites if site]
