"""Files and folders that are made, and perhaps checked, under their own names before they take their place."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staged(path: Path, keep: bool = True) -> Iterator[Path]:
    """Unlike `atomic`, it keeps the name's ending, and replaces a folder. Hidden entries, such as .git, stay."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as stage:
        new = Path(stage, path.name)
        yield new
        if not keep:
            return
        if path.is_dir():
            for hidden in path.glob(".*"):
                hidden.replace(new / hidden.name)
            path.replace(Path(stage, f"{path.name}.old"))
        new.replace(path)
