"""Adversarial training with the PCNN on Wiki80: ours, and the paper's way of adding a run's successes."""

from common import Bench, percent, show

import textattack_re as tre
from textattack_re.formats.opennre import from_row

COUNT = 1000
FRESH = ("jiang-nv", "re-fast", "pwws")


def successes(run):
    return [from_row(record["perturbed"]) for record in run.records() if record["status"] == "success"]


def main():
    bench = Bench(__doc__, ("online", "added"))
    plain = bench.model("pcnn")
    held_out = successes(bench.attack(plain, "jiang-nv", COUNT))
    models = {"undefended": (plain, FRESH)}
    if "online" in bench.flags.only:
        models["--adversarial jiang-nv"] = (bench.model("adversarial", adversarial="jiang-nv"), FRESH)
    if "added" in bench.flags.only:
        training = list(tre.Dataset(bench.train))
        found = successes(bench.attack(plain, "jiang-nv", len(training), bench.train))
        for count in (150, len(found)):
            models[f"{count} successes added"] = (bench.model(f"added-{count}", training + found[:count]), FRESH[:1])
    rows = []
    for name, (model, recipes) in models.items():
        runs = {recipe: bench.attack(model, recipe, COUNT).summary for recipe in recipes}
        clean = [tre.evaluate(model, bench.dev)["accuracy"], runs["jiang-nv"]["accuracy"]]
        fresh = [runs[recipe]["accuracy_under_attack"] if recipe in runs else None for recipe in FRESH]
        rows.append([name, *map(percent, [*clean, tre.evaluate(model, held_out)["accuracy"], *fresh])])
    show(
        ["model", "clean, all", f"clean, first {COUNT}", "old examples recovered", *(f"fresh {r}" for r in FRESH)], rows
    )


if __name__ == "__main__":
    main()
