"""Puts an example's two entities into another sentence."""

import re
from dataclasses import replace

from textattack_re.core.example import Entity, Example
from textattack_re.language.name_lists import ADJECTIVES, is_place_type, name_class
from textattack_re.language.sentence import DETERMINERS, MODIFIERS, Sentence, read
from textattack_re.language.tagging import tag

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
    _append(sentence, ending.removeprefix(".") if tokens[-1].endswith(".") else ending, tokens, gaps)
    head, tail = (moved[entity] for entity in example.entities)
    spacing = (*gaps, "") if example.gaps else None
    return replace(example, tokens=tuple(tokens), gaps=spacing, head=head, tail=tail, mentions=(), row=None)


def _append(sentence: Sentence, text: str, tokens: list[str], gaps: list[str]) -> None:
    if text.strip():
        edit = sentence.edit(0, 0, text)
        gaps += [" " if text.startswith(" ") else "", *(edit.gaps or ())]
        tokens += edit.new


def _article(sentence: Sentence, entity: Entity, is_first_word: bool) -> str | None:
    """With its space. None for a common noun with a sentence's capital, which suits only another sentence's start."""
    is_name, token = sentence.is_name(entity), sentence.tokens[entity.start]
    if not is_name and sentence.capitals_mark_names and token[:1].isupper():
        return "" if is_first_word else None
    if sentence.word(entity.start) in ("the", "a", "an") or not token[:1].isalnum():
        return ""
    article = _article_of_name(sentence, entity) if is_name else _article_of_noun(sentence, entity)
    return article.capitalize() if is_first_word else article


def _article_of_name(sentence: Sentence, entity: Entity) -> str:
    """ "the British Army", but not "the Ohio" for "the Ohio senator"."""
    is_a_modifier = sentence.tag(entity.end) in MODIFIERS
    is_an_adjective = is_a_modifier and entity.end - entity.start == 1 and tag(sentence.tokens)[entity.start] == "JJ"
    if is_an_adjective or name_class(sentence.example.surface(entity)) in ADJECTIVES:
        return "the term "
    before = entity.start - 1 - (sentence.tag(entity.start - 1) == "JJ" and is_place_type(entity.type))
    return "the " if sentence.word(before) == "the" and not is_a_modifier else ""


def _article_of_noun(sentence: Sentence, entity: Entity) -> str:
    """A plural needs none, and nor does a noun such as "water" that had none."""
    start = sentence.phrase_start(entity)
    had_one = sentence.tag(start) in DETERMINERS or "POS" in sentence.tags[start : entity.start]
    return "the " if had_one and sentence.tag(entity.end - 1) != "NNS" else ""
