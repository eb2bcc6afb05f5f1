"""A run folder: what it was started with, its records, and its summary."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike, atomic, check_version, read_json, write_json
from textattack_re.core.outputs import check_output_folder
from textattack_re.core.record import Record

FORMAT_VERSION = 1
MANIFEST, RESULTS, SUMMARY = "manifest.json", "results.jsonl", "summary.json"
MEASUREMENTS, TRANSFER, AUDIT = "measurements.json", "transfer.json", "audit.json"
_LOCK = ".lock"


@dataclass(frozen=True)
class Run:
    """A run folder. `summary` is summary.json, and `records()` reads results.jsonl."""

    folder: Path

    def __init__(self, folder: PathLike) -> None:
        object.__setattr__(self, "folder", Path(folder))

    @property
    def summary(self) -> dict[str, Any]:
        if not (path := self.folder / SUMMARY).exists():
            if (self.folder / AUDIT).exists():
                raise InputError(f"{self.folder} holds an audit, whose figures are in {AUDIT}")
            started = (self.folder / MANIFEST).exists()
            raise InputError(
                f"{self.folder}: "
                + ("the run is unfinished; repeat its command to resume" if started else "not a run folder")
            )
        return check_version(read_json(path), path, "a run's summary", FORMAT_VERSION)

    def records(self) -> Iterator[Record]:
        if not self.folder.is_dir():
            raise InputError(f"{self.folder}: not a run folder")
        if not (path := self.folder / RESULTS).exists():
            return
        with path.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                try:
                    yield json.loads(line)
                except ValueError as error:
                    raise InputError(f"{path}, line {number}: the record is damaged") from error


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """The operating system releases the lock however the process ends."""
    check_output_folder(folder, marker=MANIFEST)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder} is in use by another process") from None
    try:
        yield
    finally:
        lock.release()


def read_manifest(folder: Path) -> dict[str, Any] | None:
    path = folder / MANIFEST
    if not path.exists():
        return None
    manifest = check_version(read_json(path), path, "a run's manifest", FORMAT_VERSION)
    if "identity" not in manifest:
        raise InputError(f"{path}: not a run's manifest")
    return manifest


def release_if_empty(folder: Path) -> None:
    """A run that stopped before its first record, such as for a fault in a recipe, leaves nothing to protect."""
    if (folder / RESULTS).is_file() and not (folder / RESULTS).stat().st_size and read_manifest(folder):
        (folder / MANIFEST).unlink()


def is_audit(manifest: dict[str, Any] | None) -> bool:
    return manifest is not None and "audit" in manifest["identity"]


def claim(folder: Path, identity: dict[str, Any], **details: Any) -> dict[str, Any]:
    """Start the folder, or make sure that it was started with the same identity. Returns its manifest."""
    identity = json.loads(json.dumps(identity))
    manifest = read_manifest(folder)
    if manifest is None:
        manifest = {"format_version": FORMAT_VERSION, "identity": identity, **details}
        write_json(folder / MANIFEST, manifest)
    elif is_audit(manifest) != ("audit" in identity):
        raise InputError(
            f"{folder} holds {'an' if is_audit(manifest) else 'a run that is no'} audit; choose another --out"
        )
    elif differences := list(_differences(manifest["identity"], identity)):
        raise InputError(
            f"{folder} was started with other settings, data or model ({'; '.join(differences)}); choose another --out"
        )
    return manifest


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    # A setting that a later release adds is not in `old`, and counts as unchanged while it is unset.
    for key in dict.fromkeys([*old, *new]):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from _differences(old[key], new[key])
        elif old.get(key) != new.get(key):
            yield f"{key} was {old.get(key)!r:.40}, now {new.get(key)!r:.40}"


def keep_whole_records(folder: Path) -> int:
    """Cut off a torn last line, and count the records before it."""
    path = folder / RESULTS
    path.touch()
    count = size = 0
    with path.open("rb+") as stream:
        for line in stream:
            try:
                whole = line.endswith(b"\n") and json.loads(line)["index"] == count
            except (ValueError, LookupError, TypeError):
                whole = False
            if not whole:
                if stream.read(1):
                    raise InputError(
                        f"{path}, line {count + 1}: the record is damaged; delete it and all later lines to resume"
                    )
                stream.truncate(size)
                break
            count, size = count + 1, size + len(line)
    return count


def append(folder: Path, records: Iterable[Record]) -> None:
    with (folder / RESULTS).open("a", encoding="ascii", newline="\n", buffering=1) as stream:
        for record in records:
            stream.write(json.dumps(record) + "\n")


def replace_records(folder: Path, newer: dict[int, Record]) -> None:
    with atomic(folder / RESULTS) as temporary, temporary.open("w", encoding="ascii", newline="\n") as stream:
        for record in Run(folder).records():
            stream.write(json.dumps(newer.get(record["index"], record)) + "\n")


def drop_derived(folder: Path, others: Iterable[str] = ()) -> None:
    """What was worked out from the records goes before they change."""
    for name in (SUMMARY, MEASUREMENTS, TRANSFER, *others):
        (folder / name).unlink(missing_ok=True)
