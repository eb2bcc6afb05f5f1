"""Finds parts by name: ours, other packages', and those in a user's file."""

import importlib
import pkgutil
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, TypeVar

from textattack_re.core.errors import InputError, first_line, log, unknown
from textattack_re.core.files import hash_files

Part = TypeVar("Part")

IN_FILE = re.compile(r"(.+\.py)(?::(\w+))?")


class Registry(Generic[Part]):
    """The parts of one kind.

    Ours register themselves when the modules of `package` are imported, so those import what is heavy only when they
    run. Another package names a module that does the same in the entry-point group `group`.
    """

    def __init__(self, kind: str, package: str, group: str) -> None:
        self.kind, self._package, self._group = kind, package, group
        self._parts: dict[str, Part] = {}
        self._our_names: set[str] = set()
        self._has_ours = self._has_plug_ins = False

    def add(self, name: str, part: Part, source: object = None) -> None:
        """`source` is the function or class behind `part`. A user's may not pass for one of ours."""
        if source is None or is_ours(source):
            self._our_names.add(name)
        elif name in self.ours() and name in self._our_names:
            raise InputError(f"the {self.kind} {name!r} comes with textattack-re; give yours another name")
        self._parts[name] = part

    def ours(self) -> dict[str, Part]:
        """What is registered so far, without the time that looking for plug-ins takes."""
        if not self._has_ours:
            self._has_ours = True
            for module in pkgutil.iter_modules(importlib.import_module(self._package).__path__):
                importlib.import_module(f"{self._package}.{module.name}")
        return dict(sorted(self._parts.items()))

    def all(self) -> dict[str, Part]:
        self.ours()
        if not self._has_plug_ins:
            from importlib.metadata import entry_points

            self._has_plug_ins = True
            for entry in entry_points(group=self._group):
                try:
                    entry.load()
                except Exception as error:  # one broken package must not stop every command
                    log.warning("the plug-in %s failed to load: %s", entry.value, first_line(error))
        return self.ours()

    def get(self, name: str) -> Part:
        if name not in self.ours() and name not in self.all():
            raise unknown(self.kind, name, self.all())
        return self._parts[name]


def is_ours(part: object) -> bool:
    """Whether this package defines a function, a class, or an object's class."""
    return str(getattr(part, "__module__", "")).startswith("textattack_re.")


def load_from_file(spec: str, default: str) -> Any:
    """The object that `file.py:name` names. Without a name, it is the one called `default`."""
    match = IN_FILE.fullmatch(spec)
    assert match, "callers test IN_FILE first"
    path, attribute = Path(match[1]), match[2] or default
    module = run_file(path)
    if not hasattr(module, attribute):
        raise InputError(f"{path} defines no {attribute!r}; write {path}:NAME")
    return getattr(module, attribute)


def files_named(specs: Iterable[object]) -> tuple[Path, ...]:
    matches = (IN_FILE.fullmatch(spec) for spec in specs if isinstance(spec, str))
    return tuple(Path(match[1]).absolute() for match in matches if match)


def absolute_spec(spec: str) -> str:
    """Workers may start in another folder."""
    match = IN_FILE.fullmatch(spec)
    return str(Path(spec).absolute()) if Path(match[1] if match else spec).exists() else spec


def run_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    module = ModuleType(f"_user_file_{hash_files(path)[:12]}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent.resolve()))  # as for a script, the file can import its neighbours
    try:
        # Not through the import system, whose cached byte code misses a change within the same second.
        exec(compile(path.read_bytes(), module.__file__, "exec"), module.__dict__)
    except Exception as error:
        raise InputError(f"{path} failed to load: {first_line(error)}") from error
    finally:
        sys.path.remove(str(path.parent.resolve()))
    return module
