"""Small models whose scores do not depend on the batch, and helpers. `--model tests/toys.py:model` loads one."""

import json
import os
import subprocess
import sys
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from textattack_re import Dataset
from textattack_re.cli.demo import SENTENCES
from textattack_re.core.settings import Settings
from textattack_re.engine.plan import listing_plan
from textattack_re.formats.markers import parse

ROOT = Path(__file__).parents[1]
TRAIN, TEST = SENTENCES / "train.tsv", SENTENCES / "test.tsv"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
RELEASED = ["re-fast", "re-strict", "re-gradient", "re-hard-label", "re-typo", "re-entity-swap", "re-worst-case"]
RELEASED += ["re-cluster-aware", "jiang-nv", "jiang-nvr", "jiang-nvj", "jiang-nvjr"]


class Hashed:
    """A linear model in which every word has a fixed, arbitrary vector. Spans and types count too."""

    labels = ("founded", "works for", "born in", "died in", "based in", "bought")

    def word_vectors(self, words):
        codes = np.array([zlib.crc32(word.lower().encode(errors="replace")) for word in words], dtype=np.int64)
        return (codes[:, None] * np.array([3, 5, 7, 11, 13, 17]) % 1009) / 504.0 - 1

    def word_gradients(self, example, label):
        return np.tile(np.eye(6)[label] - 1 / 6, (len(example.tokens), 1))

    def __call__(self, examples):
        rows = []
        for example in examples:
            spans = [f"{entity.end - entity.start} {entity.type}" for entity in example.entities]
            rows.append(np.exp(self.word_vectors([*example.tokens, *spans]).sum(axis=0)))
        return [row / row.sum() for row in rows]


class Watched(Hashed):
    """Slow, and notes each process that uses it."""

    def __call__(self, examples):
        with Path(os.environ["TOY_LOG"]).open("a") as log:
            log.write(f"{os.getpid()}\n")
        time.sleep(float(os.environ.get("TOY_DELAY", "0")))
        return super().__call__(examples)


class Function:
    def __init__(self, labels, function):
        self.labels, self.function = labels, function

    def __call__(self, examples):
        return [self.function(example) for example in examples]


class Unreliable:
    """Raises on the calls whose numbers are in `down`."""

    def __init__(self, inner, down):
        self.labels, self.inner, self.down, self.calls = inner.labels, inner, down, 0

    def __call__(self, examples):
        self.calls += 1
        if self.calls in self.down:
            raise ConnectionError("503")
        return self.inner(examples)


model, watched = Hashed(), Watched()


def sentence(text, label=None):
    return parse(text, label)[0]


def plan(recipe, **settings):
    return listing_plan(recipe, Settings(**settings))


def agreeing(examples, victim=model):
    """The examples, labelled as the model predicts, so that all are attacked."""
    examples = list(examples)
    return [
        replace(e, label=victim.labels[int(np.argmax(row))]) for e, row in zip(examples, victim(examples), strict=True)
    ]


def held_out(count=12):
    return agreeing(list(Dataset(TEST))[:count])


def run_command(*arguments):
    subprocess.run([sys.executable, "-m", "textattack_re", *map(str, arguments)], check=True)


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
