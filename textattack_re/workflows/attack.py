"""Attacks a data set and writes the run folder, resuming one that was interrupted."""

import os
from collections.abc import Sequence
from itertools import islice
from typing import Any

from textattack_re.core.checked import Count, Natural, checked
from textattack_re.core.files import PathLike
from textattack_re.core.outputs import check_output_folder
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.engine import run_folder
from textattack_re.engine.plan import Plan, RecipeLike, make_plan
from textattack_re.engine.run_folder import Run
from textattack_re.formats.dataset import as_dataset, census
from textattack_re.measures.judge import JudgeLike, as_judge
from textattack_re.victims.engines import EXACT, fastest_engine
from textattack_re.victims.load import as_model
from textattack_re.workflows.attack_runs import attack_job, run_attack

_SAMPLE = 128


@checked
def attack(
    model: Any,
    data: Any,
    out: PathLike,
    recipe: RecipeLike = "re-fast",
    *,
    num_examples: Count | None = None,
    goal: str | None = None,
    target_label: str | None = None,
    no_relation_label: str | None = None,
    query_budget: Count | None = None,
    random_seed: Natural = DEFAULT_SEED,
    word_classes: str | None = None,
    search: str | None = None,
    max_edits: Count | None = None,
    max_combinations: Count | None = None,
    forbidden_words: Sequence[str] | None = None,
    protected_words: Sequence[str] | None = None,
    tagger: str | None = None,
    word_vectors: PathLike | None = None,
    sentence_encoder: str | None = None,
    judge: bool | JudgeLike = False,
    engine: str = EXACT,
    workers: Count = 1,
    ray_address: str | None = None,
) -> Run:
    """Attack the first `num_examples` of `data`, or all, and write the run folder `out`.

    `model` is whatever `load_model` takes or returns, and `data` whatever `Dataset` takes or is. `recipe` is a name,
    a `Recipe` or "file.py:name". `judge` rates each success: True for ours, or your own as `textattack_re.judge` takes
    it. The other arguments are the flags of `textattack-re attack`.
    """
    settings = Settings(
        goal=goal,
        target_label=target_label,
        no_relation_label=no_relation_label,
        query_budget=query_budget,
        random_seed=random_seed,
        word_classes=word_classes,
        search=search,
        max_edits=max_edits,
        max_combinations=max_combinations,
        forbidden_words=forbidden_words,
        protected_words=protected_words or (),
        tagger=tagger,
        word_vectors=None if word_vectors is None else os.fspath(word_vectors),
        sentence_encoder=sentence_encoder,
    )
    plan, dataset = make_plan(recipe, settings), as_dataset(data)
    chosen_judge = None if judge is False else as_judge(None if judge is True else judge)
    folder = check_output_folder(out, marker=run_folder.MANIFEST)
    victim = as_model(model, dataset, no_relation_label, num_examples)
    found = census(dataset, victim.labels, num_examples)
    sample = [] if engine == EXACT else list(islice(dataset, _SAMPLE))
    if engine == "auto":  # a resumed run keeps its engine
        manifest = run_folder.read_manifest(folder)
        engine = manifest["identity"]["engine"] if manifest else fastest_engine(victim, sample)
    if isinstance(plan, Plan):
        plan = plan.fitted(dataset)
    job = attack_job(victim, plan, engine, sample)
    return run_attack(job, plan, dataset, found, folder, engine, workers, ray_address, chosen_judge)
