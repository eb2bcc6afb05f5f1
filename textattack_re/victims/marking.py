"""How the entities are shown to a model that reads plain text."""

from itertools import product
from typing import Any

from textattack_re.core.errors import ExampleError, unknown
from textattack_re.core.example import Edit, Example, overlap
from textattack_re.formats import markers

_STYLES = {
    "tags": markers.TAGS,
    "bracketed-tags": ("[E1] ", " [/E1]", "[E2] ", " [/E2]"),
    "brackets": ("<< ", " >>", "[[ ", " ]]"),
    "glyphs": markers.OURS,
}
MARKINGS = (*_STYLES, "typed", "masks", "none")
Marking = str | markers.Markers
_ROLES = (("e1", "e2"), ("head", "tail"), ("subj", "obj"), ("sub", "obj"), ("h", "t"))


def check_marking(marking: str | None, tokenizer: Any = None, default: str = "tags") -> Marking:
    """The marking that was asked for, or else the one whose markers were added to the tokenizer."""
    if marking is not None and marking not in MARKINGS:
        raise unknown("entity marking", marking, MARKINGS)
    added = set(tokenizer.get_added_vocab()) if hasattr(tokenizer, "get_added_vocab") else set()
    return marking or _marking_of(added) or default


def _marking_of(added: set[str]) -> Marking | None:
    for (head, tail), spell in product(_ROLES, (str.lower, str.upper)):
        head, tail = spell(head), spell(tail)
        tags = (f"<{head}>", f"</{head}>", f"<{tail}>", f"</{tail}>")
        for style in (tags, (f"[{head}] ", f" [/{head}]", f"[{tail}] ", f" [/{tail}]")):
            if added.issuperset(map(str.strip, style)):
                return style
    if added.issuperset(markers.OURS):
        return "glyphs"
    return "masks" if all(any(token.startswith(role) for token in added) for role in ("SUBJ-", "OBJ-")) else None


def render(example: Example, marking: Marking) -> str | tuple[str, ...]:
    """One text, or two for a pair."""
    if example.pair_start is not None:
        return example.texts
    if not example.entities or marking == "none":
        return example.text
    if not isinstance(marking, str):
        return markers.mark(example, marking)
    if marking in _STYLES:
        return markers.mark(example, _STYLES[marking])
    head, tail = example.entities
    if marking == "typed":  # the typed markers of Zhou and Chen 2022
        if head.type is None or tail.type is None:
            raise ExampleError("typed markers need entity types")
        head_type, tail_type = (name.replace("_", " ").lower() for name in (head.type, tail.type))
        return markers.mark(example, (f"@ * {head_type} * ", " @", f"# ^ {tail_type} ^ ", " #"))
    roles = (("SUBJ", head), ("OBJ", tail))
    masks = sorted(Edit(e.start, e.end, (f"{role}-{e.type}" if e.type else role,)) for role, e in roles)
    if overlap(masks):
        raise ExampleError("overlapping entities cannot be masked")
    return example.apply(masks).text
