"""The PCNN on CoNLL04 and BioRED, read as they come, and the cost of reading a corpus ten times the size."""

import random
import tempfile
from pathlib import Path

from common import Bench, measured, percent, show

import textattack_re as tre
from textattack_re.formats.dataset import reader_of

CORPORA = {
    "conll04": ("conll04/train.json", "conll04/dev.json"),
    "biored": ("biored/Train.PubTator", "biored/Dev.PubTator"),
}
EPOCHS_ON_ALL = {"conll04": 15, "biored": 4}  # BioRED has many more pairs then, with longer texts
ATTACKED = 200
READ = ("conll04/train.json", "biored/Dev.PubTator", "biored/Dev.BioC.XML.gz", "docred/dev.json")
SCORES = {"precision": "precision", "recall": "recall", "F1": "micro_f1", "F1, related or not": "pair_f1"}


def scores(bench, name):
    train, dev = (bench.data / file for file in CORPORA[name])
    models = {
        "default": bench.model(name, train),
        "all": bench.model(f"{name}-all", tre.Dataset(train, negatives="all"), num_epochs=EPOCHS_ON_ALL[name]),
    }
    for trained_on, scored_on in (("default", "default"), ("default", "all"), ("all", "all")):
        result = tre.evaluate(models[trained_on], tre.Dataset(dev, negatives="all" if scored_on == "all" else None))
        cells = (percent(result[key]) for key in SCORES.values())
        yield [name, trained_on, scored_on, result["scored"], result["errors"], *cells]


def attack(bench, name):
    """Related pairs only: most pairs are unrelated, and would decide the rate."""
    train, dev = (bench.data / file for file in CORPORA[name])
    sample = random.Random(0).sample(list(tre.Dataset(dev, negatives="none")), ATTACKED)
    summary = bench.attack(bench.model(name, train), "jiang-nv", ATTACKED, sample).summary
    rates = map(percent, (summary["attack_success_rate"], *summary["attack_success_interval"]))
    return [name, summary["successes"] + summary["failures"], *rates, f"{summary['mean_queries']:.1f}"]


def read(path):
    """CPU seconds and peak megabytes of a process that reads every example."""
    return measured("python", "-c", "import sys, textattack_re as tre\nfor _ in tre.Dataset(sys.argv[1]): pass", path)


def growth(bench, name, folder):
    data = tre.Dataset(bench.data / name)
    container = reader_of(data).container
    records = [record for _, record in container.rows()]
    used = []
    for size, part in (("start", records[:1]), ("once", records), ("tenfold", records * 10)):
        container.write(folder / size, part)
        used.append(read(folder / size))
    (start, _), (once, once_peak), (tenfold, tenfold_peak) = used
    ratios = (tenfold - start) / (once - start), tenfold_peak / once_peak
    return [data.format, sum(1 for _ in data), f"{once - start:.2f}", f"{once_peak:.0f}", *(f"{x:.2f}" for x in ratios)]


def main():
    bench = Bench(__doc__, (*CORPORA, "reading"))
    if names := [name for name in bench.flags.only if name in CORPORA]:
        header = ["corpus", "trained on", "scored on", "pairs", "errors", *SCORES]
        show(header, (row for name in names for row in scores(bench, name)))
        show(["jiang-nv on", "attacked", "success", "from", "to", "queries"], (attack(bench, name) for name in names))
    if "reading" in bench.flags.only:
        with tempfile.TemporaryDirectory() as folder:
            rows = [growth(bench, name, Path(folder)) for name in READ]
        show(["format", "pairs", "CPU seconds", "peak MB", "time, ten times to once", "memory, the same"], rows)


if __name__ == "__main__":
    main()
