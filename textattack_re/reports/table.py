"""A table, as the page and the exports both take it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from textattack_re.reports.text import visible

WRAP_ABOVE = 24  # characters; a shorter cell stays on one line


@dataclass
class Table:
    key: str
    title: str
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)
    note: str = ""
    names: int = 2  # how many columns, from the left, name a row
    links: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column

    def __post_init__(self) -> None:
        self.header = list(map(visible, self.header))

    def add(self, *cells: Any) -> None:
        """Each cell is a value, or a value and the address of its examples."""
        row = []
        for column, cell in enumerate(cells):
            if isinstance(cell, tuple):
                cell, self.links[len(self.rows), column] = cell
            row.append(visible(str(cell)))
        self.rows.append(row)

    def column(self, position: int) -> Sequence[str]:
        return [row[position] for row in self.rows]

    @property
    def widths(self) -> list[int]:
        """The characters that each column needs, if its heading and its long cells are wrapped."""
        return [
            min(WRAP_ABOVE, max(map(len, [*heading.split(), *self.column(position)]), default=1))
            for position, heading in enumerate(self.header)
        ]

    @property
    def is_numeric(self) -> list[bool]:
        return [
            position >= self.names and any(cell[:1].isdigit() for cell in self.column(position))
            for position in range(len(self.header))
        ]
