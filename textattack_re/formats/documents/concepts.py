"""Entities as NCBI's corpora give them: a mention has concept ids, and relations join those."""

import re
from collections import defaultdict
from collections.abc import Sequence

from textattack_re.formats.documents.document import UNTYPED, Document
from textattack_re.formats.names import Span

_NO_CONCEPT = ("", "-", "-1", "None")
_DATABASE_ID = re.compile(r"(?:[A-Z]+:)?[A-Z]?-?\d+")


def concept_id(identifier: str) -> str:
    """An id that reads back as one."""
    return re.sub(r"[\s,;]", "_", identifier)


def concept_mentions(document: Document) -> list[tuple[Span, str, str]]:
    """Each mention with its type and its ids."""
    ids = defaultdict[tuple[Span, str], list[str]](list)
    for key, entity in document.entities.items():
        for span in entity.mentions:
            ids[span, entity.type or UNTYPED].append(concept_id(key))
    return [(span, kind, ",".join(keys)) for (span, kind), keys in sorted(ids.items())]


class Concepts:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._mentions: list[tuple[Span, str | None, str]] = []

    def add(self, span: Span, type: str | None, identifiers: str) -> None:
        self._mentions.append((span, type or None, identifiers.strip()))

    def relate(self, relations: Sequence[tuple[str, str, str]]) -> None:
        """Give the document its entities, and these relations between them."""
        relations = [(head.strip(), tail.strip(), label) for head, tail, label in relations]
        named = {identifier for relation in relations for identifier in relation[:2]}
        spans, types = defaultdict[str, list[Span]](list), dict[str, str | None]()
        for span, kind, identifiers in self._mentions:
            # A mention with no concept is an entity of its own, together with those of the same words.
            for identifier in _split(identifiers, named) or [f"{kind}:{self._document.words(span)}"]:
                spans[identifier].append(span)
                types.setdefault(identifier, kind)
        for identifier, mentions in spans.items():
            self._document.add_entity(identifier, types[identifier], *mentions)
        for relation in relations:
            self._document.relate_if_mentioned(*relation)


def _split(identifiers: str, named: set[str]) -> list[str]:
    """BioRED joins the ids of a mention by commas, and has bars inside ids. BC5CDR joins them by bars."""
    parts = [identifiers] if identifiers in named else [part.strip() for part in re.split("[,;]", identifiers)]
    found: list[str] = []
    for part in parts:
        pieces = part.split("|")
        found += pieces if part not in named and all(map(_DATABASE_ID.fullmatch, pieces)) else [part]
    return [identifier for identifier in found if identifier not in _NO_CONCEPT]
