"""Calls that cost money or time: each is made once, several at a time, and within a limit."""

import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from textattack_re.core.errors import ExampleError, Outage
from textattack_re.core.files import cached

_FOLDER = "replies-1"  # the number is the format's version


def digest(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


class CallsLost(Outage):
    """The limit was reached, and only what a run folder has recorded is kept."""


@dataclass(eq=False)
class Budget:
    limit: int
    spent: int = 0

    @property
    def spare(self) -> int:
        """What a check may take, so that most of the calls are left for new examples."""
        return (self.limit - self.spent) // 4

    def take(self, wanted: int) -> int:
        """How many of the calls may be made."""
        granted = min(wanted, self.limit - self.spent)
        self.spent += granted
        return granted

    def stop(self, replies_are_kept: bool) -> Outage:
        stopped = f"stopped at --max-calls {self.limit}"
        if replies_are_kept:
            return Outage(f"{stopped}; the replies so far are stored, and the same command resumes from there")
        return CallsLost(f"{stopped}; this model's replies are not stored, so it takes a higher limit to get further")


class Calls:
    """Keeps each reply under the hash of its question and of `identity`: on disk, or else for this process alone."""

    def __init__(self, identity: Any, on_disk: bool, concurrency: int = 1) -> None:
        self.budget: Budget | None = None
        self.made, self.on_disk = 0, on_disk
        self._identity, self._concurrency = identity, concurrency
        self._replies: Any = {}
        if on_disk:
            import diskcache

            self._replies = diskcache.Cache(str(cached(_FOLDER, lambda folder: None)), eviction_policy="none")

    def replies(self, questions: Sequence[Any], ask: Callable[[Any], Any]) -> list[Any]:
        """Questions and replies are JSON values. Whatever goes wrong, the replies that have come are kept."""
        keys = [digest(self._identity, question) for question in questions]
        new = [pair for pair in dict(zip(keys, questions, strict=True)).items() if pair[0] not in self._replies]
        granted = self.budget.take(len(new)) if self.budget else len(new)
        self.made += granted
        self._ask_all(new[:granted], ask)
        if self.budget and granted < len(new):
            raise self.budget.stop(self.on_disk)
        return [json.loads(self._replies[key]) for key in keys]

    def _ask_all(self, new: list[tuple[str, Any]], ask: Callable[[Any], Any]) -> None:
        stopped, refused = threading.Event(), []

        def keep(pair: tuple[str, Any]) -> None:
            if stopped.is_set():
                return
            try:
                self._replies[pair[0]] = json.dumps(ask(pair[1]))
            except ExampleError as error:
                refused.append(error)
            except BaseException:
                stopped.set()
                raise

        if self._concurrency == 1:
            list(map(keep, new))
        else:
            with ThreadPoolExecutor(self._concurrency) as pool:
                list(pool.map(keep, new))
        if refused:
            raise refused[0]
