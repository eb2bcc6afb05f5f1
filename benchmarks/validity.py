"""Raw and valid success of five attacks, valid successes for each second of CPU, and a sheet for a blind reading."""

import hashlib
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import Bench, percent, show
from sklearn.metrics import roc_auc_score

import textattack_re as tre
from textattack_re.formats.markers import mark
from textattack_re.formats.opennre import from_row
from textattack_re.measures.judge import VALID

RECIPES = ("jiang-nv", "re-fast", "re-strict", "re-natural", "pwws")
COUNTS = {"semeval": 1000, "pcnn": 200, "biored": 150, "semeval-minilm": 100}  # by model
TIMED, WARM_UP = 100, 10
READ_OF_NATURAL, READ_OF_OTHERS = 100, 40
ANSWERS = Path(__file__).with_name("validity_answers.txt")  # a language model's, to the sheet that `blind` writes

INSTRUCTIONS = """\
Each item has an ORIGINAL sentence with a RELATION between its ⟦head⟧ (e1) and its ⟪tail⟫ (e2), and a CHANGED sentence.
Take the relation as right for the original. Read every item, and answer three questions about it with y or n.

1. FLUENT: could a competent writer have written the changed words? Flaws that the original had too do not count.
2. HOLDS: would a reader give the changed sentence the same relation? For "Other", does it still state none?
3. SAME: does the changed sentence mean the same as the original, apart from nuance?

Write one line for each item: its id, then the three answers, as in "3fa9c1d2 y y n"."""

# Runs under this release and under an earlier one. Loading the networks is left out on both sides.
_TIME_AN_ATTACK = """
import sys, tempfile, time, textattack_re as tre
model, data, recipe, warm_up, count = *sys.argv[1:4], *map(int, sys.argv[4:])
model, data = tre.load_model(model), list(tre.Dataset(data))
with tempfile.TemporaryDirectory() as folder:
    tre.attack(model, data[-warm_up:], folder + "/warm", recipe)
    started = time.process_time()
    tre.attack(model, data[:count], folder + "/timed", recipe)
    print(time.process_time() - started)
"""


