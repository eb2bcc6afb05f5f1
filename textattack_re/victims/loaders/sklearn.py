from collections.abc import Sequence
from typing import Any

import numpy as np

from textattack_re.core.errors import InputError
from textattack_re.core.example import Example
from textattack_re.formats.schema import read_label
from textattack_re.victims.loader import is_a, register_loader
from textattack_re.victims.marking import Marking, check_marking, render
from textattack_re.victims.model import Model


@register_loader("scikit-learn", matches=is_a("BaseEstimator"))
def load(pipeline: Any, labels: Sequence[str] | None = None, entity_marking: str | None = None) -> Model:
    """A fitted scikit-learn pipeline that takes strings."""
    return Model(Sklearn(pipeline, labels, check_marking(entity_marking)), uses_gpu=False)


class Sklearn:
    def __init__(self, pipeline: Any, labels: Sequence[str] | None, marking: Marking) -> None:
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
