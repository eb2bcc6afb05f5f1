"""The cluster defence with the PCNN on Wiki80, beside the baselines that it has to beat."""

import resource
import time
from collections import Counter
from functools import partial
from statistics import median
from timeit import timeit

from common import HIDE_EVERYTHING, Bench, accuracy_and_f1, percent, show
from matplotlib.figure import Figure

import textattack_re as tre
from textattack_re.defense.build import describe
from textattack_re.measures.scores import classification_scores

COUNT, PASSES = 1000, 20
GAMMAS = (0.1, 0.5, 0.9)
NARROW = ["re-strict", "re-typo"]
COLUMNS = ["certified", "over the cap", "right / wrong", "commonest answer", "largest cluster", "clean, all"]


def row(bench, name, model, against, attacks):
    """Accuracy / macro F1, clean and under each attack, and the certificate, all on the same examples."""
    cap = {} if model.clusters else {"max_combinations": 1000}  # without clusters, enumerating mostly wastes time
    folder = bench.folder(model, "certify-" + "+".join(against))
    certificate = tre.certify(model, bench.dev, against, num_examples=COUNT, out=folder, **cap)
    attacked = []
    for recipe in attacks:
        applies = model.clusters or recipe != "re-cluster-aware"
        attacked.append(
            accuracy_and_f1(bench.attack(model, recipe, COUNT).summary, "_under_attack") if applies else "n/a"
        )
    scores = tre.evaluate(model, bench.dev, num_examples=COUNT)
    share = describe(model.clusters, tre.Dataset(bench.train))["largest_token_share"] if model.clusters else None
    proven = [percent(certificate["certified_accuracy"]), certificate["over_cap"]]
    everywhere = percent(tre.evaluate(model, bench.dev)["accuracy"])
    return [name, accuracy_and_f1(scores), *attacked, *proven, *counts(scores), percent(share), everywhere]


def counts(scores):
    answers = Counter()
    for _, answer, count in scores["confusion"]:
        answers[answer] += count
    right = round(scores["accuracy"] * answers.total())
    return [f"{right} / {answers.total() - right}", max(answers.values())]


def baselines(bench, against, attacks):
    commonest = Counter(example.label for example in tre.Dataset(bench.train)).most_common(1)[0][0]
    labels = [example.label for example in tre.Dataset(bench.dev)]
    scores = classification_scores(Counter((label, commonest) for label in labels[:COUNT]), None)
    rest = [percent(scores["accuracy"]), 0, *counts(scores), "n/a", percent(labels.count(commonest) / len(labels))]
    return [
        ["majority class", *[accuracy_and_f1(scores)] * (len(attacks) + 1), *rest],
        row(bench, "undefended", bench.model("pcnn"), against, attacks),
        row(bench, "entities only", bench.model("entities-only", clusters=HIDE_EVERYTHING), against, attacks),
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
        r[0].replace("gamma-", "γ = "): [float(r[i].split()[0].rstrip("%")) for i in (1, len(attacks) + 2)]
        for r in rows[1:]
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
    """The same network on the same sentences, with and without the encoder in front."""
    examples, rows = list(tre.Dataset(bench.dev)), []
    for name, count in (("pcnn", len(examples)), ("bert-entity", 200)):
        folder = bench.model(name).name
        pair = [tre.load_model(folder), tre.load_model(folder, clusters=bench.clusters("default"))]
        ratios = []
        for _ in range(PASSES if name == "pcnn" else 4):
            plain, defended = (timeit(partial(m, examples[:count]), "gc.enable()", time.process_time, 1) for m in pair)
            ratios.append(defended / plain)
        rows.append([name, f"{ratios[0]:.2f}", f"{median(ratios[1:]):.2f}"])
    show(["time with the encoder / without", "first pass", "later passes (median)"], rows)


if __name__ == "__main__":
    bench = Bench(__doc__, ("narrow", "wide", "cost"))
    for part in bench.flags.only:
        globals()[part](bench)
