"""Works out what kind of name an entity has, and finds others of that kind."""

import functools
import random
import re

from textattack_re.core.example import Entity
from textattack_re.language import lexicon
from textattack_re.language.name_lists import (
    ADJECTIVES,
    MEN,
    PLACES,
    SURNAMES,
    WOMEN,
    is_name_type,
    is_person_noun,
    is_person_type,
    is_place_type,
    name_class,
    names_in,
    similar_nouns,
)
from textattack_re.language.sentence import NOUNS, QUOTES, Sentence, is_common_noun, is_listed
from textattack_re.language.words import STOP_WORDS, match_case

Name = tuple[str, ...]

_KNOWN = 1e-6  # a word as frequent as this may tell a reader what a name stands for
_LONGEST_ACRONYM = 5  # the text may spell one out
_STARTS = "Al Bel Bran Cal Cor Dal Dor El Fal Gar Hal Kel Lan Mar Nor Or Pel Ral Sel Tar Tor Val Ver Wen".split()
_ENDS = "andor berin dessa dovan ecken emont igan istra mond ovia quist renna rith sted tano vane vik worth".split()
_NOT_A_SURNAME = frozenset("jr sr i ii iii iv v vi vii viii".split())
_ROYAL = frozenset("emperor empress king pope prince princess queen saint st st. sultan tsar".split())
_KINDS_AFTER = frozenset(
    """
    airlines airport bank bridge co co. college company corp corp. corporation county creek district group hospital inc
    inc. institute island labs ltd ltd. motors museum press province records river software stadium studios university
    """.split()
)
_KINDS_BEFORE = frozenset(["lake", "mount", "fort"])


def other_names(sentence: Sentence, entity: Entity, rng: random.Random, count: int) -> list[Name]:
    """Up to `count`, in the letter case of the old one. None are found for a name of unknown kind."""
    tokens = sentence.tokens[entity.start : entity.end]
    if not sentence.is_name(entity):
        return _nouns(sentence, entity, rng, count)
    title = name_class(" ".join(tokens))
    is_mistaken = is_place_type(entity.type) if title in (MEN, WOMEN) else is_person_type(entity.type)
    if title and title != SURNAMES and not is_mistaken:
        return _listed(sentence, entity, title, rng, count)
    if _is_personal(sentence, entity):
        return [_person(tokens, rng) for _ in range(count)]
    free = _uninformative(sentence, entity)
    return [
        tuple(_invented(token, rng) if i in free else token for i, token in enumerate(tokens))
        for _ in range(count if free else 0)
    ]


def _cased(new: str, old: str) -> str:
    return new.lower() if old.islower() else match_case(new, old)


def _listed(sentence: Sentence, entity: Entity, title: str, rng: random.Random, count: int) -> list[Name]:
    """Not as part of a longer name, as in "French Open"."""
    neighbours = (entity.end, entity.start - 1 - (sentence.word(entity.start - 1) == "of"))
    others = [i for i in neighbours if not any(span.start <= i < span.end for span in sentence.spans)]
    if any(sentence.tag(i) == "NNP" and not sentence.opens(i) for i in others):
        return []
    if title not in (MEN, WOMEN) and _is_tied_to_its_place(sentence, entity):
        return []
    names, old = names_in(title), sentence.tokens[entity.start]
    return [tuple(_cased(word, old) for word in name.split()) for name in rng.sample(names, min(count, len(names)))]


def _is_tied_to_its_place(sentence: Sentence, entity: Entity) -> bool:
    """Whether other words say where we are, so that "Haifa in northern Peru" would contradict itself."""
    other = sentence.second if entity == sentence.first else sentence.first
    if is_place_type(other.type) and is_listed(sentence.word(other.start).rstrip(".")):
        return True
    last = sentence.word(entity.end - 1)
    rest = {word.rstrip(".") for word in sentence.words} - set(sentence.words[entity.start : entity.end])
    return any(name_class(word) in PLACES | ADJECTIVES or (len(last) > 3 and word[:4] == last[:4]) for word in rest)


