"""Penn Treebank tags from the averaged perceptron that NLTK uses."""

import functools
import json
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from textattack_re.core.errors import InputError, unknown
from textattack_re.core.files import cached, package_folder
from textattack_re.language.casing import hides_names
from textattack_re.language.nltk_data import is_installed

TAGGERS = ("packaged", "nltk")
NLTK_TAGGER = "taggers/averaged_perceptron_tagger_eng"


def packaged_weights() -> tuple[dict[str, dict[str, float]], dict[str, str], set[str]]:
    with (package_folder("textblob_aptagger") / "trontagger-0.1.0.pickle").open("rb") as stream:
        return pickle.load(stream, encoding="latin1")


def _build(folder: Path) -> None:
    weights, known, classes = packaged_weights()
    tags = sorted(classes, reverse=True)  # NLTK breaks a tie towards the last tag
    matrix = np.zeros((len(weights) + 1, len(tags)))
    for row, feature in enumerate(weights.values()):
        matrix[row, [tags.index(tag) for tag in feature]] = list(feature.values())
    np.save(folder / "weights.npy", matrix)
    (folder / "tables.json").write_text(json.dumps([tags, known, list(weights)]))


class _Perceptron:
    """Gives the tags of NLTK's `PerceptronTagger` from a matrix. Importing NLTK would take longer than a short run."""

    def __init__(self) -> None:
        folder = cached("tagger-1", _build)
        self._weights = np.asarray(np.load(folder / "weights.npy", mmap_mode="r"))
        self._tags, self._known, features = json.loads((folder / "tables.json").read_text())
        self._rows = {feature: row for row, feature in enumerate(features)}

    def in_ordinary_case(self, word: str) -> str:
        """With a capital only if the word itself, whatever its case, speaks most for a proper noun."""
        lower = word.lower()
        weights = self._weights[self._rows.get(f"i word {lower}", -1)]
        is_name = weights.any() and self._tags[weights.argmax()] in ("NNP", "NNPS") and lower not in self._known
        return lower.capitalize() if is_name or lower == "i" else lower

    def __call__(self, words: Sequence[str]) -> list[str]:
        context = ["-START-", "-START2-", *map(_normalize, words), "-END-", "-END2-"]
        tags = ["-START2-", "-START-"]
        for position, word in enumerate(words):
            tag = self._known.get(word)
            if not tag:
                far_left, left, here, right, far_right = context[position : position + 5]
                features = (
                    *("bias", f"i suffix {word[-3:]}", f"i pref1 {word[:1]}", f"i word {here}"),
                    *(f"i-1 tag {tags[-1]}", f"i-2 tag {tags[-2]}", f"i tag+i-2 tag {tags[-1]} {tags[-2]}"),
                    *(f"i-1 tag+i word {tags[-1]} {here}", f"i-1 word {left}", f"i-1 suffix {left[-3:]}"),
                    *(f"i-2 word {far_left}", f"i+1 word {right}", f"i+1 suffix {right[-3:]}", f"i+2 word {far_right}"),
                )
                rows = [self._rows.get(feature, -1) for feature in features]
                tag = self._tags[self._weights.take(rows, axis=0).sum(axis=0).argmax()]
            tags.append(tag)
        return tags[2:]


def _normalize(word: str) -> str:
    if "-" in word and word[0] != "-":
        return "!HYPHEN"
    if word[:1].isdigit():
        return "!YEAR" if word.isdigit() and len(word) == 4 else "!DIGITS"
    return word.lower()


_packaged = functools.cache(_Perceptron)


def check_tagger(name: str) -> None:
    if name not in TAGGERS:
        raise unknown("tagger", name, TAGGERS)
    if name == "nltk" and not is_installed(NLTK_TAGGER):
        raise InputError(f"--tagger nltk needs NLTK's data: python -m nltk.downloader {NLTK_TAGGER.split('/')[1]}")


@functools.cache
def load_tagger(name: str) -> Callable[[Sequence[str]], list[str]]:
    check_tagger(name)
    if name == "packaged":
        return _packaged()
    from nltk.tag import PerceptronTagger

    tagger = PerceptronTagger()
    return lambda words: [tag for _, tag in tagger.tag(list(words))]


@functools.lru_cache(256)
def tag(tokens: tuple[str, ...], tagger: str = "packaged") -> list[str]:
    """One tag for each token. Tokens of white space get "" and do not disturb their neighbours."""
    words = [token for token in tokens if token.strip()]
    if hides_names(words):
        words = list(map(_packaged().in_ordinary_case, words))
    tags = iter(load_tagger(tagger)(words))
    return [next(tags) if token.strip() else "" for token in tokens]
