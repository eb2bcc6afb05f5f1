"""Finished runs, read once and reduced to what the tables need."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike
from textattack_re.core.record import ERROR, FAILED, SUCCESS, true_labels
from textattack_re.engine.run_folder import MANIFEST, Run
from textattack_re.reports.transfer import read_transfer


@dataclass
class Result:
    """One run, under the names that the tables show."""

    run: Run
    model: str
    attack: str
    summary: dict[str, Any]
    measurements: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.transfer = read_transfer(self.run)
        self.succeeded: dict[int, bool] = {}  # for each attacked example
        self.still_right: dict[int, bool] = {}  # for each example without an error
        self.success_queries: list[int] = []
        self.attacked, self.turned, self.swaps = Counter[str](), Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for record in self.run.records():
            if record["status"] == ERROR:
                continue
            label = record["original"]["relation"]
            self.still_right[record["index"]] = record["prediction_after"] in true_labels(record)
            if record["status"] in (SUCCESS, FAILED):
                self.succeeded[record["index"]] = record["status"] == SUCCESS
                self.attacked[label] += 1
            if record["status"] == SUCCESS:
                self.success_queries.append(record["queries"])
                self.turned[label, record["prediction_after"]] += 1
                self.swaps.update((label, _swap(edit)) for edit in record["edits"])

    @property
    def setting(self) -> tuple[Any, ...]:
        """Runs with the same setting attacked the same examples of the same model for the same goal."""
        settings = self.summary["settings"]
        return self.model, self.summary["data_hash"], settings["goal"], settings["target_label"]

    def values(self, kind: str, key: str) -> list[Any]:
        return [row[key] for row in self.measurements.get(kind, {}).get("rows", ()) if key in row]


def _swap(edit: dict[str, Any]) -> str:
    old, new = edit["old"], edit["new"]
    if len(old) == len(new) > 1 and old[0].lower() in ("a", "an"):
        old, new = old[-1:], new[-1:]
    return f"{' '.join(old)} → {' '.join(new)}".lower()


def find_runs(folders: Iterable[PathLike] | PathLike) -> list[Run]:
    found: dict[Path, Run] = {}
    for folder in map(Path, [folders] if isinstance(folders, str | os.PathLike) else folders):
        paths = [path for path in folder.rglob(MANIFEST) if path.with_name("results.jsonl").exists()]
        if not paths:
            raise InputError(f"{folder}: no run folder here")
        found |= {path.parent.resolve(): Run(path.parent) for path in sorted(paths)}
    return list(found.values())


def short_names(names: Sequence[str], identities: Sequence[object]) -> list[str]:
    """Each name without its folders, numbered where different things would share one."""
    seen: dict[str, list[object]] = {}
    short = []
    for name, identity in zip(names, identities, strict=True):
        others = seen.setdefault(base := Path(name).name or name, [])
        others += [identity] * (identity not in others)
        short.append(base if others[0] == identity else f"{base}-{others.index(identity) + 1}")
    return short


def load_results(runs: Sequence[Run]) -> list[Result]:
    summaries = [run.summary for run in runs]
    models = short_names(
        [s["model"] for s in summaries], [(s["model"], s["model_hash"], s["clusters_hash"]) for s in summaries]
    )
    results: list[Result] = []
    for run, summary, model in zip(runs, summaries, models, strict=True):
        twins = sum(each.model == model and each.summary["recipe"] == summary["recipe"] for each in results)
        attack = summary["recipe"] + f" ({twins + 1})" * bool(twins) + "†" * bool(summary["stand_ins"])
        results.append(Result(run, model, attack, summary))
    return results
