"""Reads SWORDS 1.1 (Lee et al. 2021): words in context, with substitutes that people rated."""

import gzip
import json
from collections import defaultdict
from typing import NamedTuple


class Target(NamedTuple):
    context: str
    start: int
    end: int
    accepted: set[str]  # lemmas that at least one rater accepted


def read_swords(path) -> list[Target]:
    with gzip.open(path) as stream:
        data = json.load(stream)
    accepted = defaultdict(set)
    for key, entry in data["substitutes"].items():
        if any(label.startswith("TRUE") for label in data["substitute_labels"][key]):
            accepted[entry["target_id"]].add(entry["substitute"].lower())
    return [
        Target(data["contexts"][t["context_id"]]["context"], t["offset"], t["offset"] + len(t["target"]), accepted[key])
        for key, t in data["targets"].items()
    ]
