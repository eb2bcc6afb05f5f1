"""The errors and warnings that users are meant to see."""

import importlib
import logging
import re
from collections.abc import Iterable
from contextvars import ContextVar
from types import ModuleType

log = logging.getLogger("textattack_re")
on_command_line = ContextVar("on_command_line", default=False)
# Transformers would import TensorFlow, which is slow and noisy. Its note on oneDNN ignores the log level.
QUIET_TENSORFLOW = {"USE_TF": "0", "TF_CPP_MIN_LOG_LEVEL": "3", "TF_ENABLE_ONEDNN_OPTS": "0"}

_FLAG = re.compile(r"(?<![^\s(])--([a-z]+(?:-[a-z]+)*)(?![\w./])")
_OTHER_ARGUMENTS = {"model-batch-size": "batch_size", "no-text-metrics": "text_metrics=False"}


class InputError(ValueError):
    """Bad data, model or settings. The command line prints the message and exits with 2.

    A message is written with flags, such as --query-budget. In Python it names the arguments in their place.
    """

    def __str__(self) -> str:
        message = super().__str__()
        return message if on_command_line.get() else _FLAG.sub(_argument, message)


class CannotRun(InputError):
    """A recipe lacks something that it needs. `compare` goes on with the others."""


class Outage(InputError):
    """The model has stopped answering, whatever it is asked. The run stops, and can resume."""


class ExampleError(ValueError):
    """One example cannot be read or scored. Whoever catches it knows the file and the line."""


def _argument(match: re.Match[str]) -> str:
    return f"`{_OTHER_ARGUMENTS.get(match[1], match[1].replace('-', '_'))}`"


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    return InputError(f"unknown {kind} {name!r}; choose from: {', '.join(choices)}")


def is_given(value: object) -> bool:
    return value is not None and value is not False and not (isinstance(value, tuple | list) and not value)


def reject_unused(context: str, /, **values: object) -> None:
    """Refuse settings that were given but would have no effect."""
    given = [flag(name) for name, value in values.items() if is_given(value)]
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
