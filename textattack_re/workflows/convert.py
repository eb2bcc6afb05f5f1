"""Turns data into another format."""

from itertools import islice
from typing import Any

from textattack_re.core.checked import checked
from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike
from textattack_re.core.registry import files_named
from textattack_re.formats.container import ending_of
from textattack_re.formats.conversion import write_as
from textattack_re.formats.dataset import Dataset, as_dataset
from textattack_re.formats.format import FORMATS, Format, as_format
from textattack_re.formats.staging import staged


@checked
def convert(
    data: Any, out: PathLike, to: Any = None, *, overwrite: bool = False, dry_run: bool = False
) -> dict[str, Any]:
    """Write the data to `out` in the format `to`, which an ending such as .csv, .xml or .pubtator can stand for.

    Returns `format`, the number `written`, their `unit`, and `lost`: what the data had and the new file lacks.
    With `dry_run` the file is not kept.
    """
    dataset = as_dataset(data)
    target = _by_ending(out, dataset) if to is None else as_format(to)
    path = target.check_output(out, [dataset.name, *files_named([to])], overwrite or dry_run)
    with staged(path, keep=not dry_run) as new:
        written, unit, lost = write_as(dataset, target, new)
    return {"format": target.name, "written": written, "unit": unit, "lost": lost}


def _by_ending(out: PathLike, data: Dataset) -> Format:
    formats = [format for format in FORMATS.all().values() if ending_of(out) in format.endings]
    if not formats:
        raise InputError(
            f"the name {out} does not say which format is meant; choose with --to: {', '.join(FORMATS.all())}"
        )
    if len(formats) == 1:
        return formats[0]
    has_entities = any(example.entities for example in islice(data, 1))
    return max(formats, key=lambda format: format.has_entities == has_entities)
