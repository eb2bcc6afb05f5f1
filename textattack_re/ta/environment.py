"""Imports TextAttack without the downloads that it would start, and with the NLTK data that it needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import nltk

from textattack_re.language.networks import quietly
from textattack_re.language.nltk_data import CORPORA, is_installed, packaged_root, textattack_marker


@contextmanager
def no_nltk_download() -> Iterator[None]:
    """`WordSwapWordNet` asks for a download each time that it is built, of data that English does not need."""
    with patch.object(nltk, "download", return_value=False):
        yield


def _import_textattack() -> None:
    if not all(is_installed(f"corpora/{name}") for name in CORPORA):
        nltk.data.path.append(str(packaged_root()))  # last, so that a user's own data wins
    marker: Path = textattack_marker()
    if borrowed := not marker.exists():
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    try:
        with no_nltk_download(), quietly():  # which also undoes its changes to the environment
            import textattack  # noqa: F401
    finally:
        if borrowed:  # plain TextAttack can still fetch its data some other time
            marker.unlink(missing_ok=True)


_import_textattack()
