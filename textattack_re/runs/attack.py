"""Attacks a data set and writes the run folder, resuming one that was interrupted."""

import gc
import platform
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from textattack_re.data.dataset import Census, Dataset, as_dataset, census, entries
from textattack_re.data.example import Example
from textattack_re.data.opennre import from_row
from textattack_re.errors import CannotRun, InputError, log, require_at_least
from textattack_re.files import PathLike, hash_files, write_json
from textattack_re.runs import run_folder
from textattack_re.runs.jobs import Job, attack_job
from textattack_re.runs.progress import track
from textattack_re.runs.records import ATTACK_RAISED, ERROR, RAISED, Record, prediction
from textattack_re.runs.run_folder import Run
from textattack_re.runs.scoring import Tally
from textattack_re.runs.settings import Settings
from textattack_re.runs.workers import spread
from textattack_re.version import __version__
from textattack_re.victims.engines import EXACT, fastest_engine
from textattack_re.victims.load import as_model
from textattack_re.victims.model import Model

_PACKAGES = ("textattack", "torch", "transformers", "numpy", "nltk", "wordfreq")
_FAILURES_IN_A_ROW = 20
_SAMPLE = 128
_SPOT_CHECKS = 8


def attack(
    model: Any,
    data: Any,
    out: PathLike,
    recipe: str = "re-fast",
    *,
    num_examples: int | None = None,
    engine: str = EXACT,
    workers: int = 1,
    ray_address: str | None = None,
    **settings: Any,
) -> Run:
    """Attack the first `num_examples` of `data`, or all, and write the run folder `out`.

    `model` is whatever `load_model` takes or returns, and `data` whatever `Dataset` takes or is. `settings` are the
    flags of `textattack-re attack` with underscores, such as `query_budget=200`.
    """
    chosen, dataset = Settings.of(recipe=recipe, **settings), as_dataset(data)
    require_at_least(1, workers=workers)
    victim = as_model(model)
    found = census(dataset, victim.labels, num_examples)
    sample = [] if engine == EXACT else list(islice(dataset, _SAMPLE))
    if engine == "auto":  # a resumed run keeps its engine
        manifest = run_folder.read_manifest(Path(out))
        engine = manifest["identity"]["engine"] if manifest else fastest_engine(victim, sample)
    job = attack_job(victim, chosen, dataset, engine, sample)
    return run_job(job, dataset, found, Path(out), engine, workers, ray_address)


def run_job(
    job: Job, data: Dataset, found: Census, out: Path, engine: str, workers: int, ray_address: str | None
) -> Run:
    model, run = job.model, Run(out)
    settings = asdict(job.settings)
    identity = {
        "settings": settings,
        "engine": engine,
        "data_hash": found.hash,
        "model_hash": model.hash,
        "clusters_hash": model.clusters and model.clusters.hash,
        "model_options": model.options,
        "labels": model.labels,
    }
    if "re-entity-swap" in job.settings.recipe:  # names come from the whole file
        identity["names_hash"] = census(data, labelled=False).hash
    if job.settings.word_vectors:
        identity["word_vectors_hash"] = hash_files(job.settings.word_vectors)
    with run_folder.exclusive(out):
        manifest = run_folder.claim(out, identity, versions=_versions(), seconds=0.0, model_seconds=0.0)
        done = run_folder.keep_whole_records(out)
        _spot_check(run, model)
        if done == found.entries and (out / run_folder.SUMMARY).exists():
            return run
        if done:
            log.info("resuming %s after %d examples", out, done)
        (out / run_folder.SUMMARY).unlink(missing_ok=True)
        remaining = islice(enumerate(entries(data, model.labels, found.entries)), done, None)
        records = stop_if_broken(spread(job, remaining, workers, ray_address), any_done=done > 0)
        started, model_started = time.perf_counter(), model.seconds
        try:
            with _sparing_collector():
                run_folder.append(out, track(records, job.settings.recipe, found.entries, done))
        finally:
            manifest["seconds"] += time.perf_counter() - started
            manifest["model_seconds"] += model.seconds - model_started
            write_json(out / run_folder.MANIFEST, manifest)
        summary = Tally(run.records(), model.labels, job.settings.no_relation_label).attack_summary()
        summary["warnings"] += job.warnings()
        origin = {
            "recipe": job.settings.recipe,
            "model": model.name,
            "data": data.name,
            "seed": job.settings.random_seed,
        }
        timing = {
            "seconds": manifest["seconds"],
            "model_seconds": manifest["model_seconds"] if workers == 1 and not ray_address else None,
        }
        details = {"stand_ins": job.stand_ins, **timing, **manifest["identity"], "versions": manifest["versions"]}
        write_json(
            out / run_folder.SUMMARY, {"format_version": run_folder.FORMAT_VERSION, **origin, **summary, **details}
        )
    return run


@contextmanager
def _sparing_collector() -> Iterator[None]:
    """A search makes many small tuples, and each full collection that they trigger walks all of torch's objects."""
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _versions() -> dict[str, str]:
    return {
        "textattack-re": __version__,
        "python": platform.python_version(),
        **{name: version(name) for name in _PACKAGES},
    }


def _spot_check(run: Run, model: Model) -> None:
    """A hash cannot see the weights that a user's own code loads, but recorded predictions can."""
    records = list(islice((record for record in run.records() if record["status"] != ERROR), _SPOT_CHECKS))
    originals: list[Example] = [from_row(record["original"]) for record in records]
    for record, row in zip(records, model(originals), strict=True):
        label, confidence = prediction(model.labels, row)
        if abs(confidence - record["confidence_before"]) > 0.01 or label != record["prediction_before"]:
            raise InputError(
                f"{run.folder} was started with another model: its prediction for example {record['index']} has changed"
            )


def stop_if_broken(records: Iterable[Record], any_done: bool = False) -> Iterator[Record]:
    """Hold back the records of a model that keeps raising, so that they are tried again once it is mended."""
    held: list[Record] = []
    for record in records:
        if record["status"] == ERROR and (held or record["reason"].startswith(RAISED)):
            held.append(record)
            if sum(each["reason"].startswith(RAISED) for each in held) >= _FAILURES_IN_A_ROW:
                any_done = False
                break
        else:
            any_done |= record["status"] != ERROR
            yield from (*held, record)
            held = []
    if held and not any_done:
        # In TextAttack's code the fault may be a resource that one recipe lacks, and not the model.
        kind = CannotRun if held[0]["reason"].startswith(ATTACK_RAISED) else InputError
        raise kind(f"stopped after {len(held)} errors in a row: {held[0]['reason']}")
    yield from held
