"""Finds entities in a text by their names."""

import re
import unicodedata
from collections.abc import Iterable

Span = tuple[int, int]

_WORD_CHARACTER = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]"  # of the scripts that put spaces between words


def same_name(name: object, surface: str) -> bool:
    """Data sets lower-case and re-space their names, so only letters and digits are compared."""
    first, second = (unicodedata.normalize("NFKD", str(text).casefold()) for text in (name, surface))
    return [*filter(str.isalnum, first)] == [*filter(str.isalnum, second)]


def cuts_word(text: str, position: int) -> bool:
    return position > 0 and bool(re.fullmatch(_WORD_CHARACTER * 2, text[position - 1 : position + 1]))


def is_whole_words(text: str, span: Span) -> bool:
    words = text[span[0] : span[1]]
    return 0 < len(words.strip()) == span[1] - span[0] and not any(cuts_word(text, edge) for edge in span)


def find_names(text: str, names: Iterable[str]) -> dict[str, list[Span]]:
    """Where each name stands as whole words. A place inside another of the names counts only if it has no other."""
    places = {name: _places(text, name) for name in names}
    inside, reach = set(), 0
    for span in sorted({span for spans in places.values() for span in spans}, key=lambda span: (span[0], -span[1])):
        if span[1] <= reach:
            inside.add(span)
        reach = max(reach, span[1])
    return {name: [span for span in spans if span not in inside] or spans for name, spans in places.items()}


def _places(text: str, name: str) -> list[Span]:
    """As it is written or, failing that, in any letter case and spacing. WebNLG spells a space as an underscore."""
    if not name.strip():
        return []
    loose = r"(?i)" + r"[\s_]*".join(map(re.escape, re.findall(r"[^\W_]+|[^\s_]", name) or [name]))
    for pattern in (re.escape(name.strip()), loose):
        spans = [match.span() for match in re.finditer(pattern, text)]
        if whole := [span for span in spans if is_whole_words(text, span)]:
            return whole
    return []
