"""The flags that `train` and `augment` share for counterfactuals."""

from argparse import ArgumentParser, Namespace
from typing import Any

from textattack_re.cli.flags.common import given


def add_counterfactual(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("counterfactuals").add_argument
    add(
        "--counterfactual",
        nargs="*",
        action="extend",
        metavar="CHECK",
        help="changed sentences with their right labels, against these checks of the audit: negation, co-occurrence, "
        "direction, asides, names (default: all that apply)",
    )
    add("--symmetric", nargs="+", action="extend", metavar="LABEL", help="relations that hold in both directions")
    add("--no-relation-label", metavar="L", help="if it is not no_relation, Other, NA or none")


def counterfactual_options(args: Namespace) -> dict[str, Any]:
    choice = args.counterfactual or args.counterfactual is not None
    return {"counterfactual": choice, **given(args, "symmetric", "no_relation_label")}
