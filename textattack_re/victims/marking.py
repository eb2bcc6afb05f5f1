"""How the entities are shown to a model that reads plain text."""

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


def check_marking(marking: str | None) -> str:
    if marking is not None and marking not in MARKINGS:
        raise unknown("entity marking", marking, MARKINGS)
    return marking or "tags"


def render(example: Example, marking: str) -> str | tuple[str, ...]:
    """One text, or two for a pair."""
    if example.pair_start is not None:
        return example.texts
    if not example.entities or marking == "none":
        return example.text
    if marking in _STYLES:
        return markers.mark(example, _STYLES[marking])
    head, tail = example.entities
    if marking == "typed":  # the typed markers of Zhou and Chen 2022
        if head.type is None or tail.type is None:
            raise ExampleError("typed markers need entity types")
        return markers.mark(example, (f"@ * {head.type.lower()} * ", " @", f"# ^ {tail.type.lower()} ^ ", " #"))
    roles = (("SUBJ", head), ("OBJ", tail))
    masks = sorted(Edit(e.start, e.end, (f"{role}-{e.type}" if e.type else role,)) for role, e in roles)
    if overlap(masks):
        raise ExampleError("overlapping entities cannot be masked")
    return example.apply(masks).text
