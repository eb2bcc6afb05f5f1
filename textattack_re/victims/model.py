"""Any victim behind one checked, batched interface, with the defence in front if there is one."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from textattack_re.core.errors import CannotRun, InputError, log
from textattack_re.core.example import Example
from textattack_re.core.protocols import HasGradients, Scorer, Victim
from textattack_re.defense.clusters import Clusters
from textattack_re.victims import steadiness
from textattack_re.victims.calls import Budget
from textattack_re.victims.wrappers import Batched, Limited, Metered, Remembered, Usage, Watched

_DEFAULT_BATCH = 64


@dataclass(eq=False)
class Model:
    """What `load_model` returns. Called with examples, it gives their probabilities, in the order of `labels`.

    A victim may declare `batch_size`, `is_costly`, `uses_gpu` and `multi_label`. With `labels_for(data, no_relation)`
    its labels can follow the data. With `calls`, a `Calls`, it keeps its replies and counts only those that are new.
    """

    victim: Victim = field(repr=False)
    name: str = ""
    hash: str = ""
    clusters: Clusters | None = field(default=None, repr=False)
    batch_size: int = 0  # 0 takes the victim's own
    options: dict[str, Any] = field(default_factory=dict)  # what else decides its predictions
    reload: Callable[[], "Model"] | None = field(default=None, repr=False)  # how a worker gets its own copy
    identified: bool = False  # whether `hash` covers all of its weights and code, so that stored results can be reused
    uses_gpu: bool = True  # where there is one; workers ask Ray for a share of it
    device: str | None = None  # if one was asked for; the networks that judge its texts run there too
    varies: bool = False  # its answers differ between calls, or with the batch
    is_costly: bool = False  # each call costs money or about a second
    warnings: list[str] = field(default_factory=list)  # for every summary
    budget: Budget | None = field(default=None, repr=False)
    needs_check: bool = field(default=False, repr=False)
    usage: Usage = field(default_factory=Usage, repr=False)

    def __post_init__(self) -> None:
        self.labels = [str(label) for label in self.victim.labels]
        awaits_labels = not self.labels and hasattr(self.victim, "labels_for")
        if not awaits_labels and (len(set(self.labels)) != len(self.labels) or len(self.labels) < 2):
            raise InputError(f"{self.name or 'a model'} needs two or more different labels, not {self.labels}")
        self.batch_size = self.batch_size or getattr(self.victim, "batch_size", None) or _DEFAULT_BATCH
        self.is_costly = self.is_costly or bool(getattr(self.victim, "is_costly", False))
        self.uses_gpu = self.uses_gpu and bool(getattr(self.victim, "uses_gpu", True))
        self.usage = Usage(hard_label=self.usage.hard_label)
        self._undefended = self._wrapped(self.victim)
        self._scorer = self._defended(self._undefended)

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.budget:
            raise InputError("--max-calls counts in one process, so it cannot be used with --workers or --ray-address")
        if not self.reload:
            return super().__reduce_ex__(protocol)
        checked = {name: getattr(self, name) for name in ("needs_check", "varies", "warnings")}
        return self.reload, (), checked

    def __call__(self, examples: Sequence[Example]) -> np.ndarray:
        if not self.labels:
            raise InputError(f"{self.name} needs labels; give --labels or --label-descriptions")
        if self.needs_check and len(examples) > 1:
            self.check(examples)
        return self._scorer(examples)

    def check(self, examples: Sequence[Example]) -> None:
        """The first time, find out from a few examples whether its answers vary, and say so at once."""
        if not self.needs_check or not examples:
            return
        is_costly = self.is_costly or self.budget is not None
        if self.budget and self.loses_unfinished_work and self.budget.spare < steadiness.COSTLY_CALLS:
            examples = examples[:1]  # every resume pays for this again
        ask_again = getattr(self.victim, "ask_again", None)
        again = self.scorer(ask_again) if ask_again else None
        if fault := steadiness.find_fault(self._scorer, examples, is_costly, again):
            self.varies, self.warnings = True, [*self.warnings, fault]
            log.warning("%s: %s", self.name, fault)
        self.usage.hard_label = getattr(self.victim, "gives_only_labels", self.usage.hard_label)
        if not self.usage.answers and len(self.usage.unmatched.split()) == 1:  # no reply, but a misspelt label
            raise InputError(
                f"the model returned {self.usage.unmatched!r:.60}, which is not one of its labels; None abstains"
            )
        self.needs_check, self.usage.check_calls = False, self.usage.forward_passes

    def relabelled(self, labels: Sequence[str], no_relation: str | None) -> "Model":
        """The same weights with other labels, for a victim that has `labels_for`."""
        if list(labels) == self.labels and no_relation in (None, getattr(self.victim, "no_relation", None)):
            return self
        victim: Any = copy.copy(self.victim)
        victim.labels, victim.no_relation = list(labels), no_relation
        return replace(self, victim=victim, reload=self.reload and partial(Model.relabelled, self, labels, no_relation))

    @property
    def loses_unfinished_work(self) -> bool:
        """Whether a stop at --max-calls wastes the calls for examples that are still open."""
        return self.budget is not None and not getattr(getattr(self.victim, "calls", None), "on_disk", False)

    def to(self, device: Any) -> "Model":
        """Move the victim, if it can be moved."""
        if move := getattr(self.victim, "to", None):
            move(device)
        self.device = str(device)
        return self

    def scorer(self, engine: Callable[[list[Example]], Any]) -> Scorer:
        """Another way to run the victim, behind the same wrappers."""
        return self._defended(self._wrapped(engine))

    def _wrapped(self, engine: Callable[[list[Example]], Any]) -> Scorer:
        scorer: Scorer = Metered(engine, self.labels, self.usage, getattr(self.victim, "multi_label", False))
        if self.budget:
            scorer = Limited(scorer, self.budget, getattr(self.victim, "calls", None))
        return Batched(Watched(scorer), self.batch_size, len(self.labels))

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
