"""A program written against a release must work in every later one. Add a file for a new release; never edit one."""

import argparse
import functools
import inspect
import json
import typing

import pytest

import textattack_re as tre
import textattack_re.ta
from tests import toys
from textattack_re.cli import build_parser

RELEASED = json.loads((toys.ROOT / "tests/stored/1/surface.json").read_text())


@pytest.mark.parametrize("name", RELEASED["python"])
def test_a_released_name_takes_its_released_arguments(name):
    found = functools.reduce(getattr, name.split("."), tre)
    assert name.removeprefix("ta.").split(".")[0] in (textattack_re.ta if name.startswith("ta.") else tre).__all__
    if released := RELEASED["python"][name]:
        parameters = {key: p for key, p in inspect.signature(found).parameters.items() if key != "self"}
        positional = [key for key, p in parameters.items() if p.kind == p.POSITIONAL_OR_KEYWORD]
        named = [p for p in parameters.values() if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        assert positional[: len(released["positional"])] == released["positional"]
        assert set(released["keywords"]) <= parameters.keys()
        assert {p.name for p in named if p.default is p.empty} <= set(released["required"])


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_released_command_takes_its_released_flags(command):
    parser = build_parser()
    for word in command.split():
        (commands,) = (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
        parser = commands.choices[word]
    assert set(RELEASED["commands"][command]) <= parser._option_string_actions.keys()


@pytest.mark.parametrize("name", [name for name in tre.__all__ if inspect.isfunction(getattr(tre, name))])
def test_an_editor_can_see_every_argument(name):
    function = getattr(tre, name)
    parameters = inspect.signature(function).parameters
    assert not any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values())
    assert parameters.keys() <= typing.get_type_hints(function).keys()
