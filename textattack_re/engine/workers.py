"""Spreads a job over Ray actors. Ray restarts a dead one and repeats its share."""

import math
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError
from textattack_re.core.registry import run_file
from textattack_re.engine.ray_connection import connection

_FIRST_CHUNK, _LARGEST_CHUNK = 4, 64  # small ones first, so that progress shows within seconds
_CHUNKS_IN_FLIGHT = 3  # for each worker
_RETRIES = 5


class _Worker:
    def __init__(self, pickled_job: bytes, files: Sequence[Path], threads: int | None) -> None:
        if threads:
            os.environ["OMP_NUM_THREADS"] = str(threads)
        self._pickled_job, self._files = pickled_job, files
        self._job: Any = None

    def run(self, chunk: list[Any]) -> list[Any]:
        # Loading here lets a missing model reach the user as its own error, and not as a dead actor.
        if self._job is None:
            for path in self._files:
                run_file(path)
            self._job = pickle.loads(self._pickled_job)
        return list(self._job(chunk))


def map_over_workers(
    job: Callable[[Iterable[Any]], Iterable[Any]],
    items: Iterable[Any],
    workers: int = 1,
    ray_address: str | None = None,
    files: Sequence[Path] = (),
    uses_gpu: bool = False,
) -> Iterator[Any]:
    """What `job(items)` yields, in order. Each worker first runs the user's `files`, which define parts of the job."""
    if workers == 1 and ray_address is None:
        yield from job(items)
        return
    with connection(workers, ray_address) as ray:
        threads = None if ray_address else max(1, (os.cpu_count() or 1) // workers)
        actor, pickled = _actor_class(ray, workers, uses_gpu), ray.cloudpickle.dumps(job)
        pool = ray.util.ActorPool([actor.remote(pickled, files, threads) for _ in range(workers)])
        try:
            yield from _in_order(pool, iter(items), workers)
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, InputError):
                raise error.cause from None
            raise
        except ray.exceptions.RayActorError as error:
            raise InputError(f"a worker died {_RETRIES + 1} times; run the command again to resume") from error


def _actor_class(ray: Any, workers: int, uses_gpu: bool) -> Any:
    resources = ray.cluster_resources()
    if resources.get("CPU", 0) < workers:
        raise InputError(f"--workers {workers} is more than the cluster's {resources.get('CPU', 0):.0f} CPUs")
    gpus = resources.get("GPU", 0) if uses_gpu else 0
    gpu_share = 1 / math.ceil(workers / gpus) if gpus else 0
    return ray.remote(
        num_cpus=1, num_gpus=gpu_share, max_restarts=_RETRIES, max_task_retries=_RETRIES, scheduling_strategy="SPREAD"
    )(_Worker)


def _in_order(pool: Any, items: Iterator[Any], workers: int) -> Iterator[Any]:
    in_flight, size = 0, _FIRST_CHUNK
    while chunk := list(islice(items, size)):
        size = min(size + _FIRST_CHUNK, _LARGEST_CHUNK)
        pool.submit(lambda worker, part: worker.run.remote(part), chunk)
        if (in_flight := in_flight + 1) >= _CHUNKS_IN_FLIGHT * workers:
            yield from pool.get_next()
            in_flight -= 1
    while pool.has_next():
        yield from pool.get_next()
