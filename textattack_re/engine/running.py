"""Takes a run folder to the end of its records: starting, resuming, or trying its errors again."""

import functools
import gc
import platform
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from textattack_re.core.errors import CannotRun, InputError, Outage, log, on_command_line
from textattack_re.core.files import write_json
from textattack_re.core.progress import track
from textattack_re.core.record import ATTACK_RAISED, ERROR, Record, has_raised
from textattack_re.engine import run_folder
from textattack_re.engine.jobs import Entries, Job
from textattack_re.engine.recheck import recheck
from textattack_re.engine.run_folder import Run
from textattack_re.engine.workers import map_over_workers
from textattack_re.formats.dataset import Census, Dataset, entries
from textattack_re.version import __version__
from textattack_re.victims.calls import CallsLost

_PACKAGES = ("textattack", "torch", "transformers", "numpy", "nltk", "wordfreq")
_FAILURES_IN_A_ROW = 20
_COST_SAMPLE = 16


@contextmanager
def completed_run(
    job: Job,
    data: Dataset,
    found: Census,
    out: Path,
    identity: dict[str, Any],
    description: str,
    workers: int = 1,
    ray_address: str | None = None,
) -> Iterator[dict[str, Any]]:
    """Yields the manifest once every example has a record. The folder stays locked while its summary is written.

    `identity` is what decides the results, beside the data and the model.
    """
    model = job.model
    identity = identity | {
        "data_hash": found.hash,
        "model_hash": model.hash,
        "clusters_hash": model.clusters and model.clusters.hash,
        "model_options": model.options,
        "labels": model.labels,
    }

    def work(chosen: Callable[[int], bool]) -> Iterator[Record]:
        wanted: Entries = (pair for pair in enumerate(entries(data, model.labels, found.entries)) if chosen(pair[0]))
        return map_over_workers(job, wanted, workers, ray_address, job.files, model.uses_gpu)

    with run_folder.exclusive(out):
        run_folder.release_if_empty(out)
        manifest = run_folder.claim(out, identity, versions=_versions(), seconds=0.0, model_seconds=0.0)
        if model.loses_unfinished_work:
            job.max_open = 1  # the calls for an example that is still open at the limit are wasted
        if not (done := _reusable_records(job, out, found.entries)):
            manifest |= {"versions": _versions(), "seconds": 0.0, "model_seconds": 0.0}
        failed = {record["index"] for record in Run(out).records() if has_raised(record)}
        announce_cost(job, data, found.entries - done + len(failed))
        with _accounting(job, out, manifest), _sparing_collector(), _noting_progress(job, out, done - len(failed)):
            if failed:
                _retry(job, out, track(work(failed.__contains__), "trying errors again", len(failed)))
            if done < found.entries:
                if done:
                    log.info("resuming %s after %d examples", out, done)
                else:
                    log.info("%s: %s examples", description, f"{found.entries:,}")
                run_folder.drop_derived(out, job.derived)
                records = stop_if_broken(work(lambda index: index >= done), any_done=done > len(failed))
                run_folder.append(out, track(records, description, found.entries, done))
        yield manifest


def announce_cost(job: Job, data: Dataset, count: int) -> None:
    if not job.model.is_costly or not count:
        return
    limit = "--max-calls sets a limit" if on_command_line.get() else "max_calls sets a limit"
    if (each := job.most_calls(list(islice(data, min(count, _COST_SAMPLE))))) is None:
        log.warning("%d examples may each take hundreds of calls to %s; %s", count, job.model.name, limit)
    else:
        total = f"{each * count + job.model.usage.check_calls:,}"
        log.warning("this may take up to %s calls to %s (%d for each example); %s", total, job.model.name, each, limit)


def _reusable_records(job: Job, out: Path, total: int) -> int:
    """How many of the stored records stand. A model that visibly differs from theirs is refused."""
    done = run_folder.keep_whole_records(out)
    recheck(Run(out), job.model)
    is_finished = done == total and not any(map(has_raised, Run(out).records()))
    if done and not (job.model.identified and job.is_identified) and (is_finished or job.proves):
        what = job.model.name if job.is_identified else "the recipe"
        log.info("%s may have changed in ways that cannot be seen, so %s is computed again", what, out)
        run_folder.drop_derived(out, job.derived)
        (out / run_folder.RESULTS).write_bytes(b"")
        return 0
    return done


def _retry(job: Job, out: Path, records: Iterable[Record]) -> None:
    mended: dict[int, Record] = {}
    try:
        mended.update((record["index"], record) for record in records if not has_raised(record))
    finally:  # another outage keeps what was mended before it
        if mended:
            run_folder.drop_derived(out, job.derived)
            run_folder.replace_records(out, mended)


@contextmanager
def _noting_progress(job: Job, out: Path, before: int) -> Iterator[None]:
    """At --max-calls, resuming is promised only if it will get further."""
    try:
        yield
    except CallsLost as error:
        done = sum(not has_raised(record) for record in Run(out).records())
        starts_again = job.proves and not (job.model.identified and job.is_identified)
        if done == before or starts_again or not job.model.budget:
            raise
        raise Outage(
            f"stopped at --max-calls {job.model.budget.limit} with {done} examples done; the same command resumes"
        ) from error


@contextmanager
def _accounting(job: Job, out: Path, manifest: dict[str, Any]) -> Iterator[None]:
    started, model_started = time.perf_counter(), job.model.usage.seconds
    try:
        yield
    finally:
        manifest["seconds"] += time.perf_counter() - started
        manifest["model_seconds"] += job.model.usage.seconds - model_started
        write_json(out / run_folder.MANIFEST, manifest)


@contextmanager
def _sparing_collector() -> Iterator[None]:
    """A search makes many small tuples, and each full collection that they trigger walks all of torch's objects."""
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@functools.cache
def _versions() -> dict[str, str]:
    return {
        "textattack-re": __version__,
        "python": platform.python_version(),
        **{name: version(name) for name in _PACKAGES},
    }


def stop_if_broken(records: Iterable[Record], any_done: bool = False) -> Iterator[Record]:
    """Hold back the records of a model that keeps raising, so that they are tried again once it is mended."""
    held: list[Record] = []
    for record in records:
        if has_raised(record) or (held and record["status"] == ERROR):
            held.append(record)
            if sum(map(has_raised, held)) >= _FAILURES_IN_A_ROW:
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
