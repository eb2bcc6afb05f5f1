"""Advances many examples at once, so that their requests fill the model's batches."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from textattack_re.core.errors import ExampleError, InputError, first_line
from textattack_re.core.example import Example
from textattack_re.core.protocols import Scorer
from textattack_re.core.record import MODEL_RAISED, Record

MAX_OPEN = 256  # sessions at work
_MAX_HELD = 56 << 20  # bytes that they may hold between them
_FIRST_OPEN = 8  # the limit then grows as sessions end, so that the first records come within seconds
_WINDOW = 4  # times as many may have been started and not handed on; this bounds the work that a kill loses
_ROUND_BATCHES = 4  # enough for sorting by length to remove most padding


class Request(NamedTuple):
    examples: list[Example]
    scorer: Scorer
    held: int = 0  # about how many bytes the session holds while it waits


Session = Generator[Request, np.ndarray, Record]  # an `ExampleError` is thrown into it if its request fails


@dataclass(slots=True)
class _Open:
    session: Session
    answer: np.ndarray | ExampleError | None = None  # to its last request, not yet given to it
    record: Record | None = None
    held: int = 0

    def advance(self) -> Request | None:
        answer, self.answer = self.answer, None
        try:
            failed = isinstance(answer, ExampleError)
            request = self.session.throw(answer) if failed else self.session.send(answer)  # type: ignore[arg-type]
        except StopIteration as stop:
            self.record, self.held = stop.value, 0
            return None
        self.held = max(self.held, request.held)
        return request


def run_pooled(sessions: Iterable[Session], batch_size: int, max_open: int = MAX_OPEN) -> Iterator[Record]:
    """The sessions' records, in order. The oldest sessions are served first, so that records come out steadily."""
    waiting, started, working = iter(sessions), deque[_Open](), list[_Open]()
    limit = min(_FIRST_OPEN, max_open)
    while True:
        for session in islice(waiting, max(min(limit - len(working), _WINDOW * limit - len(started)), 0)):
            started.append(entry := _Open(session))
            working.append(entry)
        if not started:
            return
        asking = _collect_requests(working, _ROUND_BATCHES * batch_size)
        unfinished = [entry for entry in working if entry.record is None]
        limit, working = min(limit + len(working) - len(unfinished), max_open), unfinished
        while started and (done := started[0].record):
            started.popleft()
            yield done
        for scorer, requests in asking.items():
            _serve(requests, scorer)


def _collect_requests(working: list[_Open], room: int) -> dict[Scorer, list[tuple[_Open, list[Example]]]]:
    """Advances sessions until they ask about `room` examples. While memory is short, no more start to hold any."""
    asking: dict[Scorer, list[tuple[_Open, list[Example]]]] = {}
    held = sum(entry.held for entry in working)
    for entry in working:
        if room > 0 and (entry.held or held <= _MAX_HELD):
            held -= entry.held
            request = entry.advance()
            held += entry.held
            if request:
                asking.setdefault(request.scorer, []).append((entry, request.examples))
                room -= len(request.examples)
    return asking


def _serve(requests: list[tuple[_Open, list[Example]]], scorer: Scorer) -> None:
    try:
        probabilities = scorer([example for _, examples in requests for example in examples])
    except InputError:
        raise
    except Exception as error:
        if len(requests) == 1:
            requests[0][0].answer = as_example_error(error)
        else:  # halve until the example at fault stands alone
            _serve(requests[: len(requests) // 2], scorer)
            _serve(requests[len(requests) // 2 :], scorer)
        return
    start = 0
    for entry, examples in requests:
        entry.answer = probabilities[start : start + len(examples)]
        start += len(examples)


def as_example_error(error: Exception) -> ExampleError:
    return error if isinstance(error, ExampleError) else ExampleError(MODEL_RAISED + first_line(error))
