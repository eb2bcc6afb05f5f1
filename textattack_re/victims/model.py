"""Any victim behind one checked, batched interface, with the defence in front if there is one."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textattack_re.data.example import Example
from textattack_re.defense.clusters import Clusters
from textattack_re.errors import CannotRun, InputError, log
from textattack_re.victims.protocol import HasGradients, Victim
from textattack_re.victims.scores import LABELS, to_probabilities

_DEFAULT_BATCH = 64


@dataclass(eq=False)
class Model:
    """What `load_model` returns. Called with examples, it gives their probabilities, in the order of `labels`."""

    victim: Victim = field(repr=False)
    name: str
    hash: str = ""
    clusters: Clusters | None = field(default=None, repr=False)
    batch_size: int | None = None
    options: dict[str, Any] = field(default_factory=dict)  # what else decides its predictions
    reload: Callable[[], "Model"] | None = field(default=None, repr=False)  # how a worker gets its own copy
    seconds: float = 0.0  # spent inside the victim
    forward_passes: int = 0
    hard_label: bool = False  # known after the first call

    def __post_init__(self) -> None:
        self.labels = [str(label) for label in self.victim.labels]
        if len(set(self.labels)) != len(self.labels) or len(self.labels) < 2:
            raise InputError(f"{self.name}: a model needs two or more different labels, not {self.labels}")
        self._remembered: dict[Example, np.ndarray] | None = None
        self.batch_size = self.batch_size or getattr(self.victim, "batch_size", None) or _DEFAULT_BATCH

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (self.reload, ()) if self.reload else super().__reduce_ex__(protocol)

    def __call__(self, examples: Sequence[Example]) -> np.ndarray:
        return self.score(examples, self.victim)

    def score(self, examples: Sequence[Example], engine: Callable[[list[Example]], Any]) -> np.ndarray:
        """Probabilities from `engine`, in batches of similar length."""
        if self.clusters is None:
            return self._in_batches(examples, engine)
        distinct: dict[Example, int] = {}  # many candidates share an encoding
        rows = [distinct.setdefault(encoded, len(distinct)) for encoded in map(self.clusters.encode, examples)]
        if (known := self._remembered) is None or not examples:
            return self._in_batches(list(distinct), engine)[rows]
        fresh = [encoded for encoded in distinct if encoded not in known]
        known.update(zip(fresh, self._in_batches(fresh, engine), strict=True))
        return np.stack([known[encoded] for encoded in distinct])[rows]

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Meanwhile each encoding is scored once. That is for one attack that does not know the clusters."""
        self._remembered = {}
        try:
            yield
        finally:
            self._remembered = None

    def _in_batches(self, seen: Sequence[Example], engine: Callable[[list[Example]], Any]) -> np.ndarray:
        order = sorted(range(len(seen)), key=[len(example.tokens) for example in seen].__getitem__)
        probabilities = np.empty((len(seen), len(self.labels)))
        while order:
            batch = order[: self.batch_size]
            started = time.perf_counter()
            try:
                output = engine([seen[i] for i in batch])
            except (MemoryError, RuntimeError) as error:
                if len(batch) == 1 or not _is_out_of_memory(error):
                    raise
                self.batch_size = len(batch) // 2
                log.warning("out of memory; the batch size is now %d", self.batch_size)
                gc.collect()
                continue
            finally:
                self.seconds += time.perf_counter() - started
            probabilities[batch], kind = to_probabilities(output, len(batch), self.labels)
            self.hard_label = kind == LABELS
            self.forward_passes += len(batch)
            del order[: len(batch)]
        return probabilities

    def require_gradients(self, purpose: str) -> HasGradients:
        if not isinstance(self.victim, HasGradients):
            raise CannotRun(f"{purpose} needs gradients, and {self.name} has no word_gradients and word_vectors")
        return self.victim

    def word_gradients(self, example: Example, label: int) -> np.ndarray:
        started = time.perf_counter()
        gradients = self.require_gradients("this").word_gradients(
            self.clusters.encode(example) if self.clusters else example, label
        )
        self.seconds += time.perf_counter() - started
        return np.asarray(gradients)

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        seen = list(map(self.clusters.encode_word, words)) if self.clusters else words
        return np.asarray(self.require_gradients("this").word_vectors(seen))


def _is_out_of_memory(error: BaseException) -> bool:
    message = str(error).lower()
    return isinstance(error, MemoryError) or "out of memory" in message or "can't allocate memory" in message
