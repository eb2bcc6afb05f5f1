"""Finds the words that join two entities, by patterns over tags. Where they could be misread, it finds none."""

from itertools import takewhile
from typing import Literal, NamedTuple

from textattack_re.language import lexicon
from textattack_re.language.name_lists import (
    MEN,
    PLACES,
    WOMEN,
    is_person_noun,
    is_person_type,
    is_place_type,
    name_class,
)
from textattack_re.language.sentence import DETERMINERS, FINITE, MODIFIERS, NOUNS, Sentence
from textattack_re.language.words import NEGATIONS

BE = frozenset("is are was were am be been being".split())
HAVE = frozenset(["has", "have", "had"])
_MODALS = frozenset(["will", "would", "could"])
_RELATIVES = frozenset(["that", "which", "who"])
_PREPOSITIONS = frozenset(
    """
    about across against along as at behind between by for from in inside into near of on onto over through to under
    upon via with within
    """.split()
)
_PARTICLES = frozenset("away back down off out together up".split())
_LINKING = BE | {"became", "becomes", "remains", "remained"}
_AFTER_AN_OBJECT = frozenset("with into onto in from to for on at".split())
_SUBORDINATORS = frozenset("that because although though while when whereas since after before as".split())
# Their complement stays true when they are denied, or they deny it already.
_UNSAFE_VERBS = frozenset(
    "know regret realize realise forget remember stop cease fail deny refuse say tell lack miss quit retire".split()
)
_UNSAFE_WORDS = NEGATIONS | {"if", "unless", "whether", "only", "few", "little", "?"}
_QUANTIFIERS = frozenset("all both each every many most several some such".split())
# "X is not the first dam on Y" leaves X on Y.
_RANKS = frozenset("first second third fourth fifth sixth last next previous current former retired main best".split())
_LONGEST = 12  # tokens between the verb and the second entity


class Link(NamedTuple):
    """Tokens `start` to `end` are a verb with its auxiliaries and adverbs, or are where "which is" would stand.

    `verb`: "X has caused Y". `participle`: "X caused by Y". `apposition`: "X, a town in Y". `place`: "X in Y" and
    "X, Y". `affiliation`: "Ann of Y".
    """

    form: Literal["verb", "participle", "apposition", "place", "affiliation"]
    start: int
    end: int
    is_of_a_person: bool = False
    is_main_clause: bool = False


def find_link(sentence: Sentence) -> Link | None:
    first, second = sentence.first, sentence.second
    if not _UNSAFE_WORDS.isdisjoint(sentence.words[sentence.start : sentence.end + 1]):
        return None
    if any(map(sentence.is_stop, range(first.end, second.start))) or sentence.splits_a_name(first.end):
        return None
    if not _QUANTIFIERS.isdisjoint(sentence.words[sentence.phrase_start(first) : second.start]):
        return None
    if sentence.word(second.end) == "&" or "PRP$" in sentence.tags[second.end : second.end + 3]:  # "Y, his first novel"
        return None
    link = _verb(sentence) or _apposition(sentence) or _preposition(sentence) or _verb_of_motion(sentence)
    if link and any(span.start < link.end and link.start < span.end for span in sentence.spans):
        return None
    return link


def after_first(sentence: Sentence) -> int:
    """The token after the first entity, its closing quote and anything in brackets."""
    position = sentence.first.end + (sentence.tag(sentence.first.end) == '"')
    between = sentence.words[position : sentence.second.start]
    return position + between.index(")") + 1 if between[:1] == ["("] and ")" in between else position


def is_person(sentence: Sentence) -> bool:
    """Whether the first entity is known to be one."""
    start, end, entity_type = sentence.first
    return is_person_type(entity_type) or (end - start == 2 and name_class(sentence.word(start)) in (MEN, WOMEN))


