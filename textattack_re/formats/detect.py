"""Tells the format of data from its content."""

from collections.abc import Iterable

from textattack_re.formats.format import FORMATS, Format
from textattack_re.formats.source import Source


def detect(source: Source) -> Format:
    """Looking for other packages' formats takes time, so it waits until none of those at hand fits."""
    at_hand = FORMATS.ours()
    if found := _first(at_hand.values(), source):
        return found
    plug_ins = [format for name, format in FORMATS.all().items() if name not in at_hand]
    return _first(plug_ins, source) or FORMATS.get("plain")  # which says why, if it cannot read the data either


def _first(formats: Iterable[Format], source: Source) -> Format | None:
    return next((format for format in sorted(formats, key=lambda each: each.rank) if format.detect(source)), None)
