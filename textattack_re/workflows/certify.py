"""Proves, example by example, that no combination of edits changes the prediction."""

import tempfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from textattack_re.core.checked import Count, Natural, checked
from textattack_re.core.files import PathLike
from textattack_re.core.outputs import check_output_folder
from textattack_re.core.problem import MAX_COMBINATIONS, TOO_MANY
from textattack_re.core.record import SUCCESS, Record
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.engine.certificate_job import certificate_job
from textattack_re.engine.plan import RecipeLike, listing_plan
from textattack_re.engine.run_folder import MANIFEST, Run
from textattack_re.formats.dataset import as_dataset, census
from textattack_re.formats.markers import mark
from textattack_re.formats.opennre import from_row
from textattack_re.measures.scores import Tally, ratio
from textattack_re.victims.load import as_model
from textattack_re.workflows.attack_runs import run_attack

_SHOWN = 5


@checked
def certify(
    model: Any,
    data: Any,
    recipes: RecipeLike | Sequence[RecipeLike],
    *,
    out: PathLike | None = None,
    num_examples: Count | None = None,
    no_relation_label: str | None = None,
    random_seed: Natural = DEFAULT_SEED,
    word_classes: str | None = None,
    max_edits: Count | None = None,
    max_combinations: Count | None = None,
    forbidden_words: Sequence[str] | None = None,
    protected_words: Sequence[str] | None = None,
    tagger: str | None = None,
    workers: Count = 1,
    ray_address: str | None = None,
) -> dict[str, Any]:
    """Accuracy and certified accuracy against the edits of `recipes` together.

    An example with more than `max_combinations` encodings is not certified, so the figure is a lower bound.
    With `out`, every example's record is kept in that run folder, and an interrupted run resumes.
    """
    settings = Settings(
        goal="untargeted",  # whatever the recipe aims at, a certificate is about any wrong label
        search="exhaustive",
        no_relation_label=no_relation_label,
        random_seed=random_seed,
        word_classes=word_classes,
        max_edits=max_edits,
        max_combinations=max_combinations,
        forbidden_words=forbidden_words,
        protected_words=protected_words or (),
        tagger=tagger,
    )
    plan, dataset = listing_plan(recipes, settings), as_dataset(data)
    if out is not None:
        check_output_folder(out, marker=MANIFEST)
    victim = as_model(model, dataset, no_relation_label, num_examples)
    found = census(dataset, victim.labels, num_examples)
    job = certificate_job(victim, plan.fitted(dataset))
    with tempfile.TemporaryDirectory() as scratch:
        run = run_attack(job, job.plan, dataset, found, Path(out or scratch), workers=workers, ray_address=ray_address)
        result = _result(run, Tally(run.records(), victim.labels, no_relation_label))
    result["warnings"] += job.warnings()
    return {"recipes": plan.name.split("+"), **result, "max_combinations": max_combinations or MAX_COMBINATIONS}


def _result(run: Run, tally: Tally) -> dict[str, Any]:
    clean, scored = tally.clean_scores(), tally.before.total()
    broken = (record for record in run.records() if record["status"] == SUCCESS)
    return {
        **tally.counts(),
        "accuracy": clean["accuracy"],
        "certified_accuracy": ratio(tally.sums["proof"], scored),
        "macro_f1": clean["macro_f1"],
        "certified": tally.sums["proof"],
        "broken": tally.statuses[SUCCESS],
        "broken_but_refused_by_sentence_check": sum(r.get("refused_by_sentence_check", 0) for r in run.records()),
        "over_cap": sum(record["reason"] == TOO_MANY for record in run.records()),
        "counter_examples": list(map(_counter_example, islice(broken, _SHOWN))),
        "warnings": tally.warnings(),
    }


def _counter_example(record: Record) -> dict[str, Any]:
    texts = {key: mark(from_row(record[key])) for key in ("original", "perturbed")}
    facts = ("index", "prediction_before", "prediction_after", "refused_by_sentence_check")
    return texts | {key: record[key] for key in facts}
