"""An absent flag is None, so each default lives in the function that it reaches."""

from argparse import Namespace
from typing import Any


def given(flags: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(flags, name)) is not None}
