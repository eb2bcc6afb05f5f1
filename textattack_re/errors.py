"""The errors and warnings that users are meant to see."""

import importlib
import logging
from collections.abc import Iterable
from types import ModuleType

log = logging.getLogger("textattack_re")


class InputError(ValueError):
    """Bad data, model or settings. The command line prints the message and exits with 2."""


class CannotRun(InputError):
    """A recipe lacks something that it needs. `compare` goes on with the others."""


class ExampleError(ValueError):
    """One example cannot be read or scored. Whoever catches it knows the file and the line."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    return InputError(f"unknown {kind} {name!r}; choose from: {', '.join(choices)}")


def require_at_least(minimum: float, **values: float | None) -> None:
    for name, value in values.items():
        if value is not None and not value >= minimum:
            raise InputError(f"{flag(name)} must be at least {minimum}, not {value}")


def require_share(**values: float | None) -> None:
    for name, value in values.items():
        if value is not None and not 0 <= value <= 1:
            raise InputError(f"{flag(name)} must be between 0 and 1, not {value}")


def reject_unused(context: str, **values: object) -> None:
    """Refuse settings that were given but would have no effect."""
    given = [flag(name) for name, value in values.items() if value is not None and value is not False and value != ()]
    if given:
        raise InputError(f"{', '.join(given)} cannot be used {context}")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def first_line(error: BaseException) -> str:
    message = str(error).strip().partition("\n")[0]
    return message if isinstance(error, InputError | ExampleError) else f"{type(error).__name__}: {message}"


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{module} is needed here ({error}); install the extra, in a clone: pip install '.[{extra}]'"
        ) from error
