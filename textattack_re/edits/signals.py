"""What speaks for and against a change. The quick signals share one reading of the sentence; the slow ones do not."""

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from wordfreq import zipf_frequency

from textattack_re.core.example import Edit, Example
from textattack_re.edits.changes import Change
from textattack_re.edits.plausibility import gloss_match, topic_around
from textattack_re.language.casing import hides_names, is_capitalised_inside
from textattack_re.language.fluency import Branch, passage_around
from textattack_re.language.forms import Word, analyse, analyse_like
from textattack_re.language.masked import reading_around
from textattack_re.language.paraphrases import FUNCTION_WORD, paraphrases
from textattack_re.language.phrases import is_fixed
from textattack_re.language.relatedness import TIES, profile, ties
from textattack_re.language.tagging import tag
from textattack_re.language.vectors import encoder_vectors
from textattack_re.language.words import STOP_WORDS

OF_WORDS = (
    *TIES,
    *("listed", "listed both ways", "listed function word", "untied", "word vectors", "same stem"),
    *("frequency", "far from middling frequency", "old frequency"),
    *("senses", "old senses", "other form", "same lemma", "words added", "words removed"),
)
OF_PLACE = ("noun", "verb", "adjective", "function word", "name", "fixed phrase", "governs", "compound", "carries")
IN_CONTEXT = ("sense in context", "fit", "fit against best", "fit against old")
QUICK = (*OF_WORDS, *OF_PLACE, *IN_CONTEXT)
SLOW = (
    *("likeness", "recalls old", "expected", "expected against old"),
    *("probability", "probability against old", "next word", "next word, if lower", "later words"),
)

MAX_WORDS = 8  # of a change; a longer one is a rewriting, and these signals say nothing about it
_STEM = 5  # letters that "activation" and "activating" share at least
_FOLLOWING = 3  # words after a change whose probability counts
_FLOOR = -15.0  # of a log-probability or a difference of them; one signal must not outweigh all others


@functools.lru_cache(1 << 16)
def _of_words(old: Word, new: str) -> tuple[Word, tuple[float, ...]]:
    other = analyse_like(new, old)
    profiles = [profile(word.word_class, word.lemma) for word in (old, other)]
    is_listed = other.lemma in paraphrases(old.word_class, old.lemma)
    vectors, frequency = encoder_vectors().unit([old.lemma, other.lemma]), zipf_frequency(new, "en")
    growth = new.count(" ") - old.text.count(" ")
    tied, stem = ties(*profiles), min(_STEM, len(old.text), len(new))
    return other, (
        *tied,
        is_listed,
        is_listed and old.lemma in paraphrases(old.word_class, other.lemma),
        is_listed and old.word_class == FUNCTION_WORD,
        not is_listed and not tied[TIES.index("synonym")],
        vectors[0] @ vectors[1],
        not is_listed and old.text[:stem] == new[:stem],
        frequency,
        (frequency - 4.5) ** 2,
        zipf_frequency(old.text, "en"),
        *(math.log1p(len(each.senses)) for each in reversed(profiles)),
        other.tag != old.tag,
        other.lemma == old.lemma,
        max(growth, 0),
        max(-growth, 0),
    )


def _carries(example: Example, start: int, word_class: str) -> float:
    """How likely the word is to state the relation: it is a verb, or one of few words, between the entities."""
    if not example.entities:
        return 0.0
    first, second = sorted(example.entities, key=lambda entity: entity.start)
    if not first.end <= start < second.start or word_class in "ar":
        return 0.0
    between = (token.lower() for token in example.tokens[first.end : second.start])
    return (0.5 if word_class == "n" else 1) / max(
        1, sum(word.isalpha() and word not in STOP_WORDS for word in between)
    )


