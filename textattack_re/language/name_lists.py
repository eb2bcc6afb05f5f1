"""Classes of names and of nouns whose members can stand in for each other."""

import functools
from itertools import takewhile
from pathlib import Path

from textattack_re.language import lexicon

MEN, WOMEN, SURNAMES = "men", "women", "surnames"
PLACES = frozenset(["cities", "US cities", "US states", "countries"])
ADJECTIVES = frozenset(["nationalities", "nationalities and languages", "churches"])
_PERSON_SYNSET = 7846
_PERSON_TYPES = frozenset(["per", "person", "peop", "people"])
_PLACE_TYPES = frozenset(["loc", "location", "gpe", "city", "country", "state_or_province", "place"])


@functools.cache
def _read(file: str) -> dict[str, list[str]]:
    """A class is its title, a colon and its members, and may go on over indented lines."""
    text = Path(__file__).with_name(file).read_text(encoding="utf-8").replace("\n ", " ")
    rows = (line.split(":") for line in text.splitlines())
    return {title: [member.replace("_", " ") for member in members.split()] for title, members in rows}


@functools.cache
def _titles(file: str) -> dict[str, str]:
    return {member.lower(): title for title, members in _read(file).items() for member in members if member != "<"}


def names_in(title: str) -> list[str]:
    return _read("names.txt")[title]


def name_class(name: str) -> str | None:
    return _titles("names.txt").get(name.lower())


def similar_nouns(word: str) -> list[str]:
    """Other nouns of a lower-case noun's class, in the same number. Those after "<" are too narrow to be offered."""
    classes, titles = _read("nouns.txt"), _titles("nouns.txt")
    if word in titles:
        return [other for other in takewhile(lambda member: member != "<", classes[titles[word]]) if other != word]
    singular = next((base for base in lexicon.bases(word, "n") if base in titles), None)
    plurals = (lexicon.inflected(other, "NNS") for other in similar_nouns(singular)) if singular else ()
    return list(filter(None, plurals))


def is_person_type(entity_type: str | None) -> bool:
    return (entity_type or "").lower() in _PERSON_TYPES


def is_name_type(entity_type: str | None) -> bool:
    return (entity_type or "").lower() in {*_PERSON_TYPES, *_PLACE_TYPES, "org", "organization", "organisation"}


def is_place_type(entity_type: str | None) -> bool:
    return (entity_type or "").lower() in _PLACE_TYPES


@functools.lru_cache(1 << 12)
def is_person_noun(word: str) -> bool:
    """Whether a noun's commonest sense is a kind of person."""
    lemma = word if lexicon.lemma("n", word) else next(iter(lexicon.bases(word, "n")), word)
    senses = [offset for offset, _ in lexicon.senses("n", lemma)[:1]]
    while senses and _PERSON_SYNSET not in senses:
        senses = [broader for offset in senses for broader in lexicon.synset("n", offset).broader]
    return bool(senses)
