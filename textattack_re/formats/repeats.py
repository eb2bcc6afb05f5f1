"""Finds the rows that say the same thing with different labels, as NYT10 gives a pair several."""

import hashlib
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress

from textattack_re.core.errors import InputError


class Repeats:
    def __init__(self, rows: Iterable[tuple[object, str]]) -> None:
        """From each row's content and label. The rows go to a temporary database, and only the repeats to memory."""
        self._labels: dict[bytes, list[str]] = {}
        with closing(sqlite3.connect("")) as spool:
            spool.execute("create table rows (content blob, label blob)")
            with suppress(InputError):  # the pass that reads the examples reports it, if it gets so far
                encoded = ((_digest(content), label.encode(errors="surrogatepass")) for content, label in rows)
                spool.executemany("insert into rows values (?, ?)", encoded)
            repeated = "select content from rows group by content having min(label) != max(label)"
            for digest, label in spool.execute(f"select * from rows where content in ({repeated}) order by rowid"):
                self._labels.setdefault(digest, []).append(label.decode(errors="surrogatepass"))

    def labels(self, content: object) -> list[str]:
        return self._labels.get(_digest(content), []) if self._labels else []


def _digest(content: object) -> bytes:
    return hashlib.blake2b(ascii(content).encode(), digest_size=16).digest()
