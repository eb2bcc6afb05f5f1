"""What the judge says of a run's successes."""

from collections.abc import Iterable
from typing import Any

from textattack_re.core.record import SUCCESS, Record
from textattack_re.engine.run_folder import Run
from textattack_re.measures.judge import Judge
from textattack_re.measures.validity import KEYS, judged

VALIDITY = "validity"  # its kind among a run's measurements
VALID, INVALID, OUT_OF_SCOPE, NOT_JUDGED = "valid", "invalid", "does not apply", "not judged"


def _verdicts(records: Iterable[Record]) -> list[dict[str, Any]]:
    return [{key: record[key] for key in KEYS if key in record} for record in records if record["status"] == SUCCESS]


def recorded_verdicts(run: Run) -> dict[str, Any] | None:
    """Those of `attack --judge`, in the shape of a measurement."""
    name = run.summary.get("judge")
    return {"tool": name, "choice": None, "rows": _verdicts(run.records())} if name else None


def new_verdicts(run: Run, judge: Judge, successes: Iterable[Record]) -> dict[str, Any]:
    rows = _verdicts(judged(successes, judge, run.summary.get("keeps_meaning", True)))
    return {"tool": judge.name, "choice": judge.hash, "rows": rows}
