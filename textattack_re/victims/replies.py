"""Finds the label that a free-text reply names."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from textattack_re.core.errors import log

_UNSPACED = "\u3040-\u9fff"  # in Chinese and Japanese a word may start at any character
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_THINKING = re.compile(r".*</think(?:ing)?>|\s*<think(?:ing)?>.*", re.DOTALL)


class Mention(NamedTuple):
    label: str
    start: int
    end: int


def squash(text: str) -> str:
    """Without case, spacing or markup: `**Work for**` and `Work_For` are the same."""
    return "".join(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


class LabelMatcher:
    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = list(labels)
        self._by_letters: dict[str, list[str]] = {}
        for label in labels:
            self._by_letters.setdefault(squash(label), []).append(label)
        self._longest = max(map(len, self._by_letters), default=0)

    def label(self, reply: str) -> str | None:
        """None if the reply names no label, or several."""
        if reply.strip() in self.labels:
            return reply.strip()
        named = {mention.label for mention in self.mentions(reply)}
        return named.pop() if len(named) == 1 else None

    def mentions(self, reply: str) -> list[Mention]:
        """Whole words, after any reasoning. A label that is only part of a longer one there is no mention."""
        thinking = _THINKING.match(reply)
        words = [(squash(word[0]), *word.span()) for word in _WORD.finditer(reply, thinking.end() if thinking else 0)]
        found, reached = [], 0
        for first, (_, start, _) in enumerate(words):
            letters, longest = "", None
            for word, _, end in words[first : first + self._longest]:
                letters += word
                if letters in self._by_letters:
                    longest = letters, end
            if longest and longest[1] > reached:
                letters, reached = longest
                alike = self._by_letters[letters]  # such as A+ and A-
                spelled = [label for label in alike if reply.startswith(label, start)]
                found += [Mention(label, start, reached) for label in spelled or alike]
        return found


def warn_of_abstention(reply: str) -> None:
    log.warning("a reply that names no label, or several, counts as an abstention; the first was %.200r", reply)
