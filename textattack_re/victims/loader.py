"""The contract of a model loader, and the loaders by name."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from textattack_re.core.registry import Registry

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Loader:
    function: Callable[..., Any]
    matches: Callable[[Any], bool] | None  # None if it is chosen by its name, as a prefix
    last_resort: bool

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]

    def accepts_option(self, option: str) -> bool:
        return option in list(inspect.signature(self.function).parameters)[1:]


LOADERS = Registry[Loader]("model loader", "textattack_re.victims.loaders", "textattack_re.loaders")


def register_loader(
    name: str, *, matches: Callable[[Any], bool] | None = None, last_resort: bool = False
) -> Callable[[Function], Function]:
    """Make a function load `--model name:REST`, or with `matches`, whichever paths, names or objects that accepts.

    The function gets REST or the match, and those options of `load_model` that it has parameters for. It returns
    anything that `load_model` takes. A `last_resort` is asked only after all other loaders.

    @register_loader("joblib")
    def load(path):
        return joblib.load(path)
    """

    def register(function: Function) -> Function:
        LOADERS.add(name if matches else f"{name}:", Loader(function, matches, last_resort))
        return function

    return register


def split_prefix(spec: Any) -> tuple[str, Any]:
    """Such as ("openai:", "NAME"). The prefix is empty where no loader has it."""
    if isinstance(spec, str):
        name, colon, rest = spec.partition(":")
        if colon and name.lower() + colon in LOADERS.all():
            return name.lower() + colon, rest.strip()
    return "", spec


def matching_loader(spec: Any) -> Loader | None:
    loaders = sorted(LOADERS.all().values(), key=lambda loader: loader.last_resort)
    return next((loader for loader in loaders if loader.matches and loader.matches(spec)), None)


def is_a(*class_names: str) -> Callable[[Any], bool]:
    """Matches objects by the name of a class or a base, so that no library is imported to rule it out."""
    return lambda spec: any(kind.__name__ in class_names for kind in type(spec).__mro__)
