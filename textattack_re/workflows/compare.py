"""Runs every attack on every model, and writes the report."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textattack_re.core.checked import Count, Natural, checked
from textattack_re.core.errors import CannotRun, InputError, log, reject_unused
from textattack_re.core.files import PathLike, write_json
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.engine.plan import RecipeLike, draft_plan
from textattack_re.engine.run_folder import Run
from textattack_re.formats.dataset import as_dataset, census
from textattack_re.formats.textfile import TextFile
from textattack_re.reports.measure import Measurer, Tools
from textattack_re.reports.report import NOT_RUN, write_report
from textattack_re.reports.study import short_names
from textattack_re.reports.transfer import measure_transfer
from textattack_re.victims.load import as_model
from textattack_re.workflows.attack import attack

DEFAULT_RECIPES = ("jiang-nv", "re-fast", "re-strict", "pwws")


@checked
def compare(
    models: Any,
    data: Any,
    out: PathLike,
    recipes: RecipeLike | Sequence[RecipeLike] | None = None,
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
    engine: str | None = None,
    workers: Count = 1,
    ray_address: str | None = None,
    perplexity_model: str | None = None,
    similarity_model: str | None = None,
    languagetool: str | None = None,
    spacy_model: str | None = None,
    text_metrics: bool = True,
) -> Path:
    """Write a run folder `out/MODEL/RECIPE` for each model and recipe, and return the path of `out/report.html`.

    The other arguments are those of `attack` and of `report`. One that only some recipes take goes to those. A recipe
    that cannot run says what it lacks, and the others go on. Finished runs are kept, so the same call resumes.
    """
    given: dict[str, Any] = {
        "goal": goal,
        "target_label": target_label,
        "no_relation_label": no_relation_label,
        "query_budget": query_budget,
        "random_seed": random_seed,
        "word_classes": word_classes,
        "search": search,
        "max_edits": max_edits,
        "max_combinations": max_combinations,
        "forbidden_words": forbidden_words,
        "protected_words": protected_words,
        "tagger": tagger,
        "word_vectors": word_vectors,
        "sentence_encoder": sentence_encoder,
        "engine": engine,
    }
    options = {name: value for name, value in given.items() if value is not None}
    chosen: list[Any] = recipes if isinstance(recipes, list) else [recipes] if recipes else []
    plans = [(recipe, draft_plan(recipe, Settings(search=search))) for recipe in chosen or DEFAULT_RECIPES]
    plans = list({plan.name: (recipe, plan) for recipe, plan in plans}.values())
    idle = {name: value for name, value in options.items() if not any(plan.accepts_option(name) for _, plan in plans)}
    reject_unused(f"with {', '.join(plan.name for _, plan in plans)}", **idle)
    if word_vectors:
        TextFile(word_vectors)  # a wrong path should fail now
    tools = Tools(perplexity_model, similarity_model, languagetool, spacy_model, text_metrics)
    dataset = as_dataset(data)
    victims = [as_model(model, dataset) for model in (models if isinstance(models, list) else [models])]
    for victim in victims:
        census(dataset, victim.labels, num_examples)
    names = short_names([victim.name for victim in victims], range(len(victims)))

    runs: list[Run] = []
    notes = []
    with Measurer(tools) as measurer:
        measurer.check()
        for victim, name in zip(victims, names, strict=True):
            for recipe, plan in plans:
                folder = Path(out, _folder_name(name), _folder_name(plan.name))
                log.info("%s against %s", plan.name, name)
                taken = {key: value for key, value in options.items() if plan.accepts_option(key)}
                taken |= {"num_examples": num_examples, "workers": workers, "ray_address": ray_address}
                try:
                    runs.append(attack(victim, dataset, folder, recipe, **taken))
                except CannotRun as error:
                    notes.append(f"Not run against {name}: {plan.name}. {error}")
                    log.warning("%s", notes[-1])
                    continue
                for other, other_name in zip(victims, names, strict=True):
                    if other is not victim:
                        measure_transfer(runs[-1], other, other_name)
        if not runs:
            raise InputError(f"no recipe could run. {notes[0]}")
        write_json(Path(out, NOT_RUN), {"format_version": 1, "notes": notes})
        return write_report(runs, Path(out, "report.html"), measurer)


def _folder_name(name: str) -> str:
    return re.sub(r"[^\w.+-]|^\.", "_", name)
