"""WordNet's senses and each lemma's inflections, from a database that is built once."""

import functools
import json
import sqlite3
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from textattack_re.core.errors import InputError, log
from textattack_re.core.files import cached

CLASSES = "nvar"
BASE_TAGS = {"n": ("NN",), "v": ("VB", "VBP"), "a": ("JJ",), "r": ("RB",)}
# Proper nouns have no class, so they are never eligible.
CLASS_OF_TAG = {
    tag: word_class
    for word_class, tags in zip(CLASSES, ("NN NNS", "VB VBP VBD VBN VBG VBZ", "JJ JJR JJS", "RB RBR RBS"), strict=True)
    for tag in tags.split()
}


class Synset(NamedTuple):
    words: list[str]  # one-word lemmas only
    narrower: list[int]  # hyponyms, or for an adjective the senses that it is "similar to"
    broader: list[int]  # hypernyms, "see also" and verb groups
    gloss: str
    frames: dict[str, list[int]]  # for each verb, the numbers of WordNet's sentence frames


class Lemma(NamedTuple):
    senses: list[tuple[int, int]]  # synset and its count in SemCor, commonest first
    forms: dict[str, str]
    article: str


@functools.cache
def _database() -> sqlite3.Connection:
    def build(folder: Path) -> None:
        log.info("building the lexicon from WordNet (once, about a minute)")
        command = [sys.executable, "-m", "textattack_re.language.build_lexicon", str(folder / "lexicon.db")]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            raise InputError(f"the lexicon could not be built: {result.stderr.strip()[-500:]}")

    path = cached("lexicon-2", build) / "lexicon.db"
    return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)


@functools.lru_cache(1 << 12)
def _entry(key: str) -> Any:
    row = _database().execute("select value from entries where key = ?", (key,)).fetchone() if key.isascii() else None
    return json.loads(row[0]) if row else None


@functools.lru_cache(1 << 16)
def synset(word_class: str, offset: int) -> Synset:
    return Synset(*_entry(f"synset {word_class} {offset}"))


@functools.lru_cache(1 << 16)
def lemma(word_class: str, name: str) -> Lemma | None:
    entry = _entry(f"lemma {word_class} {name}")
    return Lemma(*entry) if entry else None


def senses(word_class: str, name: str) -> list[tuple[int, int]]:
    entry = lemma(word_class, name)
    return entry.senses if entry else []


@functools.lru_cache(1 << 16)
def opposites(word_class: str, offset: int) -> list[int]:
    """The senses that WordNet lists as this one's antonyms."""
    return _entry(f"opposites {word_class} {offset}") or []


def bases(word: str, word_class: str) -> list[str]:
    """The other lemmas that a word can be a form of."""
    return _entry(f"bases {word_class} {word}") or []


@functools.lru_cache(1 << 14)
def lemmas_of(word: str, tag: str) -> list[str]:
    """The lemmas that a lower-case word can have under its tag: "found" is "find" as VBD, and "found" as VB."""
    word_class = CLASS_OF_TAG[tag]
    own = [word] if lemma(word_class, word) else []
    others = bases(word, word_class)
    if tag in BASE_TAGS[word_class]:
        return own or others
    fitting = [base for base in others if inflected(base, tag) == word]
    unchanged = own if own and inflected(word, tag) == word else []
    return fitting + unchanged or others or own


def inflected(name: str, tag: str) -> str | None:
    word_class = CLASS_OF_TAG[tag]
    entry = lemma(word_class, name)
    return entry and (name if tag in BASE_TAGS[word_class] else entry.forms.get(tag))


def is_phrase(*words: str) -> bool:
    """Whether WordNet lists these words as one expression, such as "take part" or "prime minister"."""
    return bool(_entry("phrase " + "_".join(words)))


@functools.cache
def blocked() -> frozenset[str]:
    """Obscenities and slurs, in all their forms."""
    return frozenset(_entry("blocked"))


@functools.lru_cache(1 << 12)
def plain_synonyms(word: str, per_sense: int | None = None) -> list[str]:
    """Uninflected synonyms in every word class, at most `per_sense` for each sense."""
    found = []
    for word_class, tags in BASE_TAGS.items():
        for name in dict.fromkeys([*lemmas_of(word, tags[0]), *bases(word, word_class)]):
            for offset, _ in senses(word_class, name):
                found += [other for other in synset(word_class, offset).words if other != word][:per_sense]
    return found


def entries(prefix: str) -> list[tuple[str, Any]]:
    """All entries of one kind, such as "lemma n ", by the rest of their keys."""
    rows = _database().execute("select key, value from entries where key > ? and key < ?", (prefix, prefix + "~"))
    return [(key.removeprefix(prefix), json.loads(value)) for key, value in rows]