def _verb(sentence: Sentence) -> Link | None:
    start = after_first(sentence)
    has_comma = sentence.word(start) == ","
    start += has_comma
    is_relative = sentence.word(start) in _RELATIVES
    start += is_relative
    if has_comma and not is_relative and not sentence.tag(start).startswith("VB"):
        start = _after_apposition(sentence, start)
        has_comma = False
    end = _verb_group_end(sentence, start)
    if end is None or not _reaches_second(sentence, end, sentence.word(end - 1) in _LINKING):
        return None
    verbs = [i for i in range(start, end) if sentence.tag(i) != "RB"]
    if not _UNSAFE_VERBS.isdisjoint([sentence.word(verbs[-1]), *lexicon.bases(sentence.word(verbs[-1]), "v")]):
        return None
    is_a_name = sentence.is_name(sentence.first)  # "the Senate not led by Y" would be one of several
    if sentence.tag(verbs[0]) == "VBG":
        return None if has_comma or is_relative or is_a_name else Link("participle", start, end)
    if is_relative:
        return Link("verb", start, end)
    if len(verbs) == 1 and _is_participle(sentence, verbs[0]):
        return Link("participle", start, end) if has_comma or not is_a_name else None
    if has_comma or not _is_subject(sentence) or (len(verbs) == 1 and may_be_participle(sentence, verbs[0])):
        return None
    return Link("verb", start, end, is_main_clause=sentence.phrase_start(sentence.first) == sentence.start)


def _after_apposition(sentence: Sentence, start: int) -> int:
    """Past "a town near Ely," in "X, a town near Ely, is ..."."""
    for position in range(start, sentence.second.start):
        if sentence.tag(position) in FINITE:
            break
        if sentence.word(position) == "," and sentence.tag(position + 1) in FINITE:
            return position + 1
    return sentence.second.start


def _verb_group_end(sentence: Sentence, start: int) -> int | None:
    end = None
    for position in range(start, sentence.second.start):
        word, tag = sentence.word(position), sentence.tag(position)
        if tag == "RB" and word not in _PARTICLES:
            continue
        is_auxiliary = word in BE | HAVE | _MODALS
        if not is_auxiliary and not (tag.startswith("VB") and _verb_lemmas(word)):
            break
        end = position + 1
        if not is_auxiliary:
            break
    return end


def _verb_lemmas(word: str) -> list[str]:
    return lexicon.bases(word, "v") or ([word] if lexicon.lemma("v", word) else [])


def _is_participle(sentence: Sentence, position: int) -> bool:
    word = sentence.word(position)
    if word in BE | HAVE or not any(lexicon.inflected(lemma, "VBN") == word for lemma in _verb_lemmas(word)):
        return False
    if sentence.tag(position) not in ("VBN", "VBD") or sentence.word(position + 1) not in _PREPOSITIONS:
        return False
    is_also_past = any(lexicon.inflected(lemma, "VBD") == word for lemma in _verb_lemmas(word))
    if sentence.word(position + 1) == "by" or not is_also_past:
        return True
    return sentence.tag(position) == "VBN" and not _is_subject(sentence)


def may_be_participle(sentence: Sentence, position: int) -> bool:
    """As "placed" is in "the coins placed in the jar are old"."""
    if sentence.tag(position) not in ("VBN", "VBD") or sentence.word(position) in BE | HAVE:
        return False
    if sentence.word(position + 1) not in _PREPOSITIONS and not sentence.tag(position + 1).startswith("RB"):
        return False
    rest = sentence.tags[position + 1 : sentence.end]
    clause = takewhile(lambda tag: tag not in ("CC", "WDT", "WP", "WRB", "PRP"), rest)
    return sentence.word(position + 1) == "by" or not FINITE.isdisjoint(clause)


def _is_subject(sentence: Sentence) -> bool:
    before = sentence.phrase_start(sentence.first) - 1
    if sentence.word(before) == "that" and sentence.tag(before - 1) in NOUNS:  # "the offer that X made"
        return False
    if before < sentence.start or sentence.word(before) in _SUBORDINATORS | {"but", ";", ":", "said"}:
        return True
    # After "In 1990," but not in "Ann, Bo and Cy ...".
    return sentence.word(before) == "," and sentence.tag(sentence.start) in ("IN", "RB", "VBN", "VBG", "WRB", "TO")


