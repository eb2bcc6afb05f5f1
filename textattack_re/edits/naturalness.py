"""How likely an edited text is to be fluent and to keep its meaning: the product of its changes' chances."""

import functools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from textattack_re.core.example import Edit, Example
from textattack_re.edits.changes import Change, changes
from textattack_re.edits.signals import MAX_WORDS, QUICK, SLOW, quick_signals, slow_signals
from textattack_re.language.antonyms import are_opposed
from textattack_re.language.forms import verb_forms
from textattack_re.language.tagging import tag
from textattack_re.language.words import NEGATIONS, NUMBERS

WEIGHTS = Path(__file__).with_name("naturalness.json")  # written by benchmarks/judge.py
NATURAL = 0.7  # what re-natural asks of a sentence
VETOED = 0.01
_BATCH = 64  # changes in one pass of the networks


def terms(signals: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """A column for each name: a signal, or the product of two, as in "listed * likeness"."""
    first, second = _factors(tuple(names))
    padded = np.column_stack([signals, np.ones(len(signals))])
    return padded[:, first] * padded[:, second]


@functools.cache
def _factors(names: tuple[str, ...]) -> np.ndarray:
    return np.array([[*map((QUICK + SLOW).index, name.split(" * ")), -1][:2] for name in names]).T


@functools.cache
def _stage(name: str) -> tuple[tuple[str, ...], np.ndarray, float]:
    weights = json.loads(WEIGHTS.read_text())[name]
    bias = weights.pop("bias")
    return tuple(weights), np.array(list(weights.values())), bias


def _probabilities(stage: str, signals: np.ndarray) -> list[float]:
    """Without the digits that vary with the batch."""
    names, weights, bias = _stage(stage)
    return (1 / (1 + np.exp(-(terms(signals, names) @ weights + bias).clip(-30, 30)))).round(4).tolist()


def _facts(words: Sequence[str]) -> tuple[int, list[str]]:
    """The negations and the numbers."""
    lower = [word.lower() for word in words]
    numbers = [word for word in lower if word in NUMBERS or any(map(str.isdigit, word))]
    return sum(word in NEGATIONS for word in lower), numbers


def is_vetoed(tokens: tuple[str, ...], change: Change) -> bool:
    """Networks let opposites, other numbers and other tenses pass, so rules tell them. So too a rewritten passage."""
    start, end, new, _ = change.stretch
    if max(end - start, len(new)) > MAX_WORDS or not (start < end and new) or _facts(tokens[start:end]) != _facts(new):
        return True
    before, after = ({word.lower() for word in words} for words in (tokens[change.start : change.end], change.new))
    is_opposite = any(are_opposed(old, word) for old in before - after for word in after - before)
    return is_opposite or _is_another_verb_form(tokens, change)


def _is_another_verb_form(tokens: tuple[str, ...], change: Change) -> bool:
    is_one_word = change.neighbours == change.end - change.start == len(change.new) == 1
    if not is_one_word or not tag(tokens)[change.start].startswith("V"):
        return False
    old, new = verb_forms(tokens[change.start].lower()), verb_forms(change.new[0].lower())
    return bool(old and new) and old.isdisjoint(new)


def estimates(example: Example, wanted: Sequence[Change]) -> list[float]:
    """Each change's chance by the quick signals alone."""
    open_ones = [change for change in wanted if not is_vetoed(example.tokens, change)]
    found = dict(zip(open_ones, _probabilities("quick", quick_signals(example, open_ones)), strict=True))
    return [found.get(change, VETOED) for change in wanted]


@functools.lru_cache(64)
def _known(example: Example) -> dict[Change, float]:
    return {}


def chances(example: Example, wanted: Sequence[Change]) -> list[float]:
    """Each change's chance by all signals. They are remembered, so that a combination of known ones costs nothing."""
    known = _known(example)
    fresh = (each for each in sorted(set(wanted) - known.keys()) if not is_vetoed(example.tokens, each))
    while batch := list(islice(fresh, _BATCH)):
        signals = np.hstack([quick_signals(example, batch), slow_signals(example, batch)])
        known.update(zip(batch, _probabilities("full", signals), strict=True))
    return [known.get(change, VETOED) for change in wanted]


def _products(example: Example, edited: Sequence[Example], is_quick: bool) -> list[float]:
    lists = [changes(example, each) for each in edited]
    found = iter((estimates if is_quick else chances)(example, [change for each in lists for change in each]))
    return [round(math.prod(islice(found, len(each))), 4) for each in lists]


def validity(original: Example, edited: Sequence[Example]) -> list[float]:
    return _products(original, edited, is_quick=False)


def validity_of_edits(example: Example, edits: Sequence[Edit], is_quick: bool = False) -> list[float]:
    """Of each edit alone."""
    return _products(example, [example.apply([edit]) for edit in edits], is_quick)


@dataclass(frozen=True)
class Natural:
    """The constraint that the judge gives an edited text at least `threshold`."""

    applies_in_training = False  # it would take longer than the training

    threshold: float = NATURAL

    def __call__(self, original: Example, candidates: Sequence[Example]) -> list[bool]:
        return [each >= self.threshold for each in validity(original, candidates)]