@functools.lru_cache(1 << 10)
def _of_place(example: Example, start: int, end: int, word: Word) -> tuple[float, ...]:
    tokens, tags = example.tokens, tag(example.tokens)
    before, after = tags[start - 1] if start else "", tags[end] if end < len(tags) else ""
    return (
        *(word.word_class == each for each in ("n", "v", "a", FUNCTION_WORD)),
        tags[start].startswith("NNP") or is_capitalised_inside(tokens, start),
        bool(word.tag) and is_fixed(tokens, start, word.tag),
        word.word_class != FUNCTION_WORD and after in ("IN", "TO", "RP"),
        word.word_class == "n" and "NN" in (before[:2], after[:2]),
        _carries(example, start, word.word_class),
    )


@functools.lru_cache(1 << 10)
def _senses_here(tokens: tuple[str, ...], position: int, word: Word) -> dict[int, float]:
    usual = profile(word.word_class, word.lemma).senses
    if len(usual) < 2:
        return dict(usual)
    odds = gloss_match(word.word_class, usual, topic_around(tokens, position)) * list(usual.values())
    return dict(zip(usual, (odds / odds.sum()).tolist(), strict=True))


def quick_signals(example: Example, changes: Sequence[Change]) -> np.ndarray:
    """Shape (changes, QUICK)."""
    tokens, rows = example.tokens, []
    for (start, end), group in groupby(changes, lambda change: change[:2]):
        old = analyse(" ".join(tokens[start:end]).lower(), tag(tokens)[start])
        texts = [" ".join(change.new).lower() for change in group]
        place, senses = _of_place(example, start, end, old), _senses_here(tokens, start, old)
        reading, first = reading_around(tokens, start)
        own, *fits = reading.fit(start - first, [old.text, *texts]).tolist()
        best = max(reading.suggestions(start - first).values())
        for text, fit in zip(texts, fits, strict=True):
            new, of_words = _of_words(old, text)
            shared = sum(senses.get(sense, 0) for sense in profile(new.word_class, new.lemma).senses)
            rows.append((*of_words, *place, shared**0.5, fit, max(fit - best, _FLOOR), fit - own))
    return np.array(rows, float).reshape(len(rows), len(QUICK))


def slow_signals(example: Example, changes: Sequence[Change]) -> np.ndarray:
    """Shape (changes, SLOW)."""
    tokens, by_reading = example.tokens, defaultdict(list)
    for change in changes:
        by_reading[reading_around(tokens, change.start)].append(change)
    tried = {}
    for (reading, first), group in by_reading.items():
        trials = reading.try_out([(each.start - first, each.end - first, " ".join(each.new)) for each in group])
        for change, (likeness, recalls_old, expected, old_expected) in zip(group, trials, strict=True):
            tried[change] = (likeness, recalls_old, expected, max(expected - old_expected, _FLOOR))
    fluency = _fluency(tokens, list(dict.fromkeys(change.stretch for change in changes)))
    rows = [
        (*tried[change], *(max(value / change.neighbours, _FLOOR) for value in fluency[change.stretch]))
        for change in changes
    ]
    return np.array(rows, float).reshape(len(rows), len(SLOW))


def _lower(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word.lower() for word in words)


def _fluency(tokens: tuple[str, ...], stretches: Sequence[Edit]) -> dict[Edit, tuple[float, ...]]:
    by_passage = defaultdict(list)
    found: dict[Edit, tuple[float, ...]] = {}
    in_case = _lower if hides_names(tokens) else tuple  # the model has read little in capitals
    tokens = in_case(tokens)
    for stretch in stretches:
        by_passage[passage_around(tokens, stretch.start)].append(stretch)
    for (passage, first), group in by_passage.items():
        branches = [
            Branch(start - first, words + tokens[end : end + _FOLLOWING])
            for start, end, new, _ in group
            for words in (tokens[start:end], in_case(new))
        ]
        read = passage.log_probabilities(branches)
        for stretch, old, new in zip(group, read[::2], read[1::2], strict=True):
            own, size = new[: len(stretch.new)].sum(), stretch.end - stretch.start
            following = new[len(stretch.new) :] - old[size:]
            next_word = following[:1].sum()
            found[stretch] = (own, own - old[:size].sum(), next_word, min(next_word, 0), following[1:].sum())
    return found
