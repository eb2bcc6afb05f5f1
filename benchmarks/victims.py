"""Trains the victims, and runs the paper's recipes on Wiki80, SemEval and ChemProt."""

from common import ATTACK_COLUMNS, Bench, attack_cells, percent, show

import textattack_re as tre


def wiki80(bench):
    for name, recipes, count in (("pcnn", ("nv", "nvr", "nvj", "nvjr"), 1000), ("bert-entity", ("nv",), 200)):
        model = bench.model(name)
        print(f"{name}: {percent(tre.evaluate(model, bench.dev)['accuracy'])} accurate on all of dev.jsonl\n")
        rows = [[f"jiang-{r}", *attack_cells(bench.attack(model, f"jiang-{r}", count))] for r in recipes]
        show([f"first {count}", *ATTACK_COLUMNS], rows)


def corpora(bench):
    files = {"semeval": bench.semeval()[::2]}
    files["chemprot"] = [bench.data / "chemprot/train.jsonl", bench.data / "chemprot/dev.jsonl"]
    rows = []
    for name, (train, test) in files.items():
        model = bench.model(name, train)
        scores = tre.evaluate(model, test)
        clean = [percent(scores[key]) for key in ("accuracy", "micro_f1", "macro_f1")]
        rows += [[name, *clean, r, *attack_cells(bench.attack(model, r, 1000, test))] for r in ("jiang-nv", "re-fast")]
    show(["data", "accuracy", "micro F1", "macro F1", "recipe", *ATTACK_COLUMNS], rows)


if __name__ == "__main__":
    bench = Bench(__doc__, ("wiki80", "corpora"))
    for part in bench.flags.only:
        globals()[part](bench)
