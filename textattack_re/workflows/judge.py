"""Judges pairs of an original and an edited text."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from textattack_re.core.checked import checked
from textattack_re.core.errors import ExampleError, InputError, log, reject_unused
from textattack_re.core.example import Example
from textattack_re.core.progress import track
from textattack_re.formats.markers import parse, style_of
from textattack_re.formats.tokenize import from_text
from textattack_re.language.networks import running_on
from textattack_re.measures.judge import JudgeLike, as_judge, out_of_scope

_BATCH = 32


@checked
def judge(
    originals: Sequence[Any], edited: Sequence[Any], *, judge: JudgeLike | None = None, device: Any = None
) -> list[float]:
    """For each pair, the probability that the edited text is fluent and keeps the original's meaning.

    Both lists hold strings, with or without entity markers, or `Example`s. A warning counts the pairs with a typo or
    another entity, whose numbers say little. `judge` is your own: a function of two lists of examples, or
    "file.py:name".
    """
    if len(originals) != len(edited):
        raise InputError(f"{len(originals)} originals need as many edited texts, not {len(edited)}")
    if judge is not None:
        reject_unused("with a judge of your own", device=device)
    chosen, before, after = as_judge(judge), _examples("originals", originals), _examples("edited", edited)
    for reason, count in Counter(filter(None, map(out_of_scope, before, after))).items():
        log.warning("the judge does not apply to %d of %d pairs: %s", count, len(before), reason)
    found: list[float] = []
    with running_on(device):
        for start in track(range(0, len(before), _BATCH), "judging"):
            found += chosen(before[start : start + _BATCH], after[start : start + _BATCH])
    return found


def _examples(name: str, texts: Sequence[Any]) -> list[Example]:
    examples = []
    for number, text in enumerate(texts):
        if not isinstance(text, str | Example):
            raise InputError(f"`{name}`[{number}] must be a string or an Example, not {text!r:.60}")
        try:
            examples.append(_read(text) if isinstance(text, str) else text)
        except ExampleError as error:
            raise InputError(f"`{name}`[{number}]: {error}") from error
    return examples


def _read(text: str) -> Example:
    return parse(text)[0] if style_of(text) else from_text(text)
