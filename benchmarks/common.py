"""What the benchmarks share: their arguments, their models, and a work folder in which finished steps are kept."""

import argparse
import logging
import random
import subprocess
import sys
from pathlib import Path

import textattack_re as tre
from textattack_re.reports.export import markdown_table

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
VICTIMS = {
    "pcnn": {"arch": "pcnn"},
    "bert-entity": {"arch": "bert-entity", "base": MINILM},
    "bert": {"arch": "bert", "base": MINILM, "num_epochs": 3},
    "semeval-minilm": {"arch": "bert-entity", "base": MINILM, "num_epochs": 2},
    "conll04-minilm": {"arch": "bert-entity", "base": MINILM, "num_epochs": 2},
}
TRIVIAL = """
class Trivial:
    labels = {labels!r}
    def __call__(self, examples):
        return [[0.9, 0.1]] * len(examples)
model = Trivial()
"""
HIDE_EVERYTHING = tre.Clusters([], [], typos=True, settings={"against": []})  # every word is unknown, and so masked


class Bench:
    def __init__(self, description, parts=(), **extra_flags):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("data", type=Path, help="the folder with wiki80/, semeval/ and so on")
        parser.add_argument("work", type=Path, help="keeps models and runs, so that a script resumes")
        if parts:
            parser.add_argument("--only", nargs="+", choices=parts, default=parts)
        for name, options in extra_flags.items():
            parser.add_argument("--" + name.replace("_", "-"), **options)
        self.flags = parser.parse_args()
        self.data, self.work = self.flags.data, self.flags.work
        self.train, self.dev = self.data / "wiki80/train.jsonl", self.data / "wiki80/dev.jsonl"
        self.work.mkdir(parents=True, exist_ok=True)
        logging.getLogger("textattack_re").setLevel(logging.INFO)
        logging.getLogger("textattack_re").addHandler(logging.StreamHandler())

    def semeval(self):
        """Training, tuning and test files. The task's test file is not at hand, so all come from its training file."""
        files = [self.work / f"semeval-{name}.txt" for name in ("train", "tuning", "test")]
        if not all(file.exists() for file in files):
            data = tre.Dataset(self.data / "semeval/TRAIN_FILE.TXT")
            examples = random.Random(0).sample(list(data), 8000)
            for file, part in zip(files, (examples[1600:], examples[1000:1600], examples[:1000]), strict=True):
                data.write(file, part)
        return files

    def model(self, name, data=None, **options):
        folder = self.work / "models" / name
        if folder.exists():
            return tre.load_model(folder)
        return tre.train(
            self.train if data is None else data, folder, **{"arch": "pcnn", **VICTIMS.get(name, {}), **options}
        )

    def clusters(self, name, data=None, **options):
        path = self.work / "clusters" / f"{name}.json.gz"
        if not path.exists():
            tre.build_clusters(data or self.train, **options).save(path)
        return tre.Clusters.load(path)

    def folder(self, model, name):
        return self.work / "runs" / Path(model.name).name / name

    def attack(self, model, recipe, count, data=None, name="", **options):
        out = self.folder(model, f"{recipe}-{count}{name}")
        return tre.attack(model, data or self.dev, out, recipe, num_examples=count, **options)


def percent(value):
    return "n/a" if value is None else f"{value:.1%}"


def accuracy_and_f1(scores, when=""):
    return " / ".join(f"{100 * scores[key + when]:.1f}" for key in ("accuracy", "macro_f1"))


def attack_cells(run):
    """Success, queries, tokens changed and accuracy under attack."""
    summary = run.summary
    rates = [
        percent(summary[key]) for key in ("attack_success_rate", "word_modification_rate", "accuracy_under_attack")
    ]
    return [rates[0], f"{summary['mean_queries']:.1f}", *rates[1:]]


ATTACK_COLUMNS = ["success", "queries", "tokens changed", "accuracy under attack"]


def show(header, rows):
    print(markdown_table(header, list(rows)), end="\n\n", flush=True)


def measured(*command):
    """CPU seconds and peak megabytes. A child's peak starts at its parent's, so a small process stands between."""
    watch = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    program = [Path(sys.executable).with_name(command[0]), *command[1:]]
    used = subprocess.run([sys.executable, "-c", watch, *map(str, program)], stdout=subprocess.PIPE, check=True).stdout
    seconds, peak = map(float, used.split())
    return seconds, peak / 1024
