"""Advances many examples at once, so that their requests fill the model's batches."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textattack_re.core.errors import ExampleError, InputError, first_line
from textattack_re.core.example import Example
from textattack_re.core.protocols import Scorer
from textattack_re.core.record import MODEL_RAISED, Record

MAX_OPEN = 256  # started and not yet handed on; this bounds memory, and the work that a kill loses
_FIRST_OPEN = 8  # the limit then grows with each record, so that the first ones come within seconds
_ROUND_BATCHES = 4  # enough for sorting by length to remove most padding


class Request(NamedTuple):
    examples: list[Example]
    scorer: Scorer


Session = Generator[Request, np.ndarray, Record]  # an `ExampleError` is thrown into it if its request fails


@dataclass
class _Open:
    session: Session
    request: Request | None = None
    record: Record | None = None

    def advance(self, answer: np.ndarray | ExampleError | None) -> None:
        try:
            failed = isinstance(answer, ExampleError)
            self.request = self.session.throw(answer) if failed else self.session.send(answer)  # type: ignore[arg-type]
        except StopIteration as stop:
            self.request, self.record = None, stop.value


def run_pooled(sessions: Iterable[Session], batch_size: int, max_open: int = MAX_OPEN) -> Iterator[Record]:
    """The sessions' records, in order. The oldest sessions are served first, so that records come out steadily."""
    waiting, opened = iter(sessions), deque[_Open]()
    limit = min(_FIRST_OPEN, max_open)
    while True:
        served, room, candidates = [], _ROUND_BATCHES * batch_size, iter(list(opened))
        while room > 0:
            if (entry := next(candidates, None)) is None:
                if len(opened) >= limit or (session := next(waiting, None)) is None:
                    break
                opened.append(entry := _Open(session))
                entry.advance(None)
            if entry.request:
                served.append((entry, entry.request))
                room -= len(entry.request.examples)
        if not opened:
            return
        for scorer in dict.fromkeys(request.scorer for _, request in served):
            _serve([(entry, request.examples) for entry, request in served if request.scorer is scorer], scorer)
        while opened and (done := opened[0].record):
            opened.popleft()
            limit = min(limit + 1, max_open)
            yield done


def _serve(requests: list[tuple[_Open, list[Example]]], scorer: Scorer) -> None:
    try:
        probabilities = scorer([example for _, examples in requests for example in examples])
    except InputError:
        raise
    except Exception as error:
        if len(requests) == 1:
            requests[0][0].advance(as_example_error(error))
        else:  # halve until the example at fault stands alone
            _serve(requests[: len(requests) // 2], scorer)
            _serve(requests[len(requests) // 2 :], scorer)
        return
    start = 0
    for entry, examples in requests:
        entry.advance(probabilities[start : start + len(examples)])
        start += len(examples)


def as_example_error(error: Exception) -> ExampleError:
    return error if isinstance(error, ExampleError) else ExampleError(MODEL_RAISED + first_line(error))
