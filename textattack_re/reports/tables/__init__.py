"""The report's tables. Every attack goes through the same code."""

from collections.abc import Sequence

from textattack_re.reports.naming import STAND_IN_MARK
from textattack_re.reports.study import Result
from textattack_re.reports.table import Table
from textattack_re.reports.tables import edited_text, paired, success, weakest

_MAKERS = (
    success.comparison,
    success.validity,
    edited_text.quality,
    success.worst_case,
    paired.between_attacks,
    paired.between_models,
    success.transfer,
    edited_text.parts_of_speech,
    edited_text.dependencies,
    weakest.relations,
)


def build_tables(results: Sequence[Result]) -> list[Table]:
    tables = [table for make in _MAKERS if (table := make(results)).rows]
    stand_ins = dict.fromkeys(
        f"{summary['recipe']} ({', '.join(summary['stand_ins'])})"
        for summary in (result.summary for result in results)
        if summary["stand_ins"]
    )
    if stand_ins:
        for table in tables:
            table.note += f" {STAND_IN_MARK} Run with stand-ins: {'; '.join(stand_ins)}."
    return tables
