"""Turns whatever a model returns into probabilities, or refuses it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textattack_re.core.errors import InputError

PROBABILITIES, LOGITS, LABELS, ABSTENTIONS = "probabilities", "logits", "labels", "abstentions"


def to_probabilities(output: Any, count: int, labels: Sequence[str], multi_label: bool) -> tuple[np.ndarray, str]:
    """Shape (count, labels), and which kind of output it was. No conversion changes a predicted label.

    None in place of a row or a label is an abstention, and becomes a row of zeros. With `multi_label`, each
    score is a probability of its own, so rows need not sum to 1.
    """
    if isinstance(output, list | tuple) and len(output) == count and any(row is None for row in output):
        answered = [number for number, row in enumerate(output) if row is not None]
        probabilities, kind = np.zeros((count, len(labels))), ABSTENTIONS
        if answered:
            rows = [output[number] for number in answered]
            probabilities[answered], kind = to_probabilities(rows, len(rows), labels, multi_label)
        return probabilities, kind
    if hasattr(output, "detach"):
        output = output.detach().cpu().double() if output.is_floating_point() else output.cpu()
    try:
        values = np.asarray(output)
    except ValueError as error:
        raise InputError("the model returned rows of different lengths") from error
    if values.shape == (count,) and values.dtype.kind in "USOiub":
        return np.eye(len(labels))[[_label_number(value, labels) for value in values.tolist()]], LABELS
    if values.shape != (count, len(labels)) or values.dtype.kind not in "fiub":
        raise InputError(
            f"for {count} examples and {len(labels)} labels the model returned {values.dtype} of shape {values.shape}; "
            "expected a row of scores or one label for each example"
        )
    values = values.astype(np.float64)
    top, total = values.max(axis=1, keepdims=True), values.sum(axis=1, keepdims=True)
    if not np.isfinite(top).all():
        raise ArithmeticError("the model returned NaN or infinite scores")
    if multi_label:
        if values.min() < 0 or top.max() > 1:
            raise InputError("a model with `multi_label` must return probabilities, between 0 and 1")
        return values, PROBABILITIES
    # The tolerance admits probabilities in half precision, or rounded for printing.
    ready = (values.min(axis=1, keepdims=True) >= 0) & (np.abs(total - 1) < 0.02)
    if ready.all():
        return values / total, PROBABILITIES
    values = np.where(ready, values, np.exp(values - top))
    return values / values.sum(axis=1, keepdims=True), LOGITS


def _label_number(value: Any, labels: Sequence[str]) -> int:
    if str(value) in labels:
        return labels.index(str(value))
    if isinstance(value, int) and 0 <= value < len(labels):
        return int(value)
    raise InputError(f"the model returned {value!r}, which is not one of its labels")
