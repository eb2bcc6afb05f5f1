"""Runs every attack on every model, and writes the report."""

import re
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from textattack_re.analysis.measure import Measurer, Tools
from textattack_re.analysis.report import NOT_RUN, write_report
from textattack_re.analysis.study import short_names
from textattack_re.analysis.transfer import measure_transfer
from textattack_re.data.dataset import as_dataset, census
from textattack_re.data.textfile import TextFile
from textattack_re.errors import CannotRun, InputError, log, reject_unused
from textattack_re.files import PathLike, write_json
from textattack_re.runs.attack import attack
from textattack_re.runs.catalogue import takes
from textattack_re.runs.run_folder import Run
from textattack_re.runs.settings import Settings
from textattack_re.victims.load import as_model

DEFAULT_RECIPES = ("jiang-nv", "re-fast", "re-strict", "pwws")


def compare(models: Any, data: Any, out: PathLike, recipes: Sequence[str] | None = None, **options: Any) -> Path:
    """Write a run folder `out/MODEL/RECIPE` for each model and recipe, and return the path of `out/report.html`.

    `options` are those of `attack` and of `report`. One that only some recipes take goes to those. A recipe that
    cannot run says what it lacks, and the others go on. Finished runs are kept, so the same call resumes.
    """
    recipes = list(dict.fromkeys([recipes] if isinstance(recipes, str) else recipes or DEFAULT_RECIPES))
    for recipe in recipes:
        Settings(recipe)  # an unknown name should fail now
    tools = Tools(**{field.name: options.pop(field.name) for field in fields(Tools) if field.name in options})
    search = options.get("search")
    idle = {
        name: value for name, value in options.items() if not any(takes(recipe, name, search) for recipe in recipes)
    }
    reject_unused(f"with {', '.join(recipes)}", **idle)
    if options.get("word_vectors"):
        TextFile(options["word_vectors"])  # a wrong path should fail now
    dataset = as_dataset(data)
    victims = [as_model(model) for model in (models if isinstance(models, list) else [models])]
    for victim in victims:
        census(dataset, victim.labels, options.get("num_examples"))
    names = short_names([victim.name for victim in victims], range(len(victims)))

    runs: list[Run] = []
    notes = []
    with Measurer(tools) as measurer:
        measurer.check()
        for victim, name in zip(victims, names, strict=True):
            for recipe in recipes:
                folder = Path(out, re.sub(r"[^\w.-]|^\.", "_", name), recipe)
                log.info("%s against %s", recipe, name)
                try:
                    runs.append(
                        attack(
                            victim,
                            dataset,
                            folder,
                            recipe,
                            **{k: v for k, v in options.items() if takes(recipe, k, search)},
                        )
                    )
                except CannotRun as error:
                    notes.append(f"Not run against {name}: {recipe}. {error}")
                    log.warning("%s", notes[-1])
                    continue
                for other, other_name in zip(victims, names, strict=True):
                    if other is not victim:
                        measure_transfer(runs[-1], other, other_name)
        if not runs:
            raise InputError(f"no recipe could run. {notes[0]}")
        write_json(Path(out, NOT_RUN), {"format_version": 1, "notes": notes})
        return write_report(runs, Path(out, "report.html"), measurer)
