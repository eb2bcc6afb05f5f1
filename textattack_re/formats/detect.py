"""Tells a file's container and schema from its content."""

import re
from collections import Counter
from itertools import islice

from textattack_re.core.errors import ExampleError, InputError, reject_unused
from textattack_re.formats import markers, semeval
from textattack_re.formats.columns import Columns, find
from textattack_re.formats.container import Container, Fields
from textattack_re.formats.fewrel import FewRel
from textattack_re.formats.json_files import FewRelJson, JsonArray, JsonLines
from textattack_re.formats.opennre import OpenNre
from textattack_re.formats.schema import Schema
from textattack_re.formats.table import Table
from textattack_re.formats.tacred import Tacred
from textattack_re.formats.text_rows import Marked, Plain
from textattack_re.formats.textfile import TextFile

FORMATS = {
    "opennre": "OpenNRE JSON Lines, with tokens or with text and character offsets",
    "tacred": "TACRED JSON, as an array or as lines",
    "fewrel": "FewRel JSON: one object from relation to examples",
    "semeval": "SemEval-2010 Task 8's text format",
    "marked": "text with <e1> <e2>, [E1] [E2], << >> [[ ]] or ⟦ ⟧ ⟪ ⟫, in JSON Lines, CSV or TSV",
    "plain": "texts or pairs of texts without entities, in JSON Lines, CSV or TSV",
}
_SAMPLE = 100


def detect_container(file: TextFile, format: str | None, columns: Columns) -> Container:
    head = file.head.lstrip()
    if not head:
        raise InputError(f"{file.path}: the file is empty")
    first_line = head.splitlines()[0]
    if format == "semeval" or (semeval.SENTENCE.match(first_line) and "<e1>" in head):
        return semeval.SemEvalText(file)
    if re.match(r"\[\s*[{\[\]]", head):
        return JsonArray(file)
    keyed_by_relation = re.match(r'\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\[\s*\{\s*"(?:tokens?|h|t)"\s*:\s*\[', head)
    if keyed_by_relation or (format == "fewrel" and re.match(r'\{\s*"[^"]*"\s*:\s*\[\s*[{\]]', head)):
        return FewRelJson(file)
    # A broken first line must not hide that the rest is JSON Lines.
    return JsonLines(file) if head[0] == "{" or re.search(r'\n\{\s*"', head[:20_000]) else Table(file, columns)


def detect_schema(container: Container, name: str, format: str | None, columns: Columns) -> tuple[str, Schema]:
    rows = list(islice(container.rows(), _SAMPLE))
    sample = [row for _, row in rows if not isinstance(row, ExampleError)]
    if not sample:
        raise InputError(f"{name}, {container.unit} {rows[0][0]}: {rows[0][1]}" if rows else f"{name}: no examples")
    fixed: dict[str, Schema] = {"opennre": OpenNre(), "tacred": Tacred(), "fewrel": FewRel()}
    kind = format or Counter(map(_kind_of, sample)).most_common(1)[0][0]
    if kind in fixed:
        reject_unused(
            f"with {kind} rows", text_column=columns.text, pair_column=columns.pair, label_column=columns.label
        )
        return kind, fixed[kind]
    names = list(dict.fromkeys(key for row in sample for key in row))
    found = columns.require(names, name)
    if format is None and isinstance(container, semeval.SemEvalText):
        kind = "semeval"
    elif format is None and not found.pair and any(markers.style_of(str(r.get(str(found.text)))) for r in sample):
        kind = "marked"
    elif format is None and (stray := find(names, "h", "head", "e1", "subj", "subjstart", "entity1", "headstart")):
        raise InputError(
            f"{name}: the column {stray!r} suggests entities, but the text has no markers and they would not be "
            "protected; mark them, or pass --format plain"
        )
    if kind == "plain":
        return kind, Plain(found)
    reject_unused("with marked text", pair_column=columns.pair)
    return kind, Marked(Columns(found.text, None, found.label))


def _kind_of(row: Fields) -> str:
    if "subj_start" in row and ("token" in row or "tokens" in row):
        return "tacred"
    if isinstance(row.get("h"), list):
        return "fewrel"
    return (
        "opennre" if isinstance(row.get("h") or row.get("t"), dict) or isinstance(row.get("token"), list) else "plain"
    )
