"""What stands between any victim and its callers: checks, timing, a limit, noticing an outage, batching and caching."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textattack_re.core.errors import ExampleError, InputError, Outage, first_line, log
from textattack_re.core.example import Example
from textattack_re.core.protocols import Scorer
from textattack_re.victims.calls import Budget, Calls
from textattack_re.victims.replies import LabelMatcher, warn_of_abstention
from textattack_re.victims.scores import ABSTENTIONS, LABELS, to_probabilities


@dataclass
class Usage:
    seconds: float = 0.0  # spent inside the victim
    forward_passes: int = 0
    hard_label: bool = False  # whether it gives only labels, which is known after the first call
    answers: int = 0  # the forward passes that were no abstention
    unmatched: str = ""  # the first reply that named no label
    check_calls: int = 0  # the forward passes that went into `Model.check`

    @contextmanager
    def timing(self) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds += time.perf_counter() - started


@dataclass(eq=False)
class Metered:
    """Times and counts the calls, and turns the answers into probabilities."""

    engine: Callable[[list[Example]], Any]
    labels: Sequence[str]
    usage: Usage
    multi_label: bool

    def __post_init__(self) -> None:
        self._matcher = LabelMatcher(self.labels)

    def __call__(self, examples: Sequence[Example]) -> np.ndarray:
        with self.usage.timing():
            output = self.engine(list(examples))
        if isinstance(output, list | tuple) or (isinstance(output, np.ndarray) and output.dtype.kind in "UO"):
            output = [self._label(answer) if isinstance(answer, str) else answer for answer in output]
        probabilities, kind = to_probabilities(output, len(examples), self.labels, self.multi_label)
        if kind != ABSTENTIONS:
            self.usage.hard_label = kind == LABELS
            self.usage.answers += int(probabilities.any(axis=1).sum())
        self.usage.forward_passes += len(examples)
        return probabilities

    def _label(self, reply: str) -> str | None:
        label = self._matcher.label(reply)
        if label is None and not self.usage.unmatched and reply.strip():
            self.usage.unmatched = str(reply)
            warn_of_abstention(str(reply))
        return label


@dataclass(eq=False)
class Limited:
    """Stops at a number of calls. A victim with `calls` counts there, so that the replies it has kept are free."""

    scorer: Scorer
    budget: Budget
    calls: Any

    def __call__(self, examples: Sequence[Example]) -> np.ndarray:
        if not isinstance(self.calls, Calls):
            if self.budget.take(len(examples)) < len(examples):
                raise self.budget.stop(replies_are_kept=False)
            return self.scorer(examples)
        self.calls.budget = self.budget
        try:
            return self.scorer(examples)
        finally:
            self.calls.budget = None


@dataclass(eq=False)
class Watched:
    """Tells a model that is down from one that cannot take some example, by asking what it has answered before."""

    scorer: Scorer
    _answered: Example | None = None

    def __call__(self, examples: Sequence[Example]) -> np.ndarray:
        try:
            probabilities = self.scorer(examples)
        except (InputError, ExampleError):
            raise
        except Exception as error:
            if self._answered is None or _is_out_of_memory(error):
                raise
            self._require_alive(self._answered)
            probabilities = self.scorer(examples)  # a passing fault costs nothing
        self._answered = examples[0]
        return probabilities

    def _require_alive(self, answered: Example) -> None:
        try:
            self.scorer([answered])
        except Exception as error:
            raise Outage(
                f"the model has stopped answering ({first_line(error)}); once it is back, the same command resumes"
            ) from error


@dataclass(eq=False)
class Batched:
    """Batches of similar length, which shrink when memory runs out."""

    scorer: Scorer
    size: int
    label_count: int

    def __call__(self, examples: Sequence[Example]) -> np.ndarray:
        order = sorted(range(len(examples)), key=[len(example.tokens) for example in examples].__getitem__)
        probabilities = np.empty((len(examples), self.label_count))
        while order:
            batch = order[: self.size]
            try:
                probabilities[batch] = self.scorer([examples[i] for i in batch])
            except (MemoryError, RuntimeError) as error:
                if len(batch) == 1 or not _is_out_of_memory(error):
                    raise
                self.size = len(batch) // 2
                log.warning("out of memory; the batch size is now %d", self.size)
                gc.collect()
                continue
            del order[: len(batch)]
        return probabilities


@dataclass(eq=False)
class Remembered:
    """Scores each example once."""

    scorer: Scorer
    _known: dict[Example, np.ndarray] = field(default_factory=dict)

    def __call__(self, examples: Sequence[Example]) -> np.ndarray:
        fresh = [example for example in dict.fromkeys(examples) if example not in self._known]
        rows = self.scorer(fresh)
        self._known.update(zip(fresh, rows, strict=True))
        return np.stack([self._known[example] for example in examples]) if examples else rows


def _is_out_of_memory(error: BaseException) -> bool:
    message = str(error).lower()
    return isinstance(error, MemoryError) or "out of memory" in message or "can't allocate memory" in message
