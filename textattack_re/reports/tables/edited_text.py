"""What the successes do to the text."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from textattack_re.measures.scores import ratio
from textattack_re.reports.study import Result
from textattack_re.reports.table import Table
from textattack_re.reports.text import number, percent

_PARTS = ["noun", "verb", "adjective", "adverb", "preposition", "determiner", "other"]


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _median(values: Sequence[float]) -> float | None:
    return median(values) if values else None


def _tool(results: Sequence[Result], kind: str) -> str:
    tools = dict.fromkeys(result.measurements[kind]["tool"] for result in results if kind in result.measurements)
    return " / ".join(tools) or "not measured"


def quality(results: Sequence[Result]) -> Table:
    header = ["model", "attack", "successes", "tokens changed", "Levenshtein distance"]
    header += [
        f"{what} ({_tool(results, 'perplexity')})"
        for what in ("median perplexity before", "median perplexity after", "mean perplexity after")
    ]
    header += [f"similarity ({_tool(results, 'similarity')})", f"new grammar errors ({_tool(results, 'grammar')})"]
    note = "Over the successes, on text without markers. Spelling and punctuation are not counted as grammar."
    table = Table("quality", "Quality of the adversarial text", header, note=note)
    for result in results:
        table.add(
            result.model,
            result.attack,
            result.summary["successes"],
            percent(result.summary["word_modification_rate"]),
            number(_mean(result.values("edits", "distance"))),
            number(_median(result.values("perplexity", "before")), 0),
            number(_median(result.values("perplexity", "after")), 0),
            number(_mean(result.values("perplexity", "after")), 0),
            number(_mean(result.values("similarity", "cosine")), 3),
            number(_mean(result.values("grammar", "new_errors")), 2),
        )
    return table


def parts_of_speech(results: Sequence[Result]) -> Table:
    note = "Shares of the changed tokens, by their tag in the original (textblob-aptagger). Nouns include proper nouns."
    table = Table("parts-of-speech", "Parts of speech changed", ["model", "attack", *_PARTS], note=note)
    for result in results:
        counts = Counter(part for parts in result.values("edits", "parts") for part in parts)
        table.add(result.model, result.attack, *(percent(ratio(counts[part], counts.total())) for part in _PARTS))
    return table


def dependencies(results: Sequence[Result]) -> Table:
    header = ["model", "attack", "UAS", "LAS", "root changed", "head's governor changed", "tail's governor changed"]
    header += ["head's relations", "tail's relations"]
    note = f"Parsed by {_tool(results, 'syntax')}. "
    note += "A governor is an entity's syntactic head; the relations are those to a changed one."
    table = Table("dependencies", "Dependency parses", header, note=note)
    keys = ("uas", "las", "root_changed", "head_governor_changed", "tail_governor_changed")
    for result in (result for result in results if "syntax" in result.measurements):
        shares = (percent(_mean(result.values("syntax", key))) for key in keys)
        table.add(result.model, result.attack, *shares, _relations(result, "head"), _relations(result, "tail"))
    return table


def _relations(result: Result, role: str) -> str:
    names, changed = (result.values("syntax", f"{role}_{key}") for key in ("relation", "governor_changed"))
    counts = Counter(name for name, is_changed in zip(names, changed, strict=True) if is_changed)
    return ", ".join(name for name, _ in counts.most_common(3))