def _phrase_end(sentence: Sentence, position: int) -> int:
    """The end of the noun phrase at `position`, at the second entity at the latest."""
    limit = sentence.second.start
    while position < limit and sentence.tag(position) in DETERMINERS - {"PRP$"}:
        position += 1
    while position < limit:
        tag = sentence.tag(position)
        is_adjective = tag in ("VBN", "VBG", "RB", "RBS") and sentence.tag(position - 1) in ("DT", "-", "RB", "RBS")
        if tag not in MODIFIERS | {"-", '"'} and not is_adjective:
            break
        position += 1
    return position


def _reaches_second(sentence: Sentence, position: int, is_linking: bool) -> bool:
    """Whether the second entity completes the verb before `position`, so that denying the verb denies it too."""
    second = sentence.second
    passed = range(position, second.start)
    if len(passed) > _LONGEST or any(sentence.word(i) in _RANKS or sentence.tag(i) == "JJS" for i in passed):
        return False
    while position < second.start and sentence.word(position) in _PARTICLES | _PREPOSITIONS:
        position += 1
    for _ in range(2 if is_linking else 1):
        position = _phrase_end(sentence, position)
        if is_linking and position < second.start and sentence.tag(position) in ("VBN", "VBG"):
            position += 1
        if position < second.start and sentence.word(position) in (_PREPOSITIONS if is_linking else _AFTER_AN_OBJECT):
            position += 1
    if _phrase_end(sentence, position) != second.start or sentence.splits_a_name(second.end):
        return False
    following = sentence.tag(second.end + (sentence.tag(second.end) == '"'))
    if following in MODIFIERS and is_linking:  # "is an ⟪American⟫ band"
        return sentence.word(second.start - 1) in ("a", "an")
    if following in MODIFIERS:  # "blocked ⟪EGFR⟫ activity"
        return not passed and following in ("NN", "NNS") and sentence.is_name(second)
    return following not in ("POS", "-")


def _ends_its_phrase(sentence: Sentence) -> bool:
    end = sentence.second.end
    return end == sentence.end or sentence.word(end) in (",", ";", ")")


def _apposition(sentence: Sentence) -> Link | None:
    comma = after_first(sentence)
    start, noun = comma + 1, _phrase_end(sentence, comma + 1) - 1
    if sentence.word(comma) != "," or noun < start or not _ends_its_phrase(sentence):
        return None
    if sentence.word(noun + 1) not in ("of", "in", "at", "for", "by", "on", "from") or sentence.tag(noun) != "NN":
        return None
    is_of_a_person = is_person_noun(sentence.word(noun)) or is_person(sentence)
    if sentence.word(start) not in ("a", "an", "the") and not is_of_a_person:
        return None
    if not sentence.is_name(sentence.first) or not _reaches_second(sentence, start, is_linking=True):
        return None
    return Link("apposition", start, start, is_of_a_person)


def _preposition(sentence: Sentence) -> Link | None:
    first, second = sentence.first, sentence.second
    between = sentence.words[first.end : second.start]
    if not sentence.is_name(first) or not sentence.is_name(second) or not _ends_its_phrase(sentence):
        return None
    if is_person(sentence):
        return Link("affiliation", first.end, first.end + 1, True) if between in (["of"], ["of", "the"]) else None
    if not is_place_type(second.type) and name_class(sentence.example.surface(second)) not in PLACES:
        return None
    if between in (["in"], ["in", "the"]) and first.type:
        return Link("place", first.end, first.end + 1)
    is_address = between == [","] and is_place_type(first.type) and sentence.word(first.start - 1) in _PREPOSITIONS
    return Link("place", first.end, first.end + 1) if is_address and sentence.example.head == first else None


def _verb_of_motion(sentence: Sentence) -> Link | None:
    """In "she poured X into Y" the verb comes before both."""
    if sentence.word(sentence.first.end) not in ("into", "onto"):
        return None
    end = sentence.phrase_start(sentence.first)
    start = end
    while start > sentence.start and (sentence.tag(start - 1).startswith("VB") or sentence.tag(start - 1) == "RB"):
        start -= 1
    if _verb_group_end(sentence, start) != end or sentence.tag(start - 1) not in NOUNS | {"PRP"}:
        return None
    is_finite = sentence.tag(start) in FINITE
    return Link("verb", start, end) if is_finite and _reaches_second(sentence, sentence.first.end, False) else None
