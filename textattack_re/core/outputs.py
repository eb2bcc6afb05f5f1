"""The one place that decides whether a path may be written. Commands ask before their long work."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike


def check_output_file(
    out: PathLike,
    *,
    inputs: Iterable[object] = (),
    is_ours: Callable[[Path], bool] | None = None,
    overwrite: bool | None = None,
) -> Path:
    """An existing file is replaced only if `is_ours` knows it as this command's own output, or with `overwrite`.

    `overwrite` is None where the command has no such flag. Not even that replaces one of the `inputs`.
    """
    path = Path(out)
    _refuse_inputs(path, inputs)
    if path.is_dir():
        raise InputError(f"{path} is a folder, and a file name is needed")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file")
    if path.exists() and not overwrite and not (is_ours and is_ours(path)):
        cause = "exists, and this command did not write it" if is_ours else "exists"
        remedy = "choose another --out" if overwrite is None else "choose another --out, or pass --overwrite"
        raise InputError(f"{path} {cause}; {remedy}")
    _require_writable(path.parent)
    return path


def check_output_folder(out: PathLike, *, inputs: Iterable[object] = (), marker: str | None = None) -> Path:
    """The folder must be new or empty, or hold the file `marker`, by which this command knows its own output."""
    path = Path(out)
    _refuse_inputs(path, inputs)
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, and a folder is needed")
    is_ours = marker is not None and (path / marker).is_file()
    if path.exists() and not is_ours and any(not entry.name.startswith(".") for entry in path.iterdir()):
        raise InputError(f"{path} already holds other files; choose a new or empty folder")
    _require_writable(path)
    return path


def _refuse_inputs(path: Path, inputs: Iterable[object]) -> None:
    for source in inputs:
        if isinstance(source, str | os.PathLike) and path.exists() and os.path.exists(source) and path.samefile(source):
            raise InputError(f"{path}: the output would overwrite an input; choose another --out")


def _require_writable(folder: Path) -> None:
    while not folder.exists():
        folder = folder.parent
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, so nothing can be written under it")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"{folder}: no permission to write here")
