"""Prints a report's first table."""

from typing import Any


def show_report(page: Any) -> None:
    """The report's first table, and where the rest is."""
    print(page.with_suffix(".md").read_text(encoding="utf-8").split("\n## ")[1].partition("\n")[2].strip())
    print(f"\nreport: {page}")
