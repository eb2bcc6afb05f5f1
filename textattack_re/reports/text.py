"""How names and numbers are written, in pages, exports and plots alike."""

import re
from collections.abc import Iterable, Sequence

# Control characters, halves of surrogate pairs, non-characters, and the marks that turn the direction of writing.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
_BREAK = re.compile("[\t\n\r\u2028\u2029]")


def visible(text: str) -> str:
    """On one line, with what a terminal or a viewer would act on spelled out, as in \\x1b."""
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], _BREAK.sub(" ", text))


def percent(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1%}"


def percent_range(bounds: Sequence[float] | None) -> str:
    return " to ".join(map(percent, bounds)) if bounds else "n/a"


def number(value: float | None, digits: int = 1) -> str:
    return "n/a" if value is None else f"{value:.{digits}f}"


def p_value(value: float) -> str:
    return f"{value:.2g}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def numbered(names: Iterable[str], ignore_case: bool = False) -> list[str]:
    """The same names, with -2, -3 and so on after each repeat."""
    fold = str.casefold if ignore_case else str
    names = list(names)
    reserved, used, unique = set(map(fold, names)), set(), []
    for name in names:
        candidate, count = name, 1
        while fold(candidate) in used or (count > 1 and fold(candidate) in reserved):
            count += 1
            candidate = f"{name}-{count}"
        used.add(fold(candidate))
        unique.append(candidate)
    return unique


def file_names(names: Iterable[str]) -> list[str]:
    """For each name one that is safe in a path, and differs from the others on any file system."""
    return numbered((re.sub(r"[^\w.+-]|^\.", "_", name)[:120] for name in names), ignore_case=True)
