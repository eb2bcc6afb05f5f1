"""A short list of words and phrases that can often stand for each other. It has what WordNet lacks or buries."""

import functools
from collections import defaultdict
from pathlib import Path

LIST = Path(__file__).with_name("paraphrases.txt")
FUNCTION_WORD = "f"  # beside WordNet's four classes


@functools.cache
def _table() -> dict[tuple[str, str], dict[str, None]]:
    table: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for line in LIST.read_text().splitlines():
        if not line.startswith("#"):
            both_ways, _, one_way = line.partition(">")
            word_class, *names = both_ways.split()
            for name in names:
                others = (other.replace("_", " ") for other in (*names, *one_way.split()) if other != name)
                table[word_class, name].update(dict.fromkeys(others))
    return dict(table)


def paraphrases(word_class: str, name: str) -> list[str]:
    """For a lemma, other lemmas and phrases."""
    return list(_table().get((word_class, name), ()))
