"""Holds the arguments of a public function to its annotations."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

import msgspec

from textattack_re.core.errors import InputError, flag, unknown

Count = Annotated[int, msgspec.Meta(ge=1, description="a whole number of at least 1")]
Natural = Annotated[int, msgspec.Meta(ge=0, description="a whole number of at least 0")]
Positive = Annotated[float, msgspec.Meta(gt=0, description="a number above 0")]
Share = Annotated[float, msgspec.Meta(ge=0, le=1, description="a number between 0 and 1")]
PositiveShare = Annotated[float, msgspec.Meta(gt=0, le=1, description="a number above 0 and at most 1")]

_PLAIN = {bool: "True or False", int: "a whole number", float: "a number", str: "a string"}
_KINDS = {
    type: "a class",
    os.PathLike: "a path",
    Sequence: "a list",
    Iterable: "a list",
    Mapping: "a dict",
    Callable: "a function",
}

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """An unknown argument, or one of the wrong type or out of range, raises an `InputError` that names it."""
    parameters = inspect.signature(function).parameters

    @functools.wraps(function)
    def call(*positional: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        for name in keywords.keys() - parameters.keys():
            raise unknown("setting", name, [each for each in parameters if each != "self"])
        bound = inspect.signature(function).bind(*positional, **keywords)
        hints = get_type_hints(function, include_extras=True)
        for name, value in bound.arguments.items():
            bound.arguments[name] = check(name, value, hints.get(name, Any))
        return function(*bound.args, **bound.kwargs)

    return call


def arguments_of(
    function: Callable[Arguments, Any],
) -> Callable[[Callable[..., None]], Callable[Concatenate[Any, Arguments], None]]:
    """For an `__init__` that passes its arguments on to `function`, so that editors show and check them."""
    return lambda method: method


def check(name: str, value: Any, hint: Any) -> Any:
    """The value, as a plain Python one if it came from numpy or an iterator."""
    if isinstance(value, str) and not value and any(get_origin(each) is os.PathLike for each in _choices(hint)):
        raise InputError(f"{flag(name)} is empty")  # an unset shell variable must not switch anything off
    try:
        return _convert(value, hint)
    except msgspec.ValidationError:
        wanted = dict.fromkeys(_describe(choice) for choice in _choices(hint) if choice is not NoneType)
        raise InputError(f"{flag(name)} must be {' or '.join(wanted)}, not {value!r:.60}") from None


def _choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _convert(value: Any, hint: Any) -> Any:
    for choice in _choices(hint):
        kind = get_origin(choice) or choice
        try:
            if kind in _PLAIN or kind is Annotated:
                return msgspec.convert(value.tolist() if hasattr(value, "tolist") else value, choice)
            if kind in (Sequence, Iterable):
                if isinstance(value, Iterable) and not isinstance(value, str | bytes):
                    return [_convert(item, get_args(choice)[0]) for item in value]
            elif kind is Any or isinstance(value, kind):
                return value
        except msgspec.ValidationError:
            continue
    raise msgspec.ValidationError


def _describe(hint: Any) -> str:
    kind = get_origin(hint) or hint
    if kind is Annotated:
        return get_args(hint)[1].description
    return (_PLAIN | _KINDS).get(kind) or f"a {kind.__name__}"
