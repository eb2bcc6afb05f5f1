"""Counterfactual training against its targets, and an audit of each of our defences on SemEval."""

from statistics import fmean

from common import MINILM, Bench, percent, show

import textattack_re as tre
from textattack_re.core.check import CHECKS
from textattack_re.core.settings import DEFAULT_SEED

SEEDS = (DEFAULT_SEED, 1, 2)
TARGETS = ["negation", "co-occurrence", "direction"]
MINILM_SENTENCES = 2400


def trained(bench, name, data, seed=DEFAULT_SEED, **options):
    return bench.model(name if seed == DEFAULT_SEED else f"{name}-{seed}", data, random_seed=seed, **options)


def audit(bench, model, data, checks, count=None):
    return tre.audit(
        model, data, bench.folder(model, f"audit-{len(checks)}-{count}"), checks=checks, num_examples=count
    )


def rates(result, checks):
    return [result["checks"][name]["failure_rate"] for name in checks]


def over_seeds(bench, name, train, columns, measure):
    rows = []
    for suffix, options in (("", {}), ("-counterfactual", {"counterfactual": True})):
        found = [measure(trained(bench, name + suffix, train, seed, **options)) for seed in SEEDS]
        rows += [[name + suffix, seed, *map(percent, row)] for seed, row in zip(SEEDS, found, strict=True)]
        rows.append([name + suffix, "mean", *(percent(fmean(column)) for column in zip(*found, strict=True))])
    show(["model", "seed", *columns], rows)


def semeval(bench):
    train, _, test = bench.semeval()

    def measure(model):
        result = audit(bench, model, test, TARGETS)
        return [result["accuracy"], *rates(result, TARGETS)]

    over_seeds(bench, "semeval", train, ["accuracy", *TARGETS], measure)


def conll04(bench):
    def measure(model):
        scores = tre.evaluate(model, bench.data / "conll04/dev.json")
        return [scores["micro_f1"], scores["macro_f1"]]

    over_seeds(bench, "conll04", bench.data / "conll04/train.json", ["micro F1", "macro F1"], measure)


def defences(bench, name, data, counts, cap, **options):
    """`counts` are the test sentences for the audit, for jiang-nv and its certificate, and for re-natural."""
    train, _, test = bench.semeval()
    audited, attacked, searched = counts
    listed = [check for check, kind in CHECKS.ours().items() if not kind.recipe]
    remedies = {
        "": {},
        "-counterfactual": {"counterfactual": True},
        "-clustered": {"clusters": bench.clusters("semeval", train, against="jiang-nv", vocabulary_size=30_000)},
        "-adversarial": {"adversarial": "jiang-nv"},
    }
    columns = []
    for suffix, remedy in remedies.items():
        model = trained(bench, name + suffix, data, **options, **remedy)
        out = bench.folder(model, f"certify-{attacked}")
        proof = tre.certify(model, test, "jiang-nv", num_examples=attacked, out=out, max_combinations=cap)
        by_jiang = bench.attack(model, "jiang-nv", attacked, test).summary
        natural = bench.attack(model, "re-natural", searched, test).summary
        column = {
            "clean accuracy": tre.evaluate(model, test)["accuracy"],
            f"clean, first {attacked}": by_jiang["accuracy"],
            "under jiang-nv": by_jiang["accuracy_under_attack"],
            "certified against jiang-nv": proof["certified_accuracy"],
            f"clean, first {searched}": natural["accuracy"],
            "under re-natural": natural["accuracy_under_attack"],
            "synonyms": natural["attack_success_rate"],
        }
        columns.append(
            column | dict(zip(listed, rates(audit(bench, model, test, listed, audited), listed), strict=True))
        )
    rows = [[measure, *(percent(column[measure]) for column in columns)] for measure in columns[0]]
    show([name, *(suffix[1:] or "undefended" for suffix in remedies)], rows)


def pcnn(bench):
    defences(bench, "semeval", bench.semeval()[0], (1000, 300, 300), 1000)


def minilm(bench):
    data = list(tre.Dataset(bench.semeval()[0]))[:MINILM_SENTENCES]
    defences(bench, "small-minilm", data, (200, 100, 50), 100, arch="bert-entity", base=MINILM, num_epochs=2)


if __name__ == "__main__":
    bench = Bench(__doc__, ("semeval", "conll04", "pcnn", "minilm"))
    for part in bench.flags.only:
        globals()[part](bench)
