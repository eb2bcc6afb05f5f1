"""Notices entities that no format understood, so that such data is not attacked as plain text."""

import re
from collections.abc import Sequence

from textattack_re.formats.columns import Columns, bare, find
from textattack_re.formats.container import Fields
from textattack_re.formats.entity_columns import usual_pair
from textattack_re.formats.markers import has_own_types, style_of
from textattack_re.formats.names import find_names

_COLUMN = re.compile(
    r"h|head|subj|spans|relations|triples|triplets|ner(tags)?|(entity|relation)(mentions|list)|(named)?entities"
    r"|(e|ent|entity|em|arg|mention|span)[12].*"
    r"|(head|tail|subj|subject|obj|object|entity)(start|begin|end|span|pos|offsets?|entity|mention|type|idx|index).*"
)
_TAG = re.compile(r"[<\[]/([A-Za-z][\w:=-]{0,40})[>\]]")  # that closes
_BRACKETED = re.compile(r"\[(?!CLS|SEP|MASK|UNK|PAD)([A-Za-z][^\[\]=]{0,80})\](?!\()")  # and is no Markdown link
_HTML = re.compile(r"(?i)[abipqsu]|br|em|strong|div|span|su[bp]|h\d|[ou]l|li|t[dhr]|table|font|code|pre|url|quote")
_PLACEHOLDER = re.compile(r"@[A-Z][A-Z_-]*\$|\b(?:SUBJ|OBJ|ENTITY|DRUG)[-_]?[A-Z\d]+\b|\[unused\d\]")
_ENCLOSED = re.compile(r"(?<!\S)([@#$*^|~]{1,3}) ?[^\s@#$*^|~][^@#$*^|~]{0,80}\1(?!\w)|(\{)[^{}]{1,80}\}|([⟦⟪])")


def sign_of_entities(sample: Sequence[Fields], columns: Columns) -> str | None:
    """What suggests that the rows have entities, if anything does."""
    names = [name for name in dict.fromkeys(key for row in sample for key in row) if name not in columns.all]
    texts = [" ".join(str(row.get(key, "")) for key in (columns.text, columns.pair) if key) for row in sample]
    if pair := usual_pair(names):
        return f"the columns {pair[0]!r} and {pair[1]!r} suggest entities"
    if name := next((name for name in names if _COLUMN.fullmatch(bare(name))), None):
        return f"the column {name!r} suggests entities"
    marked = [text for text in texts if _has_markers(text)]
    if 2 * len(marked) > len(texts):
        return f"the text seems to have marked entities, as in {marked[0]!r:.200}"
    if columns.pair:
        return None
    quoting = [name for name in names if 2 * sum(map(_is_part, (row.get(name) for row in sample), texts)) > len(texts)]
    if len(quoting) > 1:
        return f"the columns {quoting[0]!r} and {quoting[1]!r} hold words of the text, which suggests entities"
    if find([columns.label or ""], "relation", "relation_type"):
        return f"the label's column {columns.label!r} suggests entities"
    return None


def _has_markers(text: str) -> bool:
    tags = [name for name in (*_TAG.findall(text), *_BRACKETED.findall(text)) if not _HTML.fullmatch(name)]
    found = (tags, _PLACEHOLDER.findall(text), _ENCLOSED.findall(text))
    return sum(map(len, found)) > 1 or bool(style_of(text)) or has_own_types(text)


def _is_part(value: object, text: str) -> bool:
    if isinstance(value, dict):
        return any(_is_part(each, text) for each in value.values())
    is_name = isinstance(value, str) and any(map(str.isalpha, value)) and len(value) < min(100, len(text) * 0.8)
    return is_name and bool(find_names(text, [str(value)])[str(value)])
