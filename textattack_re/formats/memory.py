"""Rows that are not in a text file: lists, pandas frames and Hugging Face data sets."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from textattack_re.core.errors import ExampleError, InputError, first_line, reject_unused
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.formats.container import Container, Fields, Rows, class_name
from textattack_re.formats.stored import to_row
from textattack_re.formats.textfile import create


class InMemory(Container):
    """Written back as JSON Lines."""

    unit = "row"

    def __init__(self, data: Any, split: str | None) -> None:
        if isinstance(data, str | os.PathLike):
            data = _load_hugging_face(str(data))
        if isinstance(data, Mapping):
            if split not in data and (split or len(data) != 1):
                raise InputError(f"choose a split with --split: {', '.join(data)}")
            data = data[split or next(iter(data))]
        else:
            reject_unused("with data that has no splits", split=split)
        features = getattr(data, "features", None) or {}
        self._class_names = {name: kind.names for name, kind in features.items() if hasattr(kind, "names")}
        if hasattr(data, "iloc"):
            data = data.to_dict("records")
        if not isinstance(data, Iterable):
            raise InputError(f"cannot read examples from {type(data).__name__}")
        self._data = data if hasattr(data, "__len__") else list(data)

    def rows(self) -> Rows:
        for number, item in enumerate(self._data, 1):
            yield number, self._fields(item)

    def _fields(self, item: Any) -> Fields | ExampleError:
        if isinstance(item, Example):
            return to_row(item)
        if isinstance(item, str):
            return {"text": item}
        if isinstance(item, tuple | list) and len(item) in (2, 3):
            return dict(zip(("text", "label") if len(item) == 2 else ("text", "text_pair", "label"), item, strict=True))
        if not isinstance(item, Mapping):
            return ExampleError(f"expected a dict, a text or (text, label), not {type(item).__name__}")
        row = json.loads(json.dumps(dict(item), default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v)))
        for column, names in self._class_names.items():
            row[column] = class_name(row[column], names)
        return row

    def write(self, path: PathLike, rows: Iterable[Fields], added: Sequence[str] = ()) -> None:
        with create(path) as stream:
            stream.writelines(json.dumps(row) + "\n" for row in rows)


def _load_hugging_face(name: str) -> Any:
    if not name:
        raise InputError("the data's name is empty")
    import datasets

    try:
        if any(Path(name, marker).exists() for marker in ("state.json", "dataset_dict.json")):
            return datasets.load_from_disk(name)
        return datasets.load_dataset(name) if Path(name).exists() else datasets.load_dataset(*name.split(":", 1))
    except Exception as error:
        raise InputError(f"{name}: not a file, nor a data set that could be loaded ({first_line(error)})") from error
