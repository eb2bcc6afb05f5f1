"""Exchanges head and tail."""

from dataclasses import replace

from textattack_re.core.example import Example


def exchanged(example: Example) -> Example:
    """The same text and labels, with the head as tail and the tail as head."""
    row = example.row and replace(example.row, entities=(example.row.entities[1], example.row.entities[0]))
    return replace(example, head=example.tail, tail=example.head, row=row)
