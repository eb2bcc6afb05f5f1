"""Prints a finished audit."""

from os import PathLike
from pathlib import Path
from typing import Any

from textattack_re.cli import show

_CHECKS_SHOWN = 4


def show_audit(audit: dict[str, Any], folder: str | PathLike[str]) -> None:
    from textattack_re.engine.audit_folder import PAGE
    from textattack_re.reports.audit_exports import CHECK_COLUMNS, check_rows

    lines = []
    failing = [(name, check) for name, check in audit["checks"].items() if check["confident_failures"]]
    for name, check in failing[:_CHECKS_SHOWN]:
        case = check["confident_failures"][0]
        lines += [f"{name}: the model {check['failure']}", f"  {case['original_text']}  [true: {case['relation']}]"]
        lines += [f"  {case['text']}  [model: {case['prediction_after']}, {case['confidence_after']:.0%}]", ""]
    show.lines(lines[:-1])
    show.table(check_rows(audit), CHECK_COLUMNS)
    lines = list(audit["conclusion"])
    lines += [f"{name}: {check['reason']}" for name, check in audit["checks"].items() if check["reason"]]
    if gate := audit["gate"]:
        lines += ["", "The gate holds." if gate["holds"] else "The gate does not hold:"]
        lines += [f"  {condition['message']}" for condition in gate["conditions"] if not condition["holds"]]
    show.warnings(audit)
    show.lines([*lines, "", f"report: {Path(folder, PAGE)}"])
