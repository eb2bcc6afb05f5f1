"""Progress: a bar in a terminal, and elsewhere a line now and then, if the package logs at the INFO level."""

import logging
import sys
from collections.abc import Iterable, Iterator
from operator import length_hint
from time import monotonic
from typing import Any, TypeVar

from tqdm import tqdm

from textattack_re.core.errors import log

Item = TypeVar("Item")

_FIRST_LINE, _LONGEST_PAUSE = 2, 30  # seconds; the pause between lines doubles
_SECONDS_TO_ESTIMATE = 3


def track(items: Iterable[Item], description: str, total: int | None = None, done: int = 0) -> Iterable[Item]:
    total, is_logged = total or length_hint(items) or None, log.isEnabledFor(logging.INFO)
    if not sys.stderr.isatty():
        return _in_lines(items, description, total, done) if is_logged else items
    hidden = not is_logged and log.level != logging.NOTSET
    return _Bar(items, description, total, initial=done, leave=False, disable=hidden, delay=0.5, miniters=1)


class _Pace:
    """Items a second since it was first asked, because the first ones wait for models to load.

    Items come in bursts, so only the mean gives an honest estimate. 0 while it is too early for one.
    """

    _start: tuple[int, float] | None = None

    def rate(self, count: int, seconds: float) -> float:
        first_count, first_seconds = self._start = self._start or (count, seconds)
        passed = seconds - first_seconds
        return (count - first_count) / passed if passed >= _SECONDS_TO_ESTIMATE else 0


class _Bar(tqdm, _Pace):
    @property
    def format_dict(self) -> dict[str, Any]:
        meter = super().format_dict
        return meter | {"rate": self.rate(meter["n"], meter["elapsed"])}


def _in_lines(items: Iterable[Item], description: str, total: int | None, done: int) -> Iterator[Item]:
    started, pace = monotonic(), _Pace()
    pause, due = _FIRST_LINE, float(_FIRST_LINE)
    for count, item in enumerate(items, done + 1):
        yield item
        if (seconds := monotonic() - started) >= due:
            log.info("%s", tqdm.format_meter(count, total, seconds, 0, description, rate=pace.rate(count, seconds)))
            pause = min(2 * pause, _LONGEST_PAUSE)
            due = seconds + pause
