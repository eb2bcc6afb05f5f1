"""Runs every attack on every model, and writes the report."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from textattack_re.core.checked import Count, Natural, check, checked
from textattack_re.core.errors import CannotRun, InputError, log, reject_unused
from textattack_re.core.files import PathLike, write_json
from textattack_re.core.outputs import check_output_file, check_output_folder
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.engine.plan import BuiltInPlan, Plan, RecipeLike, draft_plan
from textattack_re.engine.run_folder import MANIFEST, Run
from textattack_re.formats.dataset import as_dataset, census
from textattack_re.formats.textfile import TextFile
from textattack_re.measures.judge import JudgeLike
from textattack_re.reports.measure import Measurer, Tools
from textattack_re.reports.naming import short_name, store_names
from textattack_re.reports.outputs import Outputs, matching
from textattack_re.reports.report import NOT_RUN, write_report
from textattack_re.reports.study import load_results
from textattack_re.reports.text import file_names, numbered, visible
from textattack_re.reports.transfer import measure_transfer
from textattack_re.victims.load import as_model
from textattack_re.victims.model import Model
from textattack_re.workflows.attack import attack

DEFAULT_RECIPES = ("jiang-nv", "re-fast", "re-strict", "pwws")


class _Attack(NamedTuple):
    recipe: RecipeLike
    plan: Plan | BuiltInPlan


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
    spacy_model: PathLike | None = None,
    text_metrics: bool = True,
    judge: bool | JudgeLike | None = None,
    device: str | None = None,
    overwrite: bool = False,
) -> Path:
    """Write a run folder `out/MODEL/RECIPE` for each model and recipe, and return the path of `out/report.html`.

    `models` is one model, a list, or a dict that names them.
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
    attacks = _named_attacks(recipes, search)
    idle = {
        key: value for key, value in options.items() if not any(a.plan.accepts_option(key) for a in attacks.values())
    }
    reject_unused(f"with {', '.join(attacks)}", **idle)
    if word_vectors:
        TextFile(word_vectors)  # a wrong path should fail now
    tools = Tools(perplexity_model, similarity_model, languagetool, spacy_model, text_metrics, device, judge)
    dataset = as_dataset(data)
    victims = _named_models(models, lambda model: as_model(model, dataset, no_relation_label, num_examples))
    for victim in victims.values():
        census(dataset, victim.labels, num_examples)
        if victim.loses_unfinished_work and not victim.identified:
            log.warning("%s stores no replies, so its limit on calls must cover all of its runs at once", victim.name)
    page, folders = Path(out, "report.html"), _run_folders(out, list(victims), list(attacks))
    Outputs(page, list(victims), overwrite)
    check_output_file(
        Path(out, NOT_RUN), is_ours=matching(r'\{\s*"format_version": \d+,\s*"notes": .*'), overwrite=overwrite
    )

    runs: list[Run] = []
    notes = []
    with Measurer(tools) as measurer:
        measurer.start()
        for (model_name, attack_name), folder in folders.items():
            recipe, plan = attacks[attack_name]
            log.info("%s against %s", attack_name, model_name)
            taken = {key: value for key, value in options.items() if plan.accepts_option(key)}
            taken |= {"num_examples": num_examples, "workers": workers, "ray_address": ray_address}
            try:
                runs.append(attack(victims[model_name], dataset, folder, recipe, **taken))
            except CannotRun as error:
                notes.append(f"Not run against {model_name}: {attack_name}. {error}")
                log.warning("%s", notes[-1])
                continue
            store_names(runs[-1], model_name, attack_name)
            for other in (name for name in victims if name != model_name):
                measure_transfer(runs[-1], victims[other], other)
        if not runs:
            raise InputError(f"no recipe could run. {notes[0]}")
        write_json(Path(out, NOT_RUN), {"format_version": 1, "notes": notes})
        results = load_results(runs)
        return write_report(results, Outputs(page, [result.model for result in results], overwrite), measurer)


def _named_attacks(recipes: RecipeLike | Sequence[RecipeLike] | None, search: str | None) -> dict[str, _Attack]:
    """A recipe that is given twice runs once. Different ones that share a name are numbered."""
    given: Sequence[Any] = recipes if isinstance(recipes, list) else [recipes] if recipes else []
    distinct = {
        os.fspath(each) if isinstance(each, str | os.PathLike) else id(each): each for each in given or DEFAULT_RECIPES
    }
    attacks = [_Attack(recipe, draft_plan(recipe, Settings(search=search))) for recipe in distinct.values()]
    return dict(zip(numbered(visible(each.plan.name) for each in attacks), attacks, strict=True))


def _named_models(models: Any, load: Callable[[Any], Model]) -> dict[str, Model]:
    if isinstance(models, Mapping):
        names = [check("models", name, str) for name in models]
        victims = list(map(load, models.values()))
    else:
        is_several = isinstance(models, list) or (isinstance(models, tuple) and not _ends_in_tokenizer(models))
        victims = list(map(load, models if is_several else [models]))
        names = [short_name(victim.name) for victim in victims]
    if not victims or not all(map(str.strip, names)):
        raise InputError("give at least one model, and no empty name")
    return dict(zip(numbered(map(visible, names)), victims, strict=True))


def _ends_in_tokenizer(parts: tuple[Any, ...]) -> bool:
    """A Hugging Face network and its tokenizer are one model."""
    return len(parts) == 2 and hasattr(parts[1], "tokenize")


def _run_folders(out: PathLike, models: list[str], attacks: list[str]) -> dict[tuple[str, str], Path]:
    return {
        (model, attack_name): check_output_folder(Path(out, model_folder, attack_folder), marker=MANIFEST)
        for model, model_folder in zip(models, file_names(models), strict=True)
        for attack_name, attack_folder in zip(attacks, file_names(attacks), strict=True)
    }
