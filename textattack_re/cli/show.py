"""Prints tables and examples. Users' text is never read as markup or as terminal codes."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from textattack_re.core.errors import log


def open_console() -> Any:
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not console.is_terminal:
        console.width = 220
    return console


def printable(text: object) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]", " ", str(text))


def percent(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1%}"


def rate(result: dict[str, Any], key: str) -> str:
    """A rate over the scored examples, with their count if some were not scored."""
    if result["scored"] == result["examples"] and result["final"]:
        return percent(result[key])
    return f"{percent(result[key])} of {result['scored']:,} scored" + ("" if result["final"] else " (not final)")


def count_rows(result: dict[str, Any]) -> list[tuple[str, int]]:
    return [(name, result[name]) for name in ("examples", "errors", "abstentions") if result[name]]


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    grid = Table(*map(printable, header), show_header=bool(header), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    open_console().print(grid, soft_wrap=False)


def warnings(result: dict[str, Any]) -> None:
    for warning in result["warnings"]:
        log.warning("warning: %s", warning)


def lines(texts: Iterable[object]) -> None:
    for text in texts:
        print(printable(text))


def as_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2))
