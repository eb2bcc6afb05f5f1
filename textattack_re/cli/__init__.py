"""The `textattack-re` command. Each command's file imports what is heavy only when it runs."""

import argparse
import io
import logging
import os
import pkgutil
import sys
from importlib import import_module

from textattack_re.cli.show import printable
from textattack_re.core.errors import QUIET_TENSORFLOW, ExampleError, InputError, log, on_command_line
from textattack_re.version import __version__


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "textattack-re", description="Attack and defend relation classifiers.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for _, name, _ in pkgutil.iter_modules(__path__):
        module = import_module(f"{__name__}.{name}")
        if not hasattr(module, "add_flags"):
            continue
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        module.add_flags(command)
        command.set_defaults(run=module.run)
    commands.add_parser("textattack", help="Run TextAttack's own command line, with our recipes registered.")
    return parser


class _AsText(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ.update(QUIET_TENSORFLOW | os.environ)
    handler, level = logging.StreamHandler(), log.level
    handler.setFormatter(_AsText())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    spelling = on_command_line.set(True)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a redirected stream may have an encoding without ⟦ or →
        sys.stdout.reconfigure(errors="backslashreplace")
    status = 0
    try:
        if arguments[:1] == ["textattack"]:
            import_module("textattack_re.ta.command").main(arguments[1:])
        else:
            flags = build_parser().parse_args(arguments)
            status = flags.run(flags) or 0
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, ExampleError, OSError) as error:
        print(printable(f"textattack-re: error: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("textattack-re: interrupted; the same command resumes a run, an audit or a training", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = True
        on_command_line.reset(spelling)
    return status
