"""Which runs attacked the same model, and what the tables call each model and attack."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from textattack_re.core.files import check_version, read_json, write_json
from textattack_re.engine.run_folder import Run
from textattack_re.reports.text import numbered, visible

FORMAT_VERSION = 1
NAMES = "names.json"
STAND_IN_MARK = "†"
_ANSWERS_COMPARED = 200
_TOLERANCE = 0.01  # in confidence, which moves a little with the batch and the device


def store_names(run: Run, model: str, attack: str) -> None:
    """`compare` leaves its names in the run folder, so that `report` uses them too."""
    write_json(run.folder / NAMES, {"format_version": FORMAT_VERSION, "model": model, "attack": attack})


def _stored_names(run: Run) -> dict[str, Any]:
    path = run.folder / NAMES
    if path.exists():
        return check_version(read_json(path), path, "a run's names", FORMAT_VERSION)
    return {"model": short_name(run.summary["model"]), "attack": run.summary["recipe"]}


def short_name(model: str) -> str:
    """Without its folders."""
    return Path(model).name or model


class _Victim:
    """What a run tells of its model. A live object has no hash, so its answers are evidence too."""

    def __init__(self, run: Run) -> None:
        summary = run.summary
        self.name = visible(_stored_names(run)["model"])
        self.identity = [self.name, *(summary[key] for key in ("model_hash", "clusters_hash", "model_options"))]
        records = () if summary.get("varies") else islice(run.records(), _ANSWERS_COMPARED)
        self.answers = {
            repr(record["original"]): (record["prediction_before"], record["confidence_before"])
            for record in records
            if record["prediction_before"] is not None
        }

    def could_be(self, other: "_Victim") -> bool:
        shared = self.answers.keys() & other.answers.keys()
        return self.identity == other.identity and all(_agree(self.answers[x], other.answers[x]) for x in shared)


def _agree(first: tuple[str, float], second: tuple[str, float]) -> bool:
    could_be_a_tie = first[1] <= 0.5 + _TOLERANCE
    return abs(first[1] - second[1]) <= _TOLERANCE and (first[0] == second[0] or could_be_a_tie)


def model_names(runs: Sequence[Run]) -> list[str]:
    """Different models that share a name are numbered."""
    models: list[_Victim] = []
    positions = []
    for victim in map(_Victim, runs):
        position = next((i for i, model in enumerate(models) if model.could_be(victim)), len(models))
        if position == len(models):
            models.append(victim)
        models[position].answers |= victim.answers
        positions.append(position)
    names = numbered(model.name for model in models)
    return [names[position] for position in positions]


def names_in_studies(runs: Sequence[Run], models: Sequence[str]) -> list[dict[str, str]]:
    """For each run, what the report calls the models that its own study knew by their names."""
    studies = [run.folder.resolve().parent.parent for run in runs]
    names: dict[Path, dict[str, str]] = defaultdict(dict)
    for run, study, model in zip(runs, studies, models, strict=True):
        names[study].setdefault(_stored_names(run)["model"], model)
    return [names[study] for study in studies]


def attack_names(runs: Sequence[Run], models: Sequence[str]) -> list[str]:
    """The recipe's name, and in brackets whatever tells it from other runs of that recipe on one model."""
    recipes = [_stored_names(run)["attack"] for run in runs]
    summaries = [run.summary for run in runs]
    traits = list(map(_traits, summaries))
    twins = defaultdict(list)
    for model, recipe, own in zip(models, recipes, traits, strict=True):
        twins[model, recipe].append(own)
    telling: dict[str, set[str]] = defaultdict(set)
    for (_, recipe), group in twins.items():
        telling[recipe] |= {key for own in group for key in own if any(own[key] != each.get(key) for each in group)}
    goals_differ = len({own["goal"] for own in traits}) > 1

    names, seen = [], []
    for model, recipe, own, summary in zip(models, recipes, traits, summaries, strict=True):
        keys = set(telling[recipe])
        if goals_differ and own["goal"] != "untargeted":
            keys.add("goal")
        details = [detail for key, detail in own.items() if key in keys]
        seen.append((model, recipe, tuple(details)))
        if (count := seen.count(seen[-1])) > 1:
            details.append(str(count))
        name = f"{recipe} ({', '.join(details)})" if details else recipe
        names.append(visible(name + STAND_IN_MARK if summary["stand_ins"] else name))
    return names


def setting_names(runs: Sequence[Run], models: Sequence[str]) -> list[str]:
    """The model's name, with the goal or the data in brackets where its runs differ in them."""
    summaries = [run.summary for run in runs]
    traits = list(map(_traits, summaries))
    settings = [
        (model, own["goal"], summary["data_hash"])
        for model, own, summary in zip(models, traits, summaries, strict=True)
    ]
    distinct = dict(zip(settings, traits, strict=True))
    names = []
    for (model, *_), own in distinct.items():
        siblings = [other for (other_model, *_), other in distinct.items() if other_model == model]
        details = [own[key] for key in ("goal", "data", "examples") if any(each[key] != own[key] for each in siblings)]
        names.append(visible(f"{model} ({', '.join(details)})" if details else model))
    named = dict(zip(distinct, numbered(names), strict=True))
    return [named[setting] for setting in settings]


def _traits(summary: dict[str, Any]) -> dict[str, str]:
    """Each thing in which two runs of a recipe can differ, in a few words."""
    settings = dict(summary["settings"])
    del settings["recipe"]
    goal, target = settings.pop("goal"), settings.pop("target_label")
    traits = {"goal": f"to {target}" if target else goal}
    for key, value in (settings | {"engine": summary["engine"]}).items():
        if isinstance(value, list):
            value = " ".join(value) or "none"
        traits[key] = f"{key.replace('_', ' ')} {'default' if value is None else short_name(str(value)):.40}"
    return traits | {"data": short_name(summary["data"]), "examples": f"{summary['examples']} examples"}
