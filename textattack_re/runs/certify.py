"""Proves, example by example, that no combination of edits changes the prediction."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textattack_re.data.dataset import as_dataset, census
from textattack_re.data.example import Edit, Example
from textattack_re.data.markers import mark
from textattack_re.data.opennre import from_row
from textattack_re.errors import reject_unused
from textattack_re.files import PathLike
from textattack_re.language.source import Union
from textattack_re.runs.attack import run_job
from textattack_re.runs.jobs import SearchJob
from textattack_re.runs.pool import Session
from textattack_re.runs.recipes import edit_source, for_enumeration, require_listed_edits
from textattack_re.runs.records import ERROR, FAILED, SUCCESS
from textattack_re.runs.scoring import Tally, classification_scores, ratio
from textattack_re.runs.settings import Settings
from textattack_re.search.goal import Aim
from textattack_re.search.problem import MAX_COMBINATIONS
from textattack_re.victims.engines import EXACT
from textattack_re.victims.load import as_model

_SHOWN = 5


@dataclass
class _CertifyJob(SearchJob):
    """The source is a `Union`, so no check on whole sentences narrows what is enumerated."""

    def attack(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray) -> Session:
        record = yield from super().attack(index, example, aim, probabilities)
        if record["status"] == SUCCESS:
            assert isinstance(self.source, Union)
            edits = [Edit(edit["start"], edit["end"], tuple(edit["new"])) for edit in record["edits"]]
            record["refused_by_sentence_check"] = False
            for source in (source for source in self.source.sources if source.checks_sentences):
                listed = {edit for site in source.sites(example) for edit in site}
                if own := [edit for edit in edits if edit in listed]:
                    record["refused_by_sentence_check"] |= not source.accepts(example, [example.apply(own)])[0]
        return record


def certify(
    model: Any,
    data: Any,
    recipes: Sequence[str] | str,
    *,
    out: PathLike | None = None,
    num_examples: int | None = None,
    workers: int = 1,
    ray_address: str | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """Accuracy and certified accuracy against the edits of `recipes` together.

    An example with more than `max_combinations` encodings is not certified, so the figure is a lower bound.
    With `out`, every example's record is kept in that run folder, and an interrupted run resumes.
    """
    reject_unused(
        "with certify", **{name: settings.get(name) for name in ("search", "query_budget", "goal", "target_label")}
    )
    names = [recipes] if isinstance(recipes, str) else recipes
    for name in names:
        require_listed_edits(name)
    chosen, dataset = Settings.of(**settings | {"recipe": "+".join(names), "search": "exhaustive"}), as_dataset(data)
    source, victim = edit_source(chosen, dataset), as_model(model)
    job = _CertifyJob(victim, chosen, for_enumeration(source, victim.clusters))
    found = census(dataset, victim.labels, num_examples)
    with tempfile.TemporaryDirectory() as scratch:
        run = run_job(job, dataset, found, Path(out or scratch), EXACT, workers, ray_address)
        tally, counts, shown = (
            Tally(run.records(), victim.labels, chosen.no_relation_label),
            Counter[str](),
            list[Any](),
        )
        for record in run.records():
            counts["over_cap"] += record["status"] == FAILED and not record["proof"]
            counts["refused"] += record.get("refused_by_sentence_check", False)
            if record["status"] == SUCCESS and len(shown) < _SHOWN:
                texts = {key: mark(from_row(record[key])) for key in ("original", "perturbed")}
                shown.append(
                    texts
                    | {
                        key: record[key]
                        for key in ("index", "prediction_before", "prediction_after", "refused_by_sentence_check")
                    }
                )
    clean = classification_scores(tally.before, tally.no_relation)
    return {
        "recipes": list(names),
        "examples": found.entries,
        "accuracy": clean["accuracy"],
        "certified_accuracy": ratio(tally.sums["proof"], tally.before.total()),
        "macro_f1": clean["macro_f1"],
        "certified": tally.sums["proof"],
        "broken": tally.statuses[SUCCESS],
        "broken_but_refused_by_sentence_check": counts["refused"],
        "over_cap": counts["over_cap"],
        "max_combinations": chosen.max_combinations or MAX_COMBINATIONS,
        "errors": tally.statuses[ERROR],
        "counter_examples": shown,
        "warnings": tally.warnings(),
    }
