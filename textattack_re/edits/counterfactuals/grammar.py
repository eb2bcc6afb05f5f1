"""Draws wordings from rules, so that a model meets too many to learn them by heart."""

import random
import re

_RULE = re.compile(r"<(\w+)>")
_CHOICE = re.compile(r"\[([^][]*)]")


class Grammar:
    """A rule has one alternative on each line. In it, <name> stands for a rule and [a|b|] for one of its choices."""

    def __init__(self, **rules: str) -> None:
        self.rules = {name: [line.strip() for line in text.strip().splitlines()] for name, text in rules.items()}

    def draw(self, rule: str, rng: random.Random) -> str:
        text, count = rng.choice(self.rules[rule]), 1
        while count:  # from the innermost brackets outwards
            text, count = _CHOICE.subn(lambda match: rng.choice(match[1].split("|")), text)
        return (
            " ".join(_RULE.sub(lambda match: self.draw(match[1], rng), text).split())
            .replace(" ,", ",")
            .replace(" .", ".")
        )


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
