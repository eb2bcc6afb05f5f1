"""The edits of Jiang et al.: inflected WordNet synonyms and hyponyms."""

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textattack_re.core.edits import Edits, Links
from textattack_re.core.example import Edit, Example, Sites
from textattack_re.edits.protection import editable_positions, entity_positions
from textattack_re.language import lexicon
from textattack_re.language.abbreviations import abbreviations, article_of
from textattack_re.language.casing import hides_names
from textattack_re.language.lexicon import CLASS_OF_TAG
from textattack_re.language.relatives import relatives, usable_forms
from textattack_re.language.tagging import check_tagger, tag
from textattack_re.language.words import FORBIDDEN, match_case

LETTERS = dict(zip("NVJR", "nvar", strict=True))  # the paper's letters, and WordNet's
_MAX_DEEP = 64
_OPENERS = frozenset(["", '"', "'", "“", "‘", "``", "(", "["])


class Candidate(NamedTuple):
    form: str
    lemma: str
    article: str


def inflect_all(names: Iterable[str], word: str, word_tag: str) -> tuple[Candidate, ...]:
    """Lemmas as they would stand in for `word`, without repeats, obscenities or forms of the word itself."""
    own, forms = lexicon.lemmas_of(word, word_tag), usable_forms(word_tag)
    found: dict[str, Candidate] = {}
    for name in dict.fromkeys(names):
        if name in forms and name not in own:
            form, article = forms[name].split()
            if form != word and form not in found:
                found[form] = Candidate(form, name, article)
    return tuple(found.values())


@functools.lru_cache(1 << 13)
def candidates(word: str, word_tag: str, deep: bool = False) -> tuple[Candidate, ...]:
    """For a lower-case word: the synonyms of each sense in WordNet's order, and then the hyponyms.

    `deep` appends some from the next level down, which for an adjective means those of all its senses.
    """
    word_class = CLASS_OF_TAG[word_tag]
    offsets = [offset for name in lexicon.lemmas_of(word, word_tag) for offset, _ in lexicon.senses(word_class, name)]
    senses = [relatives(word_class, offset) for offset in offsets]
    with_hyponyms = senses[:1] if word_class == "a" else senses
    names = [name for sense in senses for name in sense.synonyms]
    names += [name for sense in with_hyponyms for name in sense.hyponyms]
    if deep:
        further = [name for sense in senses for name in sense.first_hyponyms]
        further += [name for sense in with_hyponyms for name in sense.further]
        listed = set(names)
        further = [name for name in dict.fromkeys(further) if name not in listed]
        names += further[:: len(further) // _MAX_DEEP + 1]
    return inflect_all(names, word, word_tag)


@dataclass(frozen=True)
class Synonyms(Edits):
    options = ("word_classes", "forbidden_words", "protected_words", "tagger")

    word_classes: str = "NVJR"
    forbidden_words: Collection[str] = FORBIDDEN
    protected_words: Collection[str] = ()
    tagger: str = "packaged"
    deep: bool = False

    def __post_init__(self) -> None:
        check_tagger(self.tagger)

    def links(self) -> Links:
        return Links(self._replacements, is_wide=True)

    def _replacements(self, word: str, word_tag: str) -> list[str]:
        return [option.form for option in self.possible(word, word_tag)] if self.allows(word, word_tag) else []

    def allows(self, word: str, word_tag: str) -> bool:
        # A single letter is a unit or a symbol, as in "m/s".
        if len(word) < 2 or CLASS_OF_TAG.get(word_tag) not in map(LETTERS.get, self.word_classes):
            return False
        return not any(
            name in self.forbidden_words or name in self.protected_words
            for name in (word, *lexicon.lemmas_of(word, word_tag))
        )

    def eligible(self, example: Example, locked: Collection[int]) -> Iterator[tuple[int, str, str]]:
        """Position, lower-case word and tag of each word that may be replaced."""
        tags = tag(example.tokens, self.tagger)
        for position in editable_positions(example, locked):
            if self.allows(word := example.tokens[position].lower(), tags[position]):
                yield position, word, tags[position]

    def possible(self, word: str, word_tag: str) -> Sequence[Candidate]:
        """All that can replace a word, in any context."""
        return candidates(word, word_tag, self.deep)

    def fitting(self, example: Example, position: int, word_tag: str) -> Sequence[Candidate]:
        return self.possible(example.tokens[position].lower(), word_tag)

    def sites(self, example: Example) -> Sites:
        locked = entity_positions(example)
        sites = (
            self._edits(example, position, self.fitting(example, position, word_tag), locked)
            for position, _, word_tag in self.eligible(example, locked)
        )
        return [site for site in sites if site]

    def edits_at(self, example: Example, position: int) -> list[Edit]:
        locked = entity_positions(example)
        word_tag = next((word_tag for each, _, word_tag in self.eligible(example, locked) if each == position), None)
        return self._edits(example, position, self.fitting(example, position, word_tag), locked) if word_tag else []

    def _edits(
        self, example: Example, position: int, options: Sequence[Candidate], locked: Collection[int]
    ) -> list[Edit]:
        word, start = example.tokens[position], _article_before(example, position)
        spelled, end = _spelled(tuple(options), word), position + 1
        if start is None:
            return [Edit(position, end, new) for new, _ in spelled]
        old, between = example.tokens[start], example.tokens[start + 1 : position]
        edits = []
        for new, article in spelled:
            if article == old.lower():
                edits.append(Edit(position, end, new))
            elif start not in locked and old.lower() not in self.protected_words:
                cased = match_case(article, word if word.isupper() and old.isupper() else old)
                edits.append(Edit(start, end, (cased, *between, *new)))
        return edits


@functools.lru_cache(1 << 12)
def _spelled(options: tuple[Candidate, ...], word: str) -> list[tuple[tuple[str], str]]:
    """Each candidate in the case of the word that it replaces, with its article."""
    found, short, is_lower = [], abbreviations(), word.islower()
    for form, lemma, article in options:
        if lemma in short and form.startswith(lemma):
            form, article = short[lemma] + form.removeprefix(lemma), article_of(short[lemma])
        found.append(((form if is_lower else match_case(form, word),), article))
    return found


def _article_before(example: Example, position: int) -> int | None:
    tokens, start = example.tokens, position - 1
    while start >= 0 and tokens[start].strip() in _OPENERS:
        start -= 1
    if start < 0 or tokens[start].lower() not in ("a", "an") or start < (example.pair_start or 0) <= position:
        return None
    # After a word, a capital A is a name, as in "vitamin A deficiency".
    is_name = tokens[start] == "A" and start > 0 and tokens[start - 1][-1:].isalnum() and not tokens[position].isupper()
    return None if is_name and start != example.pair_start and not hides_names(tokens) else start
