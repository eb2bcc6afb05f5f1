"""The lemma and the form of a word or a phrase."""

import functools
from typing import NamedTuple

from textattack_re.language import lexicon
from textattack_re.language.lexicon import BASE_TAGS, CLASS_OF_TAG
from textattack_re.language.paraphrases import FUNCTION_WORD

_NO_FORM = ""


class Word(NamedTuple):
    text: str  # in lower case
    word_class: str
    lemma: str
    tag: str  # empty for a function word, or for a word that is no form of its lemma


@functools.lru_cache(1 << 15)
def analyse(text: str, word_tag: str) -> Word:
    """The tagger's word class, and the form that the spelling shows: "hid" is a past tense, whatever its tag."""
    word_tag = {"NNP": "NN", "NNPS": "NNS"}.get(word_tag, word_tag)
    if word_tag not in CLASS_OF_TAG:
        return Word(text, FUNCTION_WORD, text, _NO_FORM)
    word_class, (head, space, rest) = CLASS_OF_TAG[word_tag], text.partition(" ")
    tags = [word_tag, *(other for other, its_class in CLASS_OF_TAG.items() if its_class == word_class)]
    for candidate in tags:
        for name in lexicon.lemmas_of(head, candidate):
            if lexicon.inflected(name, candidate) == head:
                return Word(text, word_class, name + space + rest, candidate)
    return Word(text, word_class, text, word_tag if word_tag in BASE_TAGS[word_class] else _NO_FORM)


def analyse_like(text: str, other: Word) -> Word:
    """As a stand-in for another word."""
    if other.word_class == FUNCTION_WORD:
        return Word(text, FUNCTION_WORD, text, _NO_FORM)
    return analyse(text, other.tag or BASE_TAGS[other.word_class][0])


@functools.lru_cache(1 << 14)
def verb_forms(text: str) -> frozenset[str]:
    """The tags that a spelling allows: "put" has four, and "placed" two."""
    tags = (each for each, word_class in CLASS_OF_TAG.items() if word_class == "v")
    return frozenset(
        each for each in tags if any(lexicon.inflected(name, each) == text for name in lexicon.lemmas_of(text, each))
    )
