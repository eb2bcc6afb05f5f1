"""Adds words that have nothing to do with the relation: before, between and after the entities."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from textattack_re.core.edits import Edits, group
from textattack_re.core.example import Edit, Example, Sites
from textattack_re.language.links import after_first, is_person, may_be_participle
from textattack_re.language.sentence import FINITE, NOUNS, QUOTES, STOPS, Sentence, read

Placement = Callable[[Sentence, str], Edit | None]


def opening(sentence: Sentence, text: str) -> Edit | None:
    """ "As it happens, the ..." """
    return sentence.preceded_by(f"{text},") if _has_a_verb(sentence) else None


def between(sentence: Sentence, text: str) -> Edit | None:
    """Before the first finite verb between the entities: "X, we are told, bought Y"."""
    for place in range(sentence.first.end, sentence.second.start):
        follows_subject = sentence.tag(place - 1) in NOUNS or sentence.word(place - 1) in ("which", "who", ")")
        if sentence.tag(place) in FINITE and follows_subject and sentence.word(place).isalpha():
            is_unsafe = sentence.splits_a_name(place) or may_be_participle(sentence, place)
            return None if is_unsafe else sentence.edit(place, place, f", {text},")
    return None


def in_brackets(sentence: Sentence, text: str) -> Edit | None:
    """After the first entity, if its noun phrase ends there."""
    place = after_first(sentence)
    following = place + (sentence.tag(place) in ("VBN", "VBD", "VBG"))
    is_a_break = sentence.tag(following) in (",", "IN", "TO", "WDT", "WP", "DT") and sentence.word(place) != "of"
    has_room = place < sentence.second.start - (sentence.word(place) == ",") and sentence.word(place - 1) != ")"
    return (
        sentence.edit(place, place, f"({text})")
        if is_a_break and has_room and not sentence.splits_a_name(place)
        else None
    )


def age(sentence: Sentence, text: str) -> Edit | None:
    """After a person's name, where the text gives no date or age that it could contradict."""
    place = sentence.first.end
    if not is_person(sentence) or sentence.splits_a_name(place) or any(map(str.isdigit, sentence.example.text)):
        return None
    if sentence.tag(place) in FINITE and sentence.word(place).isalpha():
        return sentence.edit(place, place, f", {text},")
    return sentence.edit(place, place, f", {text}") if sentence.word(place) == "," else None


def closing(sentence: Sentence, text: str) -> Edit | None:
    """Before the full stop of the entities' sentence."""
    place = sentence.end
    if sentence.word(place) != "." or sentence.word(place + 1) in QUOTES or sentence.splits_a_name(place):
        return None
    is_clean = sentence.word(place - 1)[-1:].isalnum() or sentence.word(place - 1) == ")"
    return sentence.edit(place, place, f", {text}") if is_clean and _has_a_verb(sentence) else None


def sentence_before(sentence: Sentence, text: str) -> Edit | None:
    starts_well = sentence.is_lower_case or not sentence.tokens[0][:1].islower()
    return sentence.edit(0, 0, text) if starts_well else None


def sentence_after(sentence: Sentence, text: str) -> Edit | None:
    last = next((word for word in reversed(sentence.words) if word.strip() and word not in QUOTES), "")
    return sentence.edit(len(sentence.words), len(sentence.words), text) if last[-1:] in STOPS else None


def _has_a_verb(sentence: Sentence) -> bool:
    """Headings and datelines have none."""
    verbs = (sentence.tokens[i] for i in range(sentence.start, sentence.end) if sentence.tag(i) in FINITE)
    return sentence.word(sentence.end)[-1:] in STOPS and any(map(str.islower, verbs))


@dataclass(frozen=True)
class Asides(Edits):
    """Every wording, at the place that it is meant for."""

    wordings: Mapping[Placement, Sequence[str]]

    def sites(self, example: Example) -> Sites:
        sentence = read(example)
        if not sentence:
            return []
        edits = (place(sentence, text) for place, texts in self.wordings.items() for text in texts)
        return group(filter(None, edits))
