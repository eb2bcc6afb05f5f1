"""Each sense's synonyms and hyponyms, and each tag's forms, laid out so that listing a word's candidates is quick."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textattack_re.core.files import cached
from textattack_re.language import lexicon
from textattack_re.language.words import is_plain


class Relatives(NamedTuple):
    synonyms: list[str]
    hyponyms: list[str]
    first_hyponyms: list[str]  # the first word of each sense one level down
    further: list[str]  # and two levels down


def _describe(synsets: dict[int, lexicon.Synset], synset: lexicon.Synset) -> str:
    below = [synsets[offset] for offset in synset.narrower]
    further = [synsets[offset] for each in below for offset in each.narrower]
    groups = [
        synset.words,
        [word for each in below for word in each.words],
        [word for each in below for word in each.words[:1]],
        [word for each in further for word in each.words[:1]],
    ]
    return "|".join(" ".join(group) for group in groups)


def _usable_forms(lemmas: dict[str, lexicon.Lemma], tag: str) -> Iterable[str]:
    is_base, blocked = tag in lexicon.BASE_TAGS[lexicon.CLASS_OF_TAG[tag]], lexicon.blocked()
    for name, entry in lemmas.items():
        form = name if is_base else entry.forms.get(tag)
        if form and is_plain(form) and blocked.isdisjoint((name, form)):
            yield f"{name}\n{form} {entry.article}"


def _build(folder: Path) -> None:
    for word_class in lexicon.CLASSES:
        synsets = {int(key): lexicon.Synset(*entry) for key, entry in lexicon.entries(f"synset {word_class} ")}
        lines = [_describe(synsets, synsets[offset]) for offset in sorted(synsets)]
        (folder / f"{word_class}.txt").write_text("".join(lines), "ascii")
        offsets, starts = [*sorted(synsets), np.iinfo(int).max], np.cumsum([0, *map(len, lines)])
        np.save(folder / f"{word_class}.npy", np.array([offsets, starts]))
        lemmas = {key: lexicon.Lemma(*entry) for key, entry in lexicon.entries(f"lemma {word_class} ")}
        for tag in (tag for tag, its_class in lexicon.CLASS_OF_TAG.items() if its_class == word_class):
            (folder / f"forms-{tag}.txt").write_text("\n".join(_usable_forms(lemmas, tag)), "ascii")


def _path(name: str) -> Path:
    return cached("relatives-1", _build) / name


@functools.cache
def _senses(word_class: str) -> tuple[np.ndarray, np.ndarray, str]:
    offsets, starts = np.load(_path(f"{word_class}.npy"))
    return offsets, starts, _path(f"{word_class}.txt").read_text("ascii")


def relatives(word_class: str, offset: int) -> Relatives:
    offsets, starts, text = _senses(word_class)
    row = offsets.searchsorted(offset)
    return Relatives(*map(str.split, text[starts[row] : starts[row + 1]].split("|")))


@functools.cache
def usable_forms(tag: str) -> dict[str, str]:
    """From a lemma to its form and article, as in "buses a". Obscenities, numbers and negations are left out."""
    lines = _path(f"forms-{tag}.txt").read_text("ascii").split("\n")
    return dict(zip(lines[::2], lines[1::2], strict=True))
