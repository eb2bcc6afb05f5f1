"""Any victim behind one checked, batched interface, with the defence in front if there is one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textattack_re.core.errors import CannotRun, InputError
from textattack_re.core.example import Example
from textattack_re.core.protocols import HasGradients, Scorer, Victim
from textattack_re.defense.clusters import Clusters
from textattack_re.victims.wrappers import Batched, Metered, Remembered, Usage, Watched

_DEFAULT_BATCH = 64


@dataclass(eq=False)
class Model:
    """What `load_model` returns. Called with examples, it gives their probabilities, in the order of `labels`."""

    victim: Victim = field(repr=False)
    name: str
    hash: str = ""
    clusters: Clusters | None = field(default=None, repr=False)
    batch_size: int = 0  # 0 takes the victim's own
    options: dict[str, Any] = field(default_factory=dict)  # what else decides its predictions
    reload: Callable[[], "Model"] | None = field(default=None, repr=False)  # how a worker gets its own copy
    identified: bool = False  # whether `hash` covers all of its weights and code, so that stored results can be reused
    uses_gpu: bool = True  # where there is one; workers ask Ray for a share of it
    varies: bool = False  # its answers differ between calls
    is_costly: bool = False  # each call costs money or about a second
    warnings: list[str] = field(default_factory=list)  # for every summary

    def __post_init__(self) -> None:
        self.labels = [str(label) for label in self.victim.labels]
        if len(set(self.labels)) != len(self.labels) or len(self.labels) < 2:
            raise InputError(f"{self.name}: a model needs two or more different labels, not {self.labels}")
        self.batch_size = self.batch_size or getattr(self.victim, "batch_size", None) or _DEFAULT_BATCH
        self.usage = Usage()
        self._undefended = self._wrapped(self.victim)
        self._scorer = self._defended(self._undefended)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (self.reload, ()) if self.reload else super().__reduce_ex__(protocol)

    def __call__(self, examples: Sequence[Example]) -> np.ndarray:
        return self._scorer(examples)

    def to(self, device: Any) -> "Model":
        """Move the victim, if it can be moved."""
        if move := getattr(self.victim, "to", None):
            move(device)
        return self

    def scorer(self, engine: Callable[[list[Example]], Any]) -> Scorer:
        """Another way to run the victim, behind the same wrappers."""
        return self._defended(self._wrapped(engine))

    def _wrapped(self, engine: Callable[[list[Example]], Any]) -> Scorer:
        return Batched(Watched(Metered(engine, self.labels, self.usage)), self.batch_size, len(self.labels))

    def _defended(self, scorer: Scorer) -> Scorer:
        return self.clusters.wrap(scorer) if self.clusters else scorer

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Meanwhile each encoding is scored once. That is for one attack that does not know the clusters."""
        usual = self._scorer
        if self.clusters:
            self._scorer = self._defended(Remembered(self._undefended))
        try:
            yield
        finally:
            self._scorer = usual

    def require_gradients(self, purpose: str) -> HasGradients:
        if not isinstance(self.victim, HasGradients):
            raise CannotRun(f"{purpose} needs gradients, and {self.name} has no word_gradients and word_vectors")
        return self.victim

    def word_gradients(self, example: Example, label: int) -> np.ndarray:
        seen = self.clusters.encode(example) if self.clusters else example
        with self.usage.timing():
            return np.asarray(self.require_gradients("this").word_gradients(seen, label))

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        seen = list(map(self.clusters.encode_word, words)) if self.clusters else words
        return np.asarray(self.require_gradients("this").word_vectors(seen))
