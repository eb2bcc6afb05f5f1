"""How likely a reader is to accept a substitute: two logistic models, one without the context and one with it."""

import functools
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from wordfreq import zipf_frequency

from textattack_re.edits.synonyms import Candidate, inflect_all
from textattack_re.language import context, lexicon
from textattack_re.language.vectors import encoder_vectors
from textattack_re.language.words import STOP_WORDS, is_plain

WEIGHTS = Path(__file__).with_name("plausibility.json")  # written by benchmarks/fit_strict.py
_MIN_ZIPF = 2.5  # rarer words are not worth ranking
_GLOSS_SHARPNESS = 6.0


class Options(NamedTuple):
    """A word's WordNet neighbours."""

    candidates: tuple[Candidate, ...]
    features: np.ndarray  # (candidates, features), none of which needs the context
    senses: list[int]
    sense_shares: np.ndarray
    in_sense: np.ndarray  # (candidates, senses): how closely each candidate is tied to each sense


def _shares(senses: Sequence[tuple[int, int]]) -> np.ndarray:
    counts = np.array([count + 1 / rank for rank, (_, count) in enumerate(senses, 1)])
    return counts / counts.sum()


@functools.lru_cache(1 << 12)
def options(word: str, word_tag: str) -> Options:
    word_class = lexicon.CLASS_OF_TAG[word_tag]
    name = next(iter(lexicon.lemmas_of(word, word_tag)), word)
    senses = lexicon.senses(word_class, name)
    ties: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((3, 2, len(senses))))
    for sense, (offset, _) in enumerate(senses):
        synset = lexicon.synset(word_class, offset)
        for kind, offsets in enumerate(([offset], synset.narrower, synset.broader)):
            for other in offsets:
                related = lexicon.synset(word_class, other)
                # A verb must take one of the same sentence frames: "give" has two objects, and "donate" does not.
                frames = set(synset.frames.get(name, ()))
                for lemma in related.words:
                    if _zipf(lemma) >= _MIN_ZIPF and (not frames or frames & set(related.frames.get(lemma, frames))):
                        ties[lemma][kind, :, sense] = np.maximum(
                            ties[lemma][kind, :, sense], [1, _sense_share(word_class, lemma, other)]
                        )
    candidates = inflect_all(ties, word, word_tag)
    offsets, shares = [offset for offset, _ in senses], _shares(senses)
    if not candidates:
        return Options((), np.zeros((0, 0)), offsets, shares, np.zeros((0, len(senses))))
    tied = np.stack([ties[option.lemma] for option in candidates])
    vectors = encoder_vectors().unit([name, *(option.lemma for option in candidates)])
    zipf = np.array([_zipf(option.lemma) for option in candidates])
    columns = [
        np.sqrt(tied @ shares).reshape(len(candidates), -1),
        tied[:, 0, 0].any(axis=1),
        np.log1p(tied[:, :, 0].sum(axis=(1, 2))),
        vectors[1:] @ vectors[0],
        zipf,
        (zipf - 4.5) ** 2,
        [np.log(len(lexicon.senses(word_class, option.lemma))) for option in candidates],
        np.tile(
            [_zipf(name), np.log(len(senses)), np.log(len(candidates)), *(word_class == c for c in "nva")],
            (len(candidates), 1),
        ),
    ]
    in_sense = np.sqrt(tied[:, :, 1]).transpose(0, 2, 1) @ np.array([1.0, 0.4, 0.4])
    return Options(candidates, np.column_stack(columns), offsets, shares, in_sense)


@functools.lru_cache(1 << 16)
def _zipf(word: str) -> float:
    return zipf_frequency(word, "en")


def _sense_share(word_class: str, lemma: str, offset: int) -> float:
    senses = lexicon.senses(word_class, lemma)
    counts = {each: count + 1 / rank for rank, (each, count) in enumerate(senses, 1)}
    return counts.get(offset, 0) / sum(counts.values())


def _topic(words: Sequence[str]) -> np.ndarray:
    total = encoder_vectors().unit([word for word in words if is_plain(word) and word not in STOP_WORDS]).sum(axis=0)
    return total / max(float(np.linalg.norm(total)), 1e-9)


@functools.lru_cache(1 << 13)
def _gloss_topic(word_class: str, offset: int) -> np.ndarray:
    synset = lexicon.synset(word_class, offset)
    return _topic([*synset.words, *(word.strip('.,;:()"') for word in synset.gloss.lower().split())])


def topic_around(tokens: tuple[str, ...], position: int) -> np.ndarray:
    near = (token.lower() for token in tokens[max(0, position - 12) : position + 13])
    return _topic([word for word in near if word != tokens[position].lower()])


def gloss_match(word_class: str, senses: Iterable[int], topic: np.ndarray) -> np.ndarray:
    """By how much a topic multiplies the odds of each sense."""
    return np.exp(_GLOSS_SHARPNESS * np.array([_gloss_topic(word_class, sense) @ topic for sense in senses]))


def context_features(tokens: tuple[str, ...], position: int, word_tag: str, chosen: Sequence[int]) -> np.ndarray:
    """All features for the `chosen` options of the word at `position`."""
    word, word_class = tokens[position].lower(), lexicon.CLASS_OF_TAG[word_tag]
    found = options(word, word_tag)
    # The word's sense here: its usual senses, weighted by how well their glosses match the words around it.
    around = topic_around(tokens, position)
    likely = found.sense_shares * gloss_match(word_class, found.senses, around)
    logits = context.fit(tokens, position, [word, *(option.form for option in found.candidates)])
    own, others = logits[0], logits[1:]
    columns = [
        np.sqrt(found.in_sense @ (likely / likely.sum())),
        others,
        others - own,
        others - others.max(),
        encoder_vectors().unit([option.form for option in found.candidates]) @ around,
    ]
    return np.column_stack([found.features, *columns])[list(chosen)]


class Stage(NamedTuple):
    weights: list[float]
    bias: float
    threshold: float  # on the log-odds of acceptance
    keep: int

    def select(self, features: np.ndarray) -> list[int]:
        """The best rows that reach the threshold."""
        odds = (features @ self.weights + self.bias).round(4) if len(features) else np.zeros(0)
        return [row for row in np.argsort(-odds, kind="stable")[: self.keep].tolist() if odds[row] >= self.threshold]


@functools.cache
def stages() -> tuple[Stage, Stage]:
    content = json.loads(WEIGHTS.read_text())
    return Stage(**content["without_context"]), Stage(**content["with_context"])
