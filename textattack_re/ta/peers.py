"""A data set that each of its texts can point to, without carrying it along to another process."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from textattack_re.core.example import Example


class Peers:
    """TextAttack's --parallel pickles every example for a worker. Then the data goes to one temporary file."""

    def __init__(self, examples: Sequence[Example] | None, path: Path | None = None) -> None:
        self._examples, self._path = examples, path

    def __iter__(self) -> Iterator[Example]:
        if self._examples is None:
            assert self._path is not None
            self._examples = pickle.loads(self._path.read_bytes())
        return iter(self._examples or ())

    def __reduce__(self) -> Any:
        if self._path is None:
            with tempfile.NamedTemporaryFile(prefix="textattack-re-", delete=False) as stream:
                pickle.dump(self._examples, stream)
            self._path = Path(stream.name)
            weakref.finalize(self, self._path.unlink, missing_ok=True)
        return Peers, (None, self._path)
