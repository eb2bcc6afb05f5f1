"""A relation as a statement about the two entities."""

import re

from textattack_re.core.goal import undirected


def is_statement(description: str) -> bool:
    return "{head}" in description or "{tail}" in description


def hypothesis(label: str, description: str | None, has_entities: bool) -> str:
    """A template. A description that names neither entity stands between the two, as the label's own words do."""
    if description and (is_statement(description) or not has_entities):
        return description
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", re.split("[:/]", undirected(label))[-1]).lower().split()
    if not has_entities:
        return f"This text is {' '.join(words)}."
    first, second = ("{tail}", "{head}") if re.search(r"\(e2, ?e1\)$", label) else ("{head}", "{tail}")
    if not description and label != undirected(label) and len(words) == 2:  # SemEval's Cause-Effect(e1,e2)
        return f"{first} is the {words[0]} and {second} is the {words[1]}."
    return f"{first} {(description or ' '.join(words)).rstrip('.')} {second}."
