"""Asks a model again about a run's examples, to see whether the run was made with it."""

from collections.abc import Iterator
from itertools import islice

from textattack_re.core.errors import InputError, Outage, first_line
from textattack_re.core.example import Example
from textattack_re.core.record import ABSTAINED, ERROR
from textattack_re.engine.run_folder import Run
from textattack_re.formats.opennre import from_row
from textattack_re.victims.model import Model

_SPOT_CHECKS = 8  # where a hash already identifies the model, or each call costs
_CHUNK = 256
_TOLERANCE = 0.01


def recheck(run: Run, model: Model) -> None:
    """A hash cannot see the weights that a user's own code loads, so such a model is asked about all of them."""
    if model.varies:
        return
    most = _SPOT_CHECKS if model.identified or model.is_costly else None
    if model.budget and model.loses_unfinished_work:  # or else resuming would spend all of its calls here
        most = max(1, min(model.budget.spare, most or model.budget.spare))
    recorded = islice(_recorded(run), most)
    while chunk := list(islice(recorded, _CHUNK)):
        try:
            rows = model([example for _, example, _, _ in chunk])
        except InputError:
            raise
        except Exception as error:
            raise Outage(
                f"the model fails on examples that it answered for {run.folder}: {first_line(error)}"
            ) from error
        for (index, _, label, confidence), row in zip(chunk, rows, strict=True):
            now = 0.0 if label == ABSTAINED else row[model.labels.index(label)]
            if max(abs(now - confidence), abs(row.max() - confidence)) > _TOLERANCE:
                raise InputError(
                    f"{run.folder} was started with another model: its answer for example {index + 1} has changed; "
                    "choose another --out"
                )


def _recorded(run: Run) -> Iterator[tuple[int, Example, str, float]]:
    for record in run.records():
        if record["status"] != ERROR:
            yield (
                record["index"],
                from_row(record["original"]),
                record["prediction_before"],
                record["confidence_before"],
            )
            if record["edits"]:
                edited = from_row(record["perturbed"])
                yield record["index"], edited, record["prediction_after"], record["confidence_after"]
