"""Peak memory of `attack` with a model that costs nothing and is never fooled, so that every search runs to its end."""

import json
import tempfile
from itertools import chain, cycle, islice
from pathlib import Path

from common import TRIVIAL, Bench, measured, show

import textattack_re as tre

RECIPES = {
    "re-fast": [],
    "re-typo": [],
    "jiang-nvjr": [],
    "re-hard-label": [],
    "re-entity-swap": [],
    "re-slip": [],
    "re-aside": [],
    "re-names": [],
    "re-recombine": [],
    "re-worst-case": ["--query-budget", 300],
}
SIZES = ((600, 30), (6000, 30), (300, 100))


def write_sentences(examples, path, count, length):
    """Wiki80's text, cut into pieces of one length."""
    words = cycle(chain.from_iterable(example.tokens for example in examples))
    with path.open("w") as stream:
        for _ in range(count):
            tokens = list(islice(filter(str.strip, words), length))
            row = {"token": tokens, "h": {"pos": [2, 3]}, "t": {"pos": [12, 13]}, "relation": "right"}
            stream.write(json.dumps(row) + "\n")


def main():
    bench = Bench(__doc__, tuple(RECIPES))
    examples = [*tre.Dataset(bench.dev), *tre.Dataset(bench.train)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.py").write_text(TRIVIAL.format(labels=["right", "wrong"]))
        files = [Path(folder, f"{count}-{length}.jsonl") for count, length in SIZES]
        for file, size in zip(files, SIZES, strict=True):
            write_sentences(examples, file, *size)
        rows = []
        for recipe in bench.flags.only:
            flags = ["attack", "--model", f"{folder}/model.py:model", "--recipe", recipe, *RECIPES[recipe]]
            used = [measured("textattack-re", *flags, "--data", file, "--out", f"{file}-{recipe}") for file in files]
            rows.append([recipe, *(f"{peak:.0f}" for _, peak in used), f"{used[1][0] / used[0][0]:.1f}"])
    show(["peak MB", *(f"{count:,} of {length} tokens" for count, length in SIZES), "time, 6,000 to 600"], rows)


if __name__ == "__main__":
    main()
