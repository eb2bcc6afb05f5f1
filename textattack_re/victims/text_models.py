"""Models that take strings: scikit-learn pipelines and TextAttack's model wrappers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.core.example import Example
from textattack_re.formats.schema import read_label
from textattack_re.victims.marking import render


class Sklearn:
    def __init__(self, pipeline: Any, labels: Sequence[str] | None, marking: str) -> None:
        if not hasattr(pipeline, "classes_"):
            raise InputError("the scikit-learn model has not been fitted")
        self.labels = list(labels or (str(read_label(name)) for name in pipeline.classes_.tolist()))
        self._pipeline, self._marking = pipeline, marking

    def __call__(self, examples: list[Example]) -> Any:
        texts = [render(example, self._marking) for example in examples]
        if hasattr(self._pipeline, "predict_proba"):
            return self._pipeline.predict_proba(texts)
        if hasattr(self._pipeline, "decision_function"):
            scores = self._pipeline.decision_function(texts)
            return np.stack([-scores / 2, scores / 2], axis=1) if scores.ndim == 1 else scores
        return list(map(self._pipeline.classes_.tolist().index, self._pipeline.predict(texts)))


class Wrapped:
    """Any TextAttack `ModelWrapper`."""

    def __init__(self, wrapper: Any, labels: Sequence[str] | None, marking: str) -> None:
        names = getattr(getattr(getattr(wrapper, "model", None), "config", None), "id2label", None)
        labels = labels or getattr(wrapper, "labels", None) or (names and [names[i] for i in sorted(names)])
        if not labels:
            raise InputError("this TextAttack model does not name its labels; give them with --labels")
        self.labels = list(labels)
        self._wrapper, self._marking = wrapper, marking

    def __call__(self, examples: list[Example]) -> Any:
        texts = [render(example, self._marking) for example in examples]
        for example, text in zip(examples, texts, strict=True):
            if example.entities and self._would_truncate(str(text)):
                raise ExampleError("the sentence is longer than the wrapped model reads, so it might lose an entity")
        return self._wrapper(texts)

    def _would_truncate(self, text: str) -> bool:
        tokenizer = getattr(self._wrapper, "tokenizer", None)
        limit = getattr(self._wrapper, "max_length", None) or min(getattr(tokenizer, "model_max_length", 1 << 30), 512)
        can_count = tokenizer is not None and hasattr(tokenizer, "model_max_length")
        return can_count and len(text) > limit and len(tokenizer.encode(text)) > limit  # type: ignore[union-attr]
