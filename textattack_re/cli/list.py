"""List the recipes or the data formats."""

from argparse import ArgumentParser, Namespace

from textattack_re.runs.catalogue import BUILT_IN, RECIPES


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("what", choices=("recipes", "formats"))


def run(args: Namespace) -> None:
    from textattack_re.data.detect import FORMATS

    recipes = {name: recipe.description for name, recipe in RECIPES.items()}
    recipes |= dict.fromkeys(BUILT_IN, "TextAttack's own, with the entities protected")
    for name, description in (recipes if args.what == "recipes" else FORMATS).items():
        print(f"{name:18}{description}")
