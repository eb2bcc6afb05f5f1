"""List what is registered: recipes, searches, data formats, model loaders or checks."""

from argparse import ArgumentParser, Namespace

from textattack_re.cli import show


def _recipes() -> dict[str, str]:
    from textattack_re.core.recipe import RECIPES

    return {name: recipe.description for name, recipe in RECIPES.all().items()}


def _searches() -> dict[str, str]:
    from textattack_re.core.search import SEARCHES

    return {name: search.description for name, search in SEARCHES.all().items()}


def _formats() -> dict[str, str]:
    from textattack_re.formats.format import FORMATS

    return {name: format.description for name, format in FORMATS.all().items()}


def _loaders() -> dict[str, str]:
    from textattack_re.victims.loader import LOADERS

    return {name: loader.description for name, loader in LOADERS.all().items()}


def _checks() -> dict[str, str]:
    from textattack_re.core.check import CHECKS

    return {name: check.question() for name, check in CHECKS.all().items()}


_KINDS = {"recipes": _recipes, "searches": _searches, "formats": _formats, "loaders": _loaders, "checks": _checks}


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("what", nargs="?", choices=_KINDS, help="default: all of them")


def run(args: Namespace) -> None:
    for kind in [args.what] if args.what else _KINDS:
        if not args.what:
            print(f"\n# {kind}")
        for name, description in _KINDS[kind]().items():
            print(show.printable(f"{name:17} {description}"))
