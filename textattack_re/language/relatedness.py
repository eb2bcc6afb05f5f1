"""How WordNet ties two words together, with each sense weighted by how likely it is."""

import functools
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from textattack_re.language import lexicon
from textattack_re.language.words import STOP_WORDS

TIES = ("synonym", "usual synonym", "broader", "narrower", "sibling", "in gloss", "glossed by", "verb frames")
_MAX_SENSES = 12


class Profile(NamedTuple):
    """Each mapping gives the share of a word's uses that lead to its key."""

    name: str
    senses: Mapping[int, float]
    above: Mapping[int, float]  # hypernyms, or for an adjective the senses that it is similar to
    gloss: Mapping[str, float]
    frames: Mapping[int, float]


@functools.lru_cache(1 << 14)
def profile(word_class: str, name: str) -> Profile:
    senses = lexicon.senses(word_class, name)[:_MAX_SENSES]
    counts = {offset: count + 1 / rank for rank, (offset, count) in enumerate(senses, 1)}
    total = sum(counts.values())
    shares = {offset: count / total for offset, count in counts.items()}
    above: dict[int, float] = defaultdict(float)
    gloss: dict[str, float] = defaultdict(float)
    frames: dict[int, float] = defaultdict(float)
    for offset, share in shares.items():
        synset = lexicon.synset(word_class, offset)
        for other in synset.narrower if word_class == "a" else synset.broader:
            above[other] += share
        for word in _defining_words(word_class, offset):
            gloss[word] += share
        for frame in (own := synset.frames.get(name, ())):
            frames[frame] += share / len(own)
    return Profile(name, shares, above, gloss, frames)


@functools.lru_cache(1 << 15)
def _defining_words(word_class: str, offset: int) -> frozenset[str]:
    words = re.findall("[a-z]+", lexicon.synset(word_class, offset).gloss)
    return frozenset([word for word in words if word not in STOP_WORDS][:6])  # examples follow the definition


def _shared(first: Mapping[int, float], second: Mapping[int, float]) -> float:
    return sum((first[key] * second[key]) ** 0.5 for key in sorted(first.keys() & second.keys()))


def ties(old: Profile, new: Profile) -> tuple[float, ...]:
    """As `TIES` names them, each from 0 to about 1."""
    return (
        sum(share for offset, share in old.senses.items() if offset in new.senses) ** 0.5,
        _shared(old.senses, new.senses),
        _shared(old.above, new.senses) ** 0.5,
        _shared(old.senses, new.above) ** 0.5,
        _shared(old.above, new.above) ** 0.5,
        old.gloss.get(new.name, 0) ** 0.5,
        new.gloss.get(old.name, 0) ** 0.5,
        _shared(old.frames, new.frames),
    )