def _nouns(sentence: Sentence, entity: Entity, rng: random.Random, count: int) -> list[Name]:
    """Not in a compound, where "fire" and "blaze" are no longer alike."""
    before, word, token = sentence.word(entity.start - 1), sentence.word(entity.start), sentence.tokens[entity.start]
    if entity.end - entity.start > 1 or {sentence.tag(entity.start - 1), sentence.tag(entity.end)} & {*NOUNS, "-"}:
        return []
    if lexicon.is_phrase(before, word) or lexicon.is_phrase(word, sentence.word(entity.end)):
        return []
    nouns = similar_nouns(word)
    return [(match_case(noun, token),) for noun in rng.sample(nouns, min(count, len(nouns)))]


def _is_personal(sentence: Sentence, entity: Entity) -> bool:
    """Whether the name is a person's, and ends in a surname."""
    words = sentence.words[entity.start : entity.end]
    last = words[-1]
    if not last.replace("-", "").isalpha() or len(last) < 2 or {last, sentence.word(entity.end)} & _NOT_A_SURNAME:
        return False
    if {sentence.word(entity.start - 1), *words} & _ROYAL or {word for word in words if len(word) > 1} & STOP_WORDS:
        return False
    has_first_name = name_class(words[0]) in (MEN, WOMEN)
    is_a_thing = is_common_noun(last) and not is_person_noun(last)  # "Crilly Hill", whatever its type says
    if is_person_type(entity.type) and (has_first_name or not is_a_thing or len(words) == 1):
        is_short = sum(word.isalpha() and len(word) > 1 for word in words) <= 3
        return is_short and "," not in words and last not in _KINDS_AFTER and words[0] not in _KINDS_BEFORE
    return len(words) == 2 and has_first_name and not is_a_thing


def _person(tokens: Name, rng: random.Random) -> Name:
    """A first name changes only if its gender is known, so that "she" and "his" stay right."""
    new = list(tokens)
    for position, token in enumerate(tokens[:-1]):
        if (title := name_class(token)) in (MEN, WOMEN):
            new[position] = _cased(rng.choice(names_in(title)), token)
    new[-1] = _cased(rng.choice(names_in(SURNAMES)), tokens[-1])
    return tuple(new)


def _uninformative(sentence: Sentence, entity: Entity) -> list[int]:
    """The words of a name that do not say what it names: "Pedernales River" must stay a river."""
    tokens, words = sentence.tokens[entity.start : entity.end], sentence.words[entity.start : entity.end]
    if not QUOTES.isdisjoint(words):
        return []
    if len(words) == 2 and words[0].isalpha() and words[0] not in STOP_WORDS:
        if words[1] in _KINDS_AFTER and not lexicon.lemma("a", words[0]):
            return [0]
        if words[0] in _KINDS_BEFORE:
            return [1]
    # Without capitals, only the type tells a name from a term such as "aniridia".
    is_typed_as_a_name = sentence.is_lower_case and is_name_type(entity.type)
    return [
        position
        for position, token in enumerate(tokens)
        if (token[:1].isupper() or is_typed_as_a_name) and _is_obscure(token, is_alone=len(tokens) == 1)
    ]


@functools.lru_cache(1 << 14)
def _is_obscure(token: str, is_alone: bool) -> bool:
    from wordfreq import word_frequency

    word = token.lower()
    if len(word) < 3 or not word[0].isalpha() or not word.replace("-", "").isalnum() or name_class(word):
        return False
    if any(map(str.isdigit, word)):
        return token.isupper() or token.rstrip("0123456789").isalpha()
    if (token.isupper() and len(word) <= _LONGEST_ACRONYM) or word in STOP_WORDS or is_listed(word):
        return False
    return (is_alone and len(word) > 4) or word_frequency(word, "en") < _KNOWN


def _invented(old: str, rng: random.Random) -> str:
    if old.isupper() and any(map(str.isdigit, old)):  # a code keeps its shape: "IL-6" may become "KD-4"
        digits_changed = re.sub("[0-9]", lambda _: rng.choice("123456789"), old)
        return re.sub("[A-Z]", lambda _: rng.choice("BCDFGHKLMNPRSTV"), digits_changed)
    return _cased(rng.choice(_STARTS) + rng.choice(_ENDS), old)
