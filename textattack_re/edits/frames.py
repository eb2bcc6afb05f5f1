"""Puts an example's two entities into another sentence."""

import re
from dataclasses import replace

from textattack_re.core.example import Entity, Example
from textattack_re.language.sentence import Sentence, read

_SLOT = re.compile(r"\{([01])\}")


def in_frame(example: Example, frame: str, articles: bool = True) -> Example | None:
    """{0} is the entity that comes first in the text, and {1} the other. Roles, types and labels stay.

    None if the entities overlap, or one's letter case does not suit its slot.
    """
    sentence = read(example)
    if not sentence:
        return None
    tokens: list[str] = []
    gaps: list[str] = []
    moved: dict[Entity, Entity] = {}
    *pieces, ending = _SLOT.split(frame)
    for text, slot in zip(pieces[::2], pieces[1::2], strict=True):
        entity = (sentence.first, sentence.second)[int(slot)]
        article = _article(sentence, entity, is_first_word=not tokens and not text) if articles else ""
        if article is None:
            return None
        _append(sentence, text + article, tokens, gaps)
        gaps += [
            "" if not tokens or (text + article)[-1:] != " " else " ",
            *example.spacing[entity.start + 1 : entity.end],
        ]
        moved[entity] = Entity(len(tokens), len(tokens) + entity.end - entity.start, entity.type)
        tokens += example.tokens[entity.start : entity.end]
    _append(sentence, ending, tokens, gaps)
    head, tail = (moved[entity] for entity in example.entities)
    spacing = (*gaps, "") if example.gaps else None
    return replace(example, tokens=tuple(tokens), gaps=spacing, head=head, tail=tail, mentions=(), row=None)


def _append(sentence: Sentence, text: str, tokens: list[str], gaps: list[str]) -> None:
    if text.strip():
        edit = sentence.edit(0, 0, text)
        gaps += [" " if text.startswith(" ") else "", *(edit.gaps or ())]
        tokens += edit.new


def _article(sentence: Sentence, entity: Entity, is_first_word: bool) -> str | None:
    is_name, token = sentence.is_name(entity), sentence.tokens[entity.start]
    if not is_name and sentence.capitals_mark_names and token[:1].isupper():
        return "" if is_first_word else None
    if sentence.word(entity.start) in ("the", "a", "an") or not token[:1].isalpha():
        return ""
    # "the British Army", but not "the Ohio senator".
    had_article = sentence.word(entity.start - 1) == "the" and sentence.tag(entity.end)[:2] not in ("NN", "JJ")
    if is_name and not had_article:
        return ""
    return "The " if is_first_word else "the "
