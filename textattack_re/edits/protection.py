"""The positions that no edit of the context may touch."""

import re
from collections.abc import Collection

from textattack_re.core.example import Example
from textattack_re.language.words import NEGATIONS, is_plain

_PLACEHOLDER = re.compile(r"(?:SUBJ|OBJ|HEAD|TAIL|ENTITY)(?:[-_][A-Z_]+)?\d*|-[LR][RSC]B-")


def is_placeholder(token: str) -> bool:
    """Masked entities, as in TACRED's SUBJ-PERSON, and the treebank's names for brackets."""
    return bool(_PLACEHOLDER.fullmatch(token)) or (len(token) > 2 and token[0] + token[-1] in ("[]", "@$"))


def entity_positions(example: Example) -> set[int]:
    """The entities, their other mentions, and the rest of any word that an entity ends or starts inside."""
    positions = {position for span in (*example.entities, *example.mentions) for position in range(*span[:2])}
    lower = [token.lower() for token in example.tokens]
    for start, end, _ in example.entities:
        name = lower[start:end]
        for position, word in enumerate(lower):
            if word == name[0] and lower[position : position + len(name)] == name:
                positions.update(range(position, position + len(name)))
        if example.gaps:
            for gap, outside in ((start, start - 1), (end, end)):
                if 0 < gap < len(lower) and not example.gaps[gap] and (lower[gap - 1][-1:] + lower[gap][:1]).isalnum():
                    positions.add(outside)
    return positions


def editable_positions(example: Example, locked: Collection[int], protected: Collection[str] = ()) -> list[int]:
    lower = [token.lower() for token in example.tokens]
    return [
        position
        for position, (word, following) in enumerate(zip(lower, [*lower[1:], ""], strict=True))
        if position not in locked
        and is_plain(word)
        and word not in protected
        and example.tokens[position].isascii()
        and not is_placeholder(example.tokens[position])
        # The auxiliary belongs to its negation: "does not", "wo n't".
        and not (following in ("n't", "n’t") or (following in NEGATIONS and word in ("do", "does", "did")))
    ]
