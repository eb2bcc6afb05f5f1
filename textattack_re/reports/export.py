"""Tables as Markdown and CSV. In each, users' text stays text."""

import csv
import io
import re
from collections.abc import Sequence

from tabulate import tabulate

from textattack_re.reports.table import Table
from textattack_re.reports.text import visible


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*\[\]|<>&$]|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(visible(text).split()))


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [[markdown_text(str(cell)) for cell in row] for row in (header, *rows)]
    return tabulate(cells[1:], cells[0], "github", disable_numparse=True)


def to_markdown(tables: Sequence[Table], notes: Sequence[str]) -> str:
    sections = [f"## {t.title}\n\n{markdown_table(t.header, t.rows)}\n\n{markdown_text(t.note)}\n" for t in tables]
    return "\n".join(["# Robustness report\n", *(f"- {markdown_text(note)}\n" for note in notes), *sections])


def to_csv(table: Table) -> str:
    """A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
    stream = io.StringIO()
    for row in (table.header, *table.rows):
        csv.writer(stream).writerow("'" + cell if re.match(r"\s*[=+\-@]", cell) else cell for cell in row)
    return "\ufeff" + stream.getvalue()
