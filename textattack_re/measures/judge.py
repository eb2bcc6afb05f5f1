"""A judge says how likely an edited text is to be fluent and to keep its meaning: ours, or a user's."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.example import Example
from textattack_re.core.files import hash_files
from textattack_re.core.registry import IN_FILE, load_from_file
from textattack_re.edits.changes import changes

JudgeFunction = Callable[[list[Example], list[Example]], Any]
JudgeLike = JudgeFunction | str | os.PathLike[str]  # the function, or file.py:name

VALID = 0.5  # an edited text counts as valid from this probability on
CHANGES_ENTITY, MISSPELLS = "an entity is changed", "a word is misspelt"
_KNOWN_ZIPF = 4.0  # common misspellings are in the word list too
_TYPO_DISTANCE = 2


@dataclass(frozen=True)
class Judge:
    name: str
    function: JudgeFunction
    hash: str | None = None  # without one, nothing shows that it is the same judge in another run

    def __call__(self, originals: list[Example], edited: list[Example]) -> list[float]:
        if not originals:
            return []
        try:
            answers = np.asarray(self.function(originals, edited), float)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"the judge {self.name} failed: {first_line(error)}") from error
        if answers.shape != (len(originals),) or not ((answers >= 0) & (answers <= 1)).all():
            raise InputError(
                f"the judge {self.name} must give a number from 0 to 1 for each of {len(originals)} pairs, "
                f"not {answers.tolist()!r:.60}"
            )
        return answers.tolist()


def as_judge(judge: JudgeLike | None = None) -> Judge:
    """None is ours."""
    if judge is None:
        from textattack_re.edits import naturalness  # its word frequencies are slow to import

        return Judge("built-in", _built_in, hash_files(naturalness.WEIGHTS)[:16])
    if isinstance(judge, Judge):
        return judge
    if callable(judge):
        return Judge(getattr(judge, "__name__", type(judge).__name__), judge)
    spec = os.fspath(judge)
    if not (match := IN_FILE.fullmatch(spec)):
        raise InputError(f"--judge takes file.py:name, not {spec!r}")
    if not callable(function := load_from_file(spec, "judge")):
        raise InputError(f"{spec} is not a function, but {function!r:.60}")
    return Judge(Path(match[1]).name + spec.removeprefix(match[1]), function)


def _built_in(originals: Sequence[Example], edited: Sequence[Example]) -> list[float]:
    from textattack_re.edits.naturalness import validity

    groups = groupby(zip(originals, edited, strict=True), key=lambda pair: pair[0])
    return [each for original, pairs in groups for each in validity(original, [after for _, after in pairs])]


def out_of_scope(original: Example, edited: Example) -> str | None:
    """Why a judge of wording has nothing to say about this pair, if so."""
    entities = zip(original.entities, edited.entities, strict=False)
    if any(original.tokens[old.start : old.end] != edited.tokens[new.start : new.end] for old, new in entities):
        return CHANGES_ENTITY
    for change in changes(original, edited):
        if _is_typo(" ".join(original.tokens[change.start : change.end]).lower(), " ".join(change.new).lower()):
            return MISSPELLS
    return None


def _is_typo(old: str, new: str) -> bool:
    from rapidfuzz.distance import DamerauLevenshtein

    if old == new or not any(map(str.isalpha, old)) or DamerauLevenshtein.distance(old, new) > _TYPO_DISTANCE:
        return False
    return not all(_is_word(word) for word in new.split() if word not in old.split())


def _is_word(word: str) -> bool:
    from wordfreq import zipf_frequency

    from textattack_re.language import lexicon
    from textattack_re.language.words import STOP_WORDS

    if word in STOP_WORDS or any(lexicon.lemma(kind, word) or lexicon.bases(word, kind) for kind in lexicon.CLASSES):
        return True
    return word.isprintable() and zipf_frequency(word, "en") >= _KNOWN_ZIPF
