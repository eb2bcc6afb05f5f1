"""Our runner beside TextAttack's Attacker, in CPU seconds of one process. Start-up is timed apart."""

import contextlib
import io
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from common import TRIVIAL, Bench, measured, percent, show

import textattack_re as tre
from textattack_re import ta
from textattack_re.ta.environment import no_nltk_download

# isort: split
import textattack


class Constant:
    """Costs next to nothing and is never fooled, so all the time is the framework's."""

    labels = ("right", "wrong")

    def __call__(self, examples):
        return np.tile([0.9, 0.1], (len(examples), 1))


def ours(model, examples, recipe, **options):
    with tempfile.TemporaryDirectory() as folder:
        tre.attack(model, examples[-3:], Path(folder, "warm"), recipe)
        started = time.process_time()
        run = tre.attack(model, examples[:-3], Path(folder, "run"), recipe, **options)
        seconds, records = time.process_time() - started, list(run.records())
        return run.summary | {"cpu": seconds, "queries": [record["queries"] for record in records]}


def theirs(model, examples, build):
    with no_nltk_download():
        attack = build(ta.RelationModelWrapper(model))
    for part in (examples[-3:], examples[:-3]):  # the first pass warms up
        arguments = textattack.AttackArgs(num_examples=len(part), disable_stdout=True, silent=True)
        attacker = textattack.Attacker(attack, ta.RelationDataset(part, model.labels), arguments)
        started = time.process_time()
        with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
            results = attacker.attack_dataset()
    kinds = [type(result).__name__ for result in results]
    rate = kinds.count("SuccessfulAttackResult") / (len(kinds) - kinds.count("SkippedAttackResult"))
    return {
        "cpu": time.process_time() - started,
        "attack_success_rate": rate,
        "queries": [r.num_queries for r in results],
    }


def pwws(wrapper):
    return ta.protect_entities(textattack.attack_recipes.PWWSRen2019.build(wrapper))


def throughput(bench):
    examples, rows = list(tre.Dataset(bench.dev)), []
    for name, count, recipe, label, build in (
        ("pcnn", 1000, "re-fast", "PWWS", pwws),
        ("pcnn", 200, "jiang-nv", "jiang-nv", ta.JiangNV.build),
    ):
        part = examples[:count] + examples[-3:]
        mine, other = ours(bench.model(name), part, recipe), theirs(bench.model(name), part, build)
        rates = [percent(side["attack_success_rate"]) for side in (mine, other)]
        speeds = [f"{count / side['cpu']:.1f}" for side in (mine, other)]
        in_model = percent(mine["model_seconds"] / mine["seconds"])
        rows.append([name, count, recipe, label, *speeds, f"{other['cpu'] / mine['cpu']:.1f}", *rates, in_model])
        if recipe == label:
            print("the same query counts in both:", mine["queries"] == other["queries"], end="\n\n")
    figures = ["ours a second", "theirs a second", "ratio", "our success", "their success", "our time in the model"]
    show(["model", "examples", "ours", "in Attacker", *figures], rows)

    part = [tre.Example(e.tokens, e.head, e.tail, "right") for e in examples[:100] + examples[-3:]]
    sides = (
        ours(tre.load_model(Constant()), part, "jiang-nv"),
        theirs(tre.load_model(Constant()), part, ta.JiangNV.build),
    )
    mine, other = (1e6 * side["cpu"] / sum(side["queries"]) for side in sides)
    print(f"a candidate costs us {mine:.0f} µs and Attacker {other:.0f} µs, ratio {mine / other:.3f}\n")


def engines(bench):
    from textattack_re.victims.engines import fastest_engine

    train, _, test = bench.semeval()
    print(
        "auto chooses", fastest_engine(bench.model("semeval-minilm", train), list(tre.Dataset(test))[:128]), end="\n\n"
    )


def start_up(bench):
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"NLTK_DATA": folder, "TA_CACHE_DIR": folder}
        measured("textattack-re", "setup")
        example = next(iter(tre.Dataset(bench.dev)))
        Path(folder, "model.py").write_text(TRIVIAL.format(labels=[example.label, "other"]))
        Path(folder, "one.jsonl").write_text(bench.dev.read_text().partition("\n")[0])
        flags = ["attack", "--model", f"{folder}/model.py:model", "--data", f"{folder}/one.jsonl", "--out"]
        mine = min(measured("textattack-re", *flags, f"{folder}/{i}")[0] for i in range(3))
        other = min(measured("textattack", "--help")[0] for _ in range(2))
        del os.environ["NLTK_DATA"], os.environ["TA_CACHE_DIR"]
    print(f"attack on one example {mine:.2f} s, textattack --help {other:.2f} s, ratio {mine / other:.2f}\n")


if __name__ == "__main__":
    bench = Bench(__doc__, ("throughput", "engines", "start_up"))
    for part in bench.flags.only:
        globals()[part](bench)
