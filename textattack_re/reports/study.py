"""Finished runs, read once and reduced to what the tables need."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike
from textattack_re.core.record import ERROR, FAILED, SUCCESS, Record, true_labels
from textattack_re.engine.run_folder import MANIFEST, RESULTS, Run, is_audit, read_manifest
from textattack_re.measures.scores import Tally
from textattack_re.measures.validity import KEYS, validity_summary
from textattack_re.reports.judging import VALIDITY
from textattack_re.reports.naming import attack_names, model_names, names_in_studies, setting_names
from textattack_re.reports.text import percent
from textattack_re.reports.transfer import read_transfer

Sentence = tuple[int, int]  # a hash of the example, and how often it has stood in the data so far


class Attempt(NamedTuple):
    """An attack on one sentence."""

    labels: list[str]
    succeeded: bool
    answer: str
    swaps: list[str]
    queries: int


@dataclass
class Result:
    """One run, under the names that the tables show."""

    run: Run
    model: str
    attack: str
    setting: str  # runs that share it attacked the same examples of the same model for the same goal
    transfer: dict[str, Any]  # counts, by the other model's name
    measurements: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.summary = _completed_summary(self.run)
        self.right_before: dict[Sentence, bool] = {}  # these two leave out only the errors
        self.right_after: dict[Sentence, bool] = {}
        self.attempts: dict[Sentence, Attempt] = {}
        repeats = Counter[int]()
        for record in self.run.records():
            if record["original"]:
                content = _content_hash(record["original"])
                repeats[content] += 1
                self._add((content, repeats[content]), record)

    def _add(self, sentence: Sentence, record: Record) -> None:
        if record["status"] == ERROR:
            return
        labels = true_labels(record)
        self.right_before[sentence] = record["prediction_before"] in labels
        self.right_after[sentence] = record["prediction_after"] in labels
        if record["status"] in (SUCCESS, FAILED):
            succeeded = record["status"] == SUCCESS
            swaps = list(map(_swap, record["edits"])) if succeeded else []
            self.attempts[sentence] = Attempt(labels, succeeded, record["prediction_after"], swaps, record["queries"])

    @property
    def is_final(self) -> bool:
        """False while errors could still move the rates by much."""
        return self.summary["final"]

    def rate(self, value: float | None) -> str:
        return percent(value) if self.is_final or value is None else f"{percent(value)} (not final)"

    def records(self) -> Iterator[Record]:
        """If the run has been judged, each success has the judge's verdict."""
        verdicts = iter(self.measurements.get(VALIDITY, {}).get("rows", ()))
        for record in self.run.records():
            verdict = next(verdicts, None) if record["status"] == SUCCESS else None
            yield {key: record[key] for key in record if key not in KEYS} | (verdict or {})

    @cached_property
    def validity(self) -> dict[str, Any] | None:
        """Valid success, once `measurements` are set. None if the run has not been judged."""
        return validity_summary(self.records()) if VALIDITY in self.measurements else None

    @property
    def valid_success(self) -> float | None:
        return self.validity["valid_success_rate"] if self.validity else None

    def values(self, kind: str, key: str) -> list[Any]:
        return [row[key] for row in self.measurements.get(kind, {}).get("rows", ()) if key in row]


def _completed_summary(run: Run) -> dict[str, Any]:
    """The first release's summaries lack some counts, which their records still give."""
    stored = run.summary
    if "final" in stored:
        return stored
    tally = Tally(run.records(), stored["labels"], stored["no_relation_label"])
    fresh = tally.attack_summary()
    warnings = stored["warnings"] + [each for each in fresh["warnings"] if each not in tally.warnings()]
    if (macro_f1 := percent(fresh["macro_f1_under_attack"])) != percent(stored["macro_f1_under_attack"]):
        warnings.append(
            f"the stored macro F1 under attack counts classes that only the answers have; without them it is {macro_f1}"
        )
    return fresh | stored | {"warnings": warnings}


def _content_hash(row: dict[str, Any]) -> int:
    spans = [tuple(row[key]["pos"]) for key in "ht" if row[key]]
    return hash((tuple(row["token"]), *spans, row["relation"]))


def _swap(edit: dict[str, Any]) -> str:
    old, new = edit["old"], edit["new"]
    if len(old) == len(new) > 1 and old[0].lower() in ("a", "an"):
        old, new = old[-1:], new[-1:]
    return f"{' '.join(old) or '(nothing)'} → {' '.join(new) or '(nothing)'}".lower()


def find_runs(folders: Iterable[PathLike] | PathLike) -> list[Run]:
    found: dict[Path, Run] = {}
    for folder in map(Path, [folders] if isinstance(folders, str | os.PathLike) else folders):
        paths = [path for path in folder.rglob(MANIFEST) if path.with_name(RESULTS).exists()]
        if not paths:
            raise InputError(f"{folder}: no run folder here")
        attacks = [path.parent for path in sorted(paths) if not is_audit(read_manifest(path.parent))]
        if not attacks:
            raise InputError(f"{folder} holds an audit and no attack's run; an audit writes its own report.html")
        found |= {each.resolve(): Run(each) for each in attacks}
    if not found:
        raise InputError("name at least one run folder")
    return list(found.values())


def load_results(runs: Sequence[Run]) -> list[Result]:
    for run in runs:
        if "attack_success_rate" not in run.summary:
            raise InputError(f"{run.folder}: this is not the run of an attack")
    models = model_names(runs)
    transfers = [
        {names.get(other, other): counts for other, counts in read_transfer(run).items()}
        for run, names in zip(runs, names_in_studies(runs, models), strict=True)
    ]
    return list(map(Result, runs, models, attack_names(runs, models), setting_names(runs, models), transfers))


def final_groups(results: Iterable[Result], key: Callable[[Result], Hashable]) -> list[list[Result]]:
    """The runs whose rates are final, grouped by `key`."""
    groups = defaultdict(list)
    for result in results:
        if result.is_final:
            groups[key(result)].append(result)
    return list(groups.values())
