"""The typos that people make: a neighbouring key, or a letter dropped, doubled or out of turn."""

import functools
from collections.abc import Collection
from dataclasses import dataclass

from textattack_re.core.edits import Edits, Links
from textattack_re.core.example import Edit, Example, Sites
from textattack_re.edits.protection import editable_positions, entity_positions
from textattack_re.edits.typos import MAX_LENGTH, never_typed
from textattack_re.language.casing import hides_names
from textattack_re.language.sentence import is_listed
from textattack_re.language.words import STOP_WORDS, match_case

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BESIDE = {key: row[max(i - 1, 0) : i] + row[i + 1 : i + 2] for row in _ROWS for i, key in enumerate(row)}
_SHORTEST = 4  # a shorter word is hard to recognise after a slip


def slips(word: str) -> list[str]:
    """Of a lower-case word. Some may be words themselves: see `is_a_word`."""
    found = []
    for i in range(1, len(word) - 1):
        left, letter, right = word[:i], word[i], word[i + 1 :]
        found += [left + letter + letter + right]
        if len(right) > 1:
            found += [left + right[0] + letter + right[1:]]
        if len(word) > _SHORTEST:
            found += [left + right, *(left + key + right for key in _BESIDE[letter])]
    return [slip for slip in dict.fromkeys(found) if slip != word]


@functools.lru_cache(1 << 14)
def is_a_word(text: str) -> bool:
    """A slip that gives another word, as "form" for "from", can change the meaning."""
    return text in STOP_WORDS or text in never_typed() or is_listed(text)


def typed_positions(example: Example, protected: Collection[str] = ()) -> list[int]:
    """The words that a reader would still recognise: not names, and not short."""
    tokens, ignores_case = example.tokens, hides_names(example.tokens)
    return [
        position
        for position in editable_positions(example, entity_positions(example), protected)
        if _SHORTEST <= len(token := tokens[position]) <= MAX_LENGTH
        and token.isalpha()
        and (token.islower() or ignores_case)
    ]


@dataclass(frozen=True)
class Slips(Edits):
    keeps_meaning = False  # a judge of wording has nothing to say about them
    options = ("protected_words",)

    protected_words: Collection[str] = ()

    def links(self) -> Links:
        return Links(typos=True)

    def sites(self, example: Example) -> Sites:
        sites = []
        for position in typed_positions(example, self.protected_words):
            token = example.tokens[position]
            typed = [match_case(slip, token) for slip in slips(token.lower()) if not is_a_word(slip)]
            sites.append([Edit(position, position + 1, (slip,)) for slip in typed])
        return list(filter(None, sites))
