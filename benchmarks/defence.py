"""The cluster defence with the PCNN on Wiki80, beside the baselines that it has to beat."""

import resource
import time
from collections import Counter

from common import Bench, percent, show
from matplotlib.figure import Figure

import textattack_re as tre
from textattack_re.runs.clustering import describe
from textattack_re.runs.scoring import classification_scores

COUNT = 1000
GAMMAS = (0.1, 0.5, 0.8, 0.9)
NARROW = ["re-strict", "re-typo"]
COLUMNS = ["certified", "over the cap", "macro F1", "right / wrong", "commonest answer", "largest cluster"]


def row(bench, name, model, against, attacks):
    """Clean accuracy, accuracy under each attack, and the certificate, all on the same examples."""
    cap = {} if model.clusters else {"max_combinations": 1000}  # without clusters, enumerating mostly wastes time
    folder = bench.folder(model, "certify-" + "+".join(against))
    certificate = tre.certify(model, bench.dev, against, num_examples=COUNT, out=folder, **cap)
    attacked = []
    for recipe in attacks:
        recipe = "jiang-nv" if recipe == "re-cluster-aware" and not model.clusters else recipe
        attacked.append(percent(bench.attack(model, recipe, COUNT).summary["accuracy_under_attack"]))
    scores = tre.evaluate(model, bench.dev, num_examples=COUNT)
    share = describe(model.clusters, tre.Dataset(bench.train))["largest_token_share"] if model.clusters else None
    proven = [percent(certificate["certified_accuracy"]), certificate["over_cap"]]
    return [name, percent(scores["accuracy"]), *attacked, *proven, *counts(scores), percent(share)]


def counts(scores):
    answers = Counter()
    for _, answer, count in scores["confusion"]:
        answers[answer] += count
    right = round(scores["accuracy"] * answers.total())
    return [percent(scores["macro_f1"]), f"{right} / {answers.total() - right}", max(answers.values())]


def baselines(bench, against, attacks):
    commonest = Counter(example.label for example in tre.Dataset(bench.train)).most_common(1)[0][0]
    scores = classification_scores(Counter((e.label, commonest) for e in list(tre.Dataset(bench.dev))[:COUNT]), None)
    hide_everything = tre.Clusters([], [], typos=True, settings={"against": []})
    return [
        ["majority class", *[percent(scores["accuracy"])] * (len(attacks) + 2), 0, *counts(scores), "n/a"],
        row(bench, "undefended", bench.model("pcnn"), against, attacks),
        row(bench, "entities only", bench.model("entities-only", clusters=hide_everything), against, attacks),
    ]


def wide(bench):
    attacks = ["jiang-nv", "re-cluster-aware", "re-fast"]
    rows = baselines(bench, ["jiang-nv"], attacks)
    for name, options in (("components", {"method": "components"}), *((f"gamma-{g}", {"gamma": g}) for g in GAMMAS)):
        clusters = bench.clusters(name, against="jiang-nv", vocabulary_size=30_000, **options)
        rows.append(row(bench, name, bench.model(name, clusters=clusters), ["jiang-nv"], attacks))
    show(["model", "clean", *attacks, *COLUMNS], rows)

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    points = {
        r[0].replace("gamma-", "γ = "): [float(r[i].rstrip("%")) for i in (1, len(attacks) + 2)] for r in rows[1:]
    }
    axes.plot(*zip(*list(points.values())[3:], strict=True), color="grey", zorder=0)
    for name, point in points.items():
        axes.scatter(*point, label=name)
    axes.set(xlabel="clean accuracy (%)", ylabel="certified against jiang-nv (%)")
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    figure.savefig(bench.work / "gamma.svg", metadata={"Date": None, "Creator": None})


def narrow(bench):
    if not (bench.work / "clusters/default.json.gz").exists():
        started = time.perf_counter()
        words = bench.clusters("default").sizes().total()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{words:,} words clustered in {time.perf_counter() - started:.0f} s, with a peak of {peak:.2f} GB\n")
    attacks = [*NARROW, "re-fast"]
    defended = bench.model("defended", clusters=bench.clusters("default"))
    show(
        ["model", "clean", *attacks, *COLUMNS],
        [row(bench, "default clusters", defended, NARROW, attacks), *baselines(bench, NARROW, attacks)],
    )


def cost(bench):
    model, clusters = bench.model("pcnn"), bench.clusters("default")
    examples = list(tre.Dataset(bench.dev))
    for when in ("the first pass", "later passes"):
        started = time.perf_counter()
        encoded = [clusters.encode(example) for example in examples]
        middle = time.perf_counter()
        model(encoded)
        print(f"encoding, {when}: {(middle - started) / (time.perf_counter() - middle):.1%} of the PCNN's time")


if __name__ == "__main__":
    bench = Bench(__doc__, ("narrow", "wide", "cost"))
    for part in bench.flags.only:
        globals()[part](bench)