def setting(bench, name):
    """The model, and the examples to attack. Nothing was fitted to or tuned on them."""
    train, _, test = bench.semeval()
    if name == "pcnn":
        return bench.model(name), list(tre.Dataset(bench.dev))[: COUNTS[name]]
    if name == "biored":
        related = list(tre.Dataset(bench.data / "biored/Dev.PubTator", negatives="none"))
        examples = random.Random(0).sample(related[len(related) // 2 :], COUNTS[name])
        return bench.model(name, bench.data / "biored/Train.PubTator"), examples
    return bench.model(name, train), list(tre.Dataset(test))[: COUNTS[name]]


def judged_runs(bench, name):
    model, examples = setting(bench, name)
    return {
        recipe: bench.attack(model, recipe, len(examples), examples, "-judged", judge=True)
        for recipe in bench.flags.recipes
    }


def table(bench, name):
    rows = []
    for recipe, run in judged_runs(bench, name).items():
        summary = run.summary
        rates = [percent(summary[key]) for key in ("attack_success_rate", "valid_success_rate")]
        interval = "{:.1%} to {:.1%}".format(*summary["valid_success_interval"])
        rows.append([recipe, summary["successes"], *rates, interval, f"{summary['mean_queries']:.1f}"])
    title = f"{name}: {summary['successes'] + summary['failures']} attacked of {summary['examples']}"
    show([title, "successes", "success", "valid success", "its 95% interval", "queries"], rows)


def speed(bench):
    test, rows = bench.semeval()[2], []
    model, examples = bench.model("semeval-minilm"), list(tre.Dataset(test))
    with TemporaryDirectory() as folder:
        for recipe in ("pwws", "re-natural"):
            tre.attack(model, examples[-WARM_UP:], Path(folder, f"warm-{recipe}"), recipe, judge=True)
            started = time.process_time()
            summary = tre.attack(model, examples[:TIMED], Path(folder, recipe), recipe, judge=True).summary
            seconds, valid = time.process_time() - started, summary["valid_successes"]
            rows.append([recipe, f"{seconds:.1f}", valid, f"{valid / seconds:.3f}"])
    show([f"MiniLM, {TIMED} sentences", "CPU seconds", "valid successes", "for each second"], rows)


def against_release(bench):
    rows = []
    for recipe, source in (("re-strict", bench.flags.release), ("re-natural", Path(tre.__file__).parents[1])):
        arguments = [bench.work.resolve() / "models/semeval", bench.semeval()[2].resolve(), recipe, WARM_UP, 2 * TIMED]
        command = [sys.executable, "-c", _TIME_AN_ATTACK, *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(source.resolve())}
        seconds = float(subprocess.run(command, cwd=source, env=environment, stdout=subprocess.PIPE, check=True).stdout)
        rows.append([recipe, f"{seconds:.1f}", f"{2 * TIMED / seconds:.1f}"])
    show([f"PCNN, {2 * TIMED} sentences", "CPU seconds", "sentences for each second"], rows)


def drawn(bench):
    """Successes of each attack by their ids, whose order says nothing about the attack."""
    rng, items = random.Random(0), []
    for recipe, run in judged_runs(bench, "semeval").items():
        successes = [record for record in run.records() if record["status"] == "success"]
        for record in rng.sample(successes, READ_OF_NATURAL if recipe == "re-natural" else READ_OF_OTHERS):
            before, after = (mark(from_row(record[key])) for key in ("original", "perturbed"))
            text = f"RELATION: {record['original']['relation']}\nORIGINAL: {before}\nCHANGED: {after}"
            items.append((hashlib.sha256(text.encode()).hexdigest()[:8], text, recipe, record["validity"] or 0))
    return sorted(items)


def blind_sheet(bench):
    texts = dict.fromkeys(f"{key} {text}" for key, text, _, _ in drawn(bench))
    (bench.work / "blind-sheet.txt").write_text("\n\n".join([INSTRUCTIONS, *texts]) + "\n", encoding="utf-8")


def blind_scores(bench):
    answers = {key: [each == "y" for each in rest] for key, *rest in map(str.split, ANSWERS.read_text().splitlines())}
    keys, _, recipes, chances = zip(*drawn(bench), strict=True)
    fluent, holds, same = np.array([answers[key] for key in keys]).T
    recipes, accepted = np.array(recipes), np.array(chances) >= VALID
    columns = {"fluent, relation holds": fluent & holds, "also the same meaning": fluent & holds & same}
    rows = [
        [recipe, chosen.sum(), *(percent(each[chosen].mean()) for each in (*columns.values(), accepted))]
        for recipe in bench.flags.recipes
        for chosen in [recipes == recipe]
    ]
    show(["attack", "successes read", *columns, "accepted by the judge"], rows)
    for name, valid in columns.items():
        others = recipes != "re-natural"
        print(
            f"{name}: the judge's AUC is {roc_auc_score(valid, chances):.3f}, and "
            f"{roc_auc_score(valid[others], np.array(chances)[others]):.3f} without re-natural; "
            f"it agrees on {percent((valid == accepted).mean())}"
        )


def main():
    bench = Bench(
        __doc__,
        (*COUNTS, "speed", "release", "blind", "score"),
        recipes={"nargs": "+", "default": RECIPES},
        release={"type": Path, "help": "a checkout of the earlier release, whose re-strict is timed"},
    )
    for part in bench.flags.only:
        if part in COUNTS:
            table(bench, part)
        elif part == "speed":
            speed(bench)
        elif part == "blind":
            blind_sheet(bench)
        elif part == "score":
            blind_scores(bench)
        elif bench.flags.release:
            against_release(bench)


if __name__ == "__main__":
    main()
