"""Tables for a two-column paper. The type is never scaled: a table that is too wide or too long is split."""

import textwrap
from collections.abc import Iterator, Sequence

import pandas as pd
from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from textattack_re.reports.table import Table

PREAMBLE = r"% Needs \usepackage{booktabs}. Written by textattack-re, which replaces this file when it runs again."
# In characters of \footnotesize, on a page with 16 cm of text.
_PAGE_WIDTH, _COLUMN_WIDTH, _BETWEEN_COLUMNS = 98, 44, 2
_LINES_ON_A_PAGE = 44

# At the start of a row, LaTeX would read [ and * as belonging to the \\ before it.
_MORE_ESCAPES = {ord("|"): r"\textbar", ord("["): "{[}", ord("*"): "{*}"}
_escape = UnicodeToLatexEncoder(
    conversion_rules=[UnicodeToLatexConversionRule(RULE_DICT, _MORE_ESCAPES), "defaults"], unknown_char_warning=False
).unicode_to_latex


def to_latex(tables: Sequence[Table]) -> str:
    floats = [
        _float(table, rows, columns, is_first=not row_part and not column_part)
        for table in tables
        for row_part, rows in enumerate(_row_groups(table))
        for column_part, columns in enumerate(_column_groups(table))
    ]
    return "\n".join([PREAMBLE, *floats])


def _width(table: Table, columns: Sequence[int]) -> int:
    widths = table.widths
    return sum(widths[column] + _BETWEEN_COLUMNS for column in columns)


def _column_groups(table: Table) -> Iterator[list[int]]:
    """Each group fits the page, and repeats the columns that name a row."""
    names = list(range(table.names))
    group: list[int] = []
    for column in range(table.names, len(table.header)):
        if group and _width(table, [*names, *group, column]) > _PAGE_WIDTH:
            yield names + group
            group = []
        group.append(column)
    yield names + group


def _row_groups(table: Table) -> Iterator[list[list[str]]]:
    widths = table.widths
    group: list[list[str]] = []
    lines = 0
    for row in table.rows:
        height = max(len(textwrap.wrap(cell, width)) for cell, width in zip(row, widths, strict=True))
        if group and lines + height > _LINES_ON_A_PAGE:
            yield group
            group, lines = [], 0
        group.append(row)
        lines += height
    yield group


def _float(table: Table, rows: list[list[str]], columns: list[int], is_first: bool) -> str:
    widths, sides = table.widths, ["r" if is_numeric else "l" for is_numeric in table.is_numeric]

    def wrapped(row: Sequence[str], baseline: str) -> list[str]:
        return [_cell(textwrap.wrap(row[column], widths[column]), sides[column], baseline) for column in columns]

    frame = pd.DataFrame([wrapped(row, "t") for row in rows])
    style = frame.style.hide(axis="index").relabel_index([_literal(x) for x in wrapped(table.header, "b")], axis=1)
    commands = {"footnotesize": "", "setlength": r"{\tabcolsep}{4pt}"}
    style.set_table_styles([{"selector": name, "props": [("", value)]} for name, value in commands.items()])
    return style.to_latex(
        column_format="".join(sides[column] for column in columns),
        environment="table" if _width(table, columns) <= _COLUMN_WIDTH else "table*",
        position_float="centering",
        hrules=True,
        caption=_escape(f"{table.title}. {table.note}" if is_first else f"{table.title}, continued."),
    )


def _literal(label: str) -> str:
    """pandas reads a column's label as a format string."""
    return label.replace("{", "{{").replace("}", "}}")


def _cell(lines: list[str], side: str, baseline: str) -> str:
    content = r"\\".join(map(_escape, lines))
    if len(lines) < 2:
        return content
    return rf"\begin{{tabular}}[{baseline}]{{@{{}}{side}@{{}}}}{content}\end{{tabular}}"
