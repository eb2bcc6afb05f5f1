"""Reads SWORDS 1.1 (Lee et al. 2021): words in context, with substitutes that people rated."""

import gzip
import json
from collections import defaultdict
from typing import NamedTuple


class Target(NamedTuple):
    context: str
    start: int
    end: int
    ratings: dict[str, float]  # for each lemma, the share of its raters who accepted it

    @property
    def accepted(self):
        """By at least one rater."""
        return {lemma for lemma, share in self.ratings.items() if share}


def read_swords(path) -> list[Target]:
    with gzip.open(path) as stream:
        data = json.load(stream)
    ratings = defaultdict(dict)
    for key, entry in data["substitutes"].items():
        votes = [label.startswith("TRUE") for label in data["substitute_labels"][key]]
        known, lemma = ratings[entry["target_id"]], entry["substitute"].lower()
        known[lemma] = max(known.get(lemma, 0), sum(votes) / len(votes))
    return [
        Target(data["contexts"][t["context_id"]]["context"], t["offset"], t["offset"] + len(t["target"]), ratings[key])
        for key, t in data["targets"].items()
    ]
