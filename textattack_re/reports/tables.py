"""The report's tables. Every attack goes through the same code."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean, median
from typing import Any, NamedTuple

from scipy.stats import binomtest

from textattack_re.measures.scores import ratio
from textattack_re.reports.study import Result

_WEAKEST = 10
_MIN_ATTACKED = 3


class Table(NamedTuple):
    key: str
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str


def _percent(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1%}"


def _number(value: float | None, digits: int = 1) -> str:
    return "n/a" if value is None else f"{value:.{digits}f}"


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _tool(results: Sequence[Result], kind: str) -> str:
    return (
        " / ".join(dict.fromkeys(r.measurements[kind]["tool"] for r in results if kind in r.measurements))
        or "not measured"
    )


def _settings(results: Sequence[Result]) -> Iterable[list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[result.setting].append(result)
    return groups.values()


def comparison(results: Sequence[Result]) -> Table:
    rows = []
    for result in results:
        summary, interval = result.summary, result.summary["attack_success_interval"]
        rows.append(
            [
                *(result.model, result.attack, str(summary["examples"]), _percent(summary["accuracy"])),
                _percent(summary["attack_success_rate"]),
                "{:.1%} to {:.1%}".format(*interval) if interval else "n/a",
                *(_percent(summary[f"{key}_under_attack"]) for key in ("accuracy", "micro_f1", "macro_f1")),
                *(_number(summary["mean_queries"]), str(summary["settings"]["query_budget"] or "none")),
                _number(summary["seconds"]),
            ]
        )
    header = ["model", "attack", "examples", "accuracy", "success", "95% interval", "accuracy under attack"]
    header += ["micro F1 under attack", "macro F1 under attack", "queries", "budget", "seconds"]
    note = "Success and queries are over the correctly classified examples; the interval is Wilson's."
    return Table("comparison", "Attacks compared", header, rows, note)


def quality(results: Sequence[Result]) -> Table:
    rows = [
        [
            *(result.model, result.attack, str(result.summary["successes"])),
            _percent(result.summary["word_modification_rate"]),
            _number(_mean(result.values("edits", "distance"))),
            *(
                _number(median(values) if (values := result.values("perplexity", when)) else None, 0)
                for when in ("before", "after")
            ),
            _number(_mean(result.values("perplexity", "after")), 0),
            _number(_mean(result.values("similarity", "cosine")), 3),
            _number(_mean(result.values("grammar", "new_errors")), 2),
        ]
        for result in results
    ]
    header = ["model", "attack", "successes", "tokens changed", "Levenshtein distance"]
    header += [
        f"{what} ({_tool(results, 'perplexity')})"
        for what in ("median perplexity before", "median perplexity after", "mean perplexity after")
    ]
    header += [f"similarity ({_tool(results, 'similarity')})", f"new grammar errors ({_tool(results, 'grammar')})"]
    note = "Over the successes, on text without markers. Spelling and punctuation are not counted as grammar."
    return Table("quality", "Quality of the adversarial text", header, rows, note)


def worst_case(results: Sequence[Result]) -> Table:
    rows = []
    for runs in _settings(results):
        shared = set.intersection(*(set(run.still_right) for run in runs))
        standing = sum(all(run.still_right[index] for run in runs) for index in shared)
        rows.append(
            [
                runs[0].model,
                ", ".join(run.attack for run in runs),
                _percent(runs[0].summary["accuracy"]),
                _percent(ratio(standing, len(shared))),
            ]
        )
    note = "An example counts only if the model stays right under every attack."
    return Table(
        "worst-case", "Worst case over all attacks", ["model", "attacks", "accuracy", "worst-case accuracy"], rows, note
    )


def paired_tests(results: Sequence[Result]) -> Table:
    rows = []
    for runs in _settings(results):
        tests = []
        for first, second in combinations(runs, 2):
            outcomes = Counter(
                (won, second.succeeded[i]) for i, won in first.succeeded.items() if i in second.succeeded
            )
            wins, losses = outcomes[True, False], outcomes[False, True]
            tests.append((binomtest(wins, wins + losses).pvalue if wins + losses else 1.0, first, second, wins, losses))
        adjusted = 0.0
        for rank, (p, first, second, wins, losses) in enumerate(sorted(tests, key=lambda test: test[0])):
            adjusted = max(adjusted, min(1.0, p * (len(tests) - rank)))
            rows.append(
                [first.model, first.attack, second.attack, str(wins), str(losses), f"{p:.2g}", f"{adjusted:.2g}"]
            )
    header = ["model", "attack A", "attack B", "only A succeeds", "only B succeeds", "p", "p (Holm)"]
    return Table(
        "paired-tests",
        "Paired tests",
        header,
        rows,
        "McNemar's exact test on the same examples, corrected within each model.",
    )


def parts_of_speech(results: Sequence[Result]) -> Table:
    names = ["noun", "verb", "adjective", "adverb", "preposition", "determiner", "other"]
    rows = []
    for result in results:
        counts = Counter(part for parts in result.values("edits", "parts") for part in parts)
        rows.append([result.model, result.attack, *(_percent(ratio(counts[name], counts.total())) for name in names)])
    note = "Shares of the changed tokens, by their tag in the original (textblob-aptagger). Nouns include proper nouns."
    return Table("parts-of-speech", "Parts of speech changed", ["model", "attack", *names], rows, note)


def dependencies(results: Sequence[Result]) -> Table:
    def relations(result: Result, role: str) -> str:
        pairs = zip(
            result.values("syntax", f"{role}_relation"),
            result.values("syntax", f"{role}_governor_changed"),
            strict=True,
        )
        return ", ".join(name for name, _ in Counter(name for name, changed in pairs if changed).most_common(3))

    keys = ("uas", "las", "root_changed", "head_governor_changed", "tail_governor_changed")
    rows = [
        [
            r.model,
            r.attack,
            *(_percent(_mean(r.values("syntax", key))) for key in keys),
            relations(r, "head"),
            relations(r, "tail"),
        ]
        for r in results
        if "syntax" in r.measurements
    ]
    header = [
        "model",
        "attack",
        "UAS",
        "LAS",
        "root changed",
        "head's governor changed",
        "tail's governor changed",
        "head's relations",
        "tail's relations",
    ]
    note = f"Parsed by {_tool(results, 'syntax')}. "
    note += "A governor is an entity's syntactic head; the relations are those to a changed one."
    return Table("dependencies", "Dependency parses", header, rows, note)


def transfer(results: Sequence[Result]) -> Table:
    targets = list(dict.fromkeys(name for result in results for name in (result.model, *result.transfer)))

    def cell(counts: dict[str, Any] | None) -> str:
        if not counts:
            return "–"
        wrong, flipped = ratio(counts["wrong"], counts["examples"]), ratio(counts["flipped"], counts["right_before"])
        return f"{_percent(wrong)} ({_percent(flipped)})"

    rows = [
        [r.attack, r.model, str(r.summary["successes"]), *(cell(r.transfer.get(t)) for t in targets)]
        for r in results
        if r.transfer
    ]
    note = (
        "The share of one model's adversarial examples that another gets wrong, as Jiang et al. count it. "
        "In brackets: the share among those whose original the other model gets right."
    )
    return Table(
        "transfer",
        "Transfer between models",
        ["attack", "made against", "examples", *targets],
        sorted(rows, key=lambda row: row[0]),
        note,
    )


def weakest_relations(results: Sequence[Result]) -> Table:
    def top(counts: Counter[tuple[str, str]], label: str) -> str:
        own = Counter({what: count for (true, what), count in counts.items() if true == label})
        return ", ".join(f"{what} ({count})" for what, count in own.most_common(3))

    rows = []
    for runs in _settings(results):
        attacked, turned, swaps = (
            sum((getattr(run, name) for run in runs), Counter[Any]()) for name in ("attacked", "turned", "swaps")
        )
        rates = {
            label: sum(n for (true, _), n in turned.items() if true == label) / count
            for label, count in attacked.items()
        }
        # A relation with one or two examples would top the list by chance.
        for label in sorted(rates, key=lambda name: (attacked[name] < _MIN_ATTACKED * len(runs), -rates[name], name))[
            :_WEAKEST
        ]:
            rows.append(
                [
                    runs[0].model,
                    label,
                    str(attacked[label]),
                    _percent(rates[label]),
                    top(turned, label),
                    top(swaps, label),
                ]
            )
    header = ["model", "relation", "attempts", "success", "turns into", "commonest swaps"]
    return Table("weakest", "Weakest relations", header, rows, "Pooled over all attacks.")


def build_tables(results: Sequence[Result]) -> list[Table]:
    marks = "; ".join(
        dict.fromkeys(
            f"{r.summary['recipe']} ({', '.join(r.summary['stand_ins'])})" for r in results if r.summary["stand_ins"]
        )
    )
    makers = (comparison, quality, worst_case, paired_tests, transfer, parts_of_speech, dependencies, weakest_relations)
    tables = (make(results) for make in makers)
    return [
        table._replace(note=table.note + f" † Run with stand-ins: {marks}." * bool(marks))
        for table in tables
        if table.rows
    ]
