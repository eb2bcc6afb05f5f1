"""Works out what kind of name an entity has, and finds others of that kind."""

import functools
import random
import string

from textattack_re.core.example import Entity
from textattack_re.language import lexicon
from textattack_re.language.name_lists import (
    MEN,
    SURNAMES,
    WOMEN,
    is_person_type,
    name_class,
    names_in,
    similar_nouns,
)
from textattack_re.language.sentence import NOUNS, Sentence, is_common_noun
from textattack_re.language.words import STOP_WORDS, match_case

Name = tuple[str, ...]

_KNOWN = 1e-6  # a name as frequent as this may tell a reader what it names
_STARTS = "Al Bel Bran Cal Cor Dal Dor El Fal Gar Hal Kel Lan Mar Nor Or Pel Ral Sel Tar Tor Val Ver Wen".split()
_ENDS = "andor berin dessa dovan ecken emont igan istra mond ovia quist renna rith sted tano vane vik worth".split()
_NOT_A_SURNAME = frozenset("jr sr i ii iii iv v vi".split())


def other_names(sentence: Sentence, entity: Entity, rng: random.Random, count: int) -> list[Name]:
    """Up to `count`, in the letter case of the old one. None are found for a name of unknown kind."""
    tokens = sentence.tokens[entity.start : entity.end]
    if not sentence.is_name(entity):
        return _nouns(sentence, entity, rng, count)
    title = name_class(" ".join(tokens))
    if title and title != SURNAMES and (title in (MEN, WOMEN) or not is_person_type(entity.type)):
        names = [tuple(name.split()) for name in rng.sample(names_in(title), min(count, len(names_in(title))))]
        if not _stands_alone(sentence, entity):
            return []
        return [tuple(_cased(word, tokens[0]) for word in name) for name in names]
    make = _person if _is_personal(tokens, entity) else _invented
    return [make(tokens, rng) for _ in range(count)]


def _cased(new: str, old: str) -> str:
    return new.lower() if old.islower() else match_case(new, old)


def _stands_alone(sentence: Sentence, entity: Entity) -> bool:
    """Not as part of a longer name, as in "French Open" or "University of Paris"."""
    neighbours = (entity.end, entity.start - 1 - (sentence.word(entity.start - 1) == "of"))
    others = [i for i in neighbours if not any(span.start <= i < span.end for span in sentence.spans)]
    return not any(sentence.tag(i) == "NNP" and not sentence.opens(i) for i in others)


def _nouns(sentence: Sentence, entity: Entity, rng: random.Random, count: int) -> list[Name]:
    """Not in a compound, where "fire" and "blaze" are no longer alike."""
    if entity.end - entity.start > 1 or {sentence.tag(entity.start - 1), sentence.tag(entity.end)} & {*NOUNS, "-"}:
        return []
    word, token = sentence.word(entity.start), sentence.tokens[entity.start]
    if lexicon.is_phrase(sentence.word(entity.start - 1), word):
        return []
    nouns = similar_nouns(word)
    return [(match_case(noun, token),) for noun in rng.sample(nouns, min(count, len(nouns)))]


def _is_personal(tokens: Name, entity: Entity) -> bool:
    last = tokens[-1]
    if not last.replace("-", "").isalpha() or last.lower() in _NOT_A_SURNAME or len(last) < 2:
        return False
    if not STOP_WORDS.isdisjoint(token.lower() for token in tokens if len(token) > 1) or "," in tokens:
        return False
    if is_person_type(entity.type):
        return True
    return len(tokens) == 2 and name_class(tokens[0]) in (MEN, WOMEN) and not is_common_noun(last.lower())


def _person(tokens: Name, rng: random.Random) -> Name:
    """A first name changes only if its gender is known, so that "she" and "his" stay right."""
    new = list(tokens)
    for position, token in enumerate(tokens[:-1]):
        if (title := name_class(token)) in (MEN, WOMEN):
            new[position] = _cased(rng.choice(names_in(title)), token)
    new[-1] = _cased(rng.choice(names_in(SURNAMES)), tokens[-1])
    return tuple(new)


def _invented(tokens: Name, rng: random.Random) -> Name:
    """Only the words that tell a reader nothing: "Pedernales River" stays a river."""
    return tuple(_invented_word(token, rng) if _is_obscure(token.lower()) else token for token in tokens)


def _invented_word(old: str, rng: random.Random) -> str:
    if old.replace("-", "").isalpha() and (len(old) > 5 or not old.isupper()):
        return _cased(rng.choice(_STARTS) + rng.choice(_ENDS), old)
    # A code keeps its shape: "IL-6" may become "KD-4".
    alphabets = (string.digits[1:], "BCDFGHKLMNPRSTV", "bcdfghklmnprstv")
    tests = (str.isdigit, str.isupper, str.islower)
    choices = ([letters for letters, test in zip(alphabets, tests, strict=True) if test(each)] for each in old)
    return "".join(rng.choice(found[0]) if found else each for each, found in zip(old, choices, strict=True))


@functools.lru_cache(1 << 14)
def _is_obscure(word: str) -> bool:
    from wordfreq import word_frequency

    if len(word) < 3 or not word[0].isalpha() or not word.replace("-", "").isalnum() or name_class(word):
        return False
    if any(lexicon.lemma(kind, word) or lexicon.bases(word, kind) for kind in lexicon.CLASSES):
        return False
    return any(map(str.isdigit, word)) or word_frequency(word, "en") < _KNOWN
