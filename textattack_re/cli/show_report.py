"""Prints the main figures of a report."""

import csv
from pathlib import Path

from textattack_re.cli import show

_COLUMNS = (
    "model",
    "attack",
    "accuracy",
    "success",
    "95% interval",
    "valid success",
    "accuracy under attack",
    "queries",
)


def show_report(page: Path) -> None:
    from textattack_re.reports.outputs import table_file

    with table_file(page, "comparison").open(encoding="utf-8-sig", newline="") as stream:
        show.table([[row[column] for column in _COLUMNS] for row in csv.DictReader(stream)], _COLUMNS)
    show.lines([f"report: {page}"])
