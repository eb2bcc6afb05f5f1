"""The lines of results.jsonl."""

from typing import Any

import numpy as np

from textattack_re.core.example import EditSet, Example, tokens_changed
from textattack_re.core.record import ABSTAINED, ERROR, Record
from textattack_re.formats.opennre import to_row


def prediction(labels: list[str], probabilities: np.ndarray) -> tuple[str, float]:
    confidence = float(probabilities.max())
    return labels[int(probabilities.argmax())] if confidence else ABSTAINED, round(confidence, 4)


def record(
    index: int,
    status: str,
    reason: str,
    original: Example | None = None,
    before: tuple[str, float] | None = None,
    after: tuple[str, float] | None = None,
    edits: EditSet = (),
    perturbed: Example | None = None,
    **counts: Any,
) -> Record:
    perturbed = perturbed or (original and original.apply(edits))
    before_label, before_confidence = before or (None, None)
    after_label, after_confidence = (None, None) if status == ERROR else after or before or (None, None)
    return {
        "index": index,
        "status": status,
        "reason": reason,
        "queries": int(before is not None),
        "forward_passes": int(before is not None),
        **counts,
        "prediction_before": before_label,
        "confidence_before": before_confidence,
        "prediction_after": after_label,
        "confidence_after": after_confidence,
        "edits": [
            {"start": start, "end": end, "old": list(original.tokens[start:end]), "new": list(new)}
            for start, end, new, _ in edits
            if original
        ],
        "tokens_changed": tokens_changed(original, perturbed) if original and perturbed and edits else 0,
        "original": original and to_row(original),
        "perturbed": perturbed and to_row(perturbed),
    }
