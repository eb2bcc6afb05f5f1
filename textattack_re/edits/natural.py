"""Substitutes from WordNet, a masked model and a list of paraphrases, if the judge's quick signals favour them."""

import functools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from textattack_re.core.example import Edit, Example, Sites
from textattack_re.edits.changes import in_stretch
from textattack_re.edits.naturalness import estimates
from textattack_re.edits.protection import editable_positions, entity_positions
from textattack_re.edits.synonyms import LETTERS, Candidate, Synonyms, inflect_all
from textattack_re.language import lexicon
from textattack_re.language.casing import is_capitalised_inside
from textattack_re.language.forms import Word, analyse
from textattack_re.language.masked import reading_around
from textattack_re.language.paraphrases import FUNCTION_WORD, paraphrases
from textattack_re.language.relatedness import profile
from textattack_re.language.tagging import tag
from textattack_re.language.vectors import encoder_vectors
from textattack_re.language.words import STOP_WORDS, is_plain, match_case

_LETTERS = LETTERS | {"F": FUNCTION_WORD}
_AUXILIARIES = ("be", "have", "do", "will", "more", "most")
_LEAST_SENSE_SHARE = 0.08
_LEAST_LIKENESS = 0.25  # of word vectors; the masked model also suggests whatever else could stand there
_UNLISTED = 6  # for each word, those that get as far as the quick signals
_LEAST_ESTIMATE = 0.4
_MOST_FOR_A_WORD = 10


@functools.lru_cache(1 << 13)
def _listed(word: Word) -> tuple[Candidate, ...]:
    names = paraphrases(word.word_class, word.lemma)
    if word.word_class == FUNCTION_WORD:
        return tuple(Candidate(name, name, "") for name in names)
    return tuple(
        option._replace(form=option.form + space + rest)
        for head, space, rest in (name.partition(" ") for name in names)
        for option in inflect_all([head], word.text, word.tag)
    )


@functools.lru_cache(1 << 13)
def _synonyms(word: Word) -> tuple[Candidate, ...]:
    senses = [
        sense for sense, share in profile(word.word_class, word.lemma).senses.items() if share >= _LEAST_SENSE_SHARE
    ]
    names = (name for sense in senses for name in lexicon.synset(word.word_class, sense).words)
    return inflect_all(names, word.text, word.tag)


def _unlisted(tokens: tuple[str, ...], position: int, word: Word) -> list[Candidate]:
    """The synonyms and the masked model's suggestions that fit best."""
    reading, first = reading_around(tokens, position)
    vectors = encoder_vectors()
    suggested = [each for each in reading.suggestions(position - first) if is_plain(each) and each not in STOP_WORDS]
    alike = vectors.unit(suggested) @ vectors.unit([word.text])[0] >= _LEAST_LIKENESS
    names = [analyse(each, word.tag) for each, is_alike in zip(suggested, alike, strict=True) if is_alike][:_UNLISTED]
    in_form = inflect_all((each.lemma for each in names if each.tag == word.tag), word.text, word.tag)
    found = [each for each in dict.fromkeys([*_synonyms(word), *in_form]) if each not in _listed(word)]
    if len(found) <= _UNLISTED:
        return found
    fits = reading.fit(position - first, [each.form for each in found]).round(3)
    return [found[row] for row in np.argsort(-fits, kind="stable")[:_UNLISTED]]


@dataclass(frozen=True)
class NaturalWords(Synonyms):
    """F among its word classes stands for the function words on the list of paraphrases."""

    is_slow = True

    word_classes: str = "NVJRF"
    forbidden_words: Collection[str] = _AUXILIARIES

    def links(self) -> None:  # type: ignore[override]
        return None

    def sites(self, example: Example) -> Sites:
        locked = entity_positions(example)
        sites = (self._site(example, position, word, locked) for position, word in self._words(example, locked))
        return [site for site in sites if site]

    def edits_at(self, example: Example, position: int) -> list[Edit]:
        locked = entity_positions(example)
        word = dict(self._words(example, locked)).get(position)
        return self._site(example, position, word, locked) if word else []

    def _words(self, example: Example, locked: Collection[int]) -> Iterator[tuple[int, Word]]:
        tags, classes = tag(example.tokens, self.tagger), set(map(_LETTERS.get, self.word_classes))
        for position in editable_positions(example, locked):
            word = analyse(example.tokens[position].lower(), tags[position])
            is_known = bool(word.tag) or word.word_class == FUNCTION_WORD
            is_name = "NNP" in tags[position] or is_capitalised_inside(example.tokens, position)
            if is_known and word.word_class in classes and not is_name and not self._is_kept(word):
                yield position, word

    def _is_kept(self, word: Word) -> bool:
        names = (word.text, word.lemma)
        return len(word.text) < 2 or any(name in self.forbidden_words or name in self.protected_words for name in names)

    def offered(self, example: Example, position: int, word: Word, locked: Collection[int]) -> Sequence[Edit]:
        """Before the judge has had a look."""
        if word.word_class == FUNCTION_WORD:
            edits = [
                Edit(position, position + 1, (match_case(each.form, example.tokens[position]),))
                for each in _listed(word)
            ]
        else:
            edits = self._edits(example, position, [*_listed(word), *_unlisted(example.tokens, position, word)], locked)
        return list(dict.fromkeys(edit._replace(new=(*edit.new[:-1], *edit.new[-1].split())) for edit in edits))

    def _site(self, example: Example, position: int, word: Word, locked: Collection[int]) -> list[Edit]:
        edits = self.offered(example, position, word, locked)
        found = estimates(example, [in_stretch(example.tokens, edit)[-1] for edit in edits])
        ranked = sorted(zip(edits, found, strict=True), key=lambda pair: -pair[1])
        return [edit for edit, estimate in ranked[:_MOST_FOR_A_WORD] if estimate >= _LEAST_ESTIMATE]
