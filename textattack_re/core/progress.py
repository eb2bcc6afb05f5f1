"""Progress bars on standard error: in a terminal, or wherever the package logs at the INFO level."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

from textattack_re.core.errors import log

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None, done: int = 0) -> Iterable[Item]:
    interval = 0.2 if sys.stderr.isatty() else 30
    hidden = not (log.isEnabledFor(logging.INFO) or (sys.stderr.isatty() and log.level == logging.NOTSET))
    return tqdm(
        items,
        description,
        total,
        initial=done,
        leave=False,
        disable=hidden,
        mininterval=interval,
        maxinterval=interval,
        delay=0.5,
        smoothing=0,  # records come in bursts, so only the mean rate gives an honest estimate
    )
