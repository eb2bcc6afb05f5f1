"""Augmentation beside TextAttack's: accuracy from little data, speed, and memory."""

import random
import time
from collections import Counter
from statistics import fmean, stdev

from common import Bench, measured, percent, show

import textattack_re as tre
from textattack_re import ta
from textattack_re.core.errors import ExampleError
from textattack_re.formats.markers import mark
from textattack_re.ta.environment import no_nltk_download
from textattack_re.ta.text import to_example

VARIANTS, STEPS, BATCH, SEEDS = 3, 400, 32, (1, 2, 3)


def theirs(name, variants):
    import textattack

    with no_nltk_download():
        return getattr(textattack.augmentation, name)(transformations_per_example=variants)


def augmented(augmenter, example):
    """The usable variants, and how many rows had a damaged entity. A row without its markers cannot be trained on."""
    usable, damaged, texts = [], 0, augmenter.augment(mark(example))
    for text in texts:
        try:
            variant = to_example(text)
            variant = tre.Example(variant.tokens, variant.head, variant.tail, example.label).validated()
        except ExampleError:
            variant = None
        names = ["".join(variant.surface(entity).split()) for entity in variant.entities] if variant else []
        damaged += names != ["".join(example.surface(entity).split()) for entity in example.entities]
        usable += [variant] * bool(names)
    return usable, damaged, len(texts)


def trained_accuracy(bench, name, data, seed, test):
    # One epoch over the same number of rows gives every model the same number of steps.
    stream = (random.Random(seed).sample(data, len(data)) * (STEPS * BATCH // len(data) + 1))[: STEPS * BATCH]
    return 100 * tre.evaluate(bench.model(name, stream, num_epochs=1, random_seed=seed), test)["accuracy"]


def recombine(bench):
    """Each seed draws its own ten sentences for each label."""
    semeval, _, semeval_test = bench.semeval()
    rows = []
    for corpus, train, test in (("wiki80", bench.train, bench.dev), ("semeval", semeval, semeval_test)):
        examples, found = list(tre.Dataset(train)), []
        for seed in SEEDS:
            seen, few = Counter(), []
            for example in random.Random(seed).sample(examples, len(examples)):
                seen[example.label] += 1
                if seen[example.label] <= 10:
                    few.append(example)
            out = bench.work / "recombined.jsonl"
            tre.augment(few, out, "re-recombine", include_original=True, overwrite=True, random_seed=seed)
            without, with_it = (
                trained_accuracy(bench, f"ten-{corpus}-{name}-{seed}", data, seed, test)
                for name, data in (("plain", few), ("recombined", list(tre.Dataset(out))))
            )
            found.append([without, with_it, with_it - without])
        found.append(list(map(fmean, zip(*found, strict=True))))
        rows += [[corpus, seed, *(f"{x:.1f}" for x in row)] for seed, row in zip((*SEEDS, "mean"), found, strict=True)]
    show(["data", "seed", "without (%)", "with re-recombine (%)", "gain (points)"], rows)


def accuracy(bench):
    random.seed(0)  # TextAttack's augmenters use the global generator
    seen, ranked = Counter(), []
    for example in tre.Dataset(bench.train):
        seen[example.label] += 1
        ranked += [(seen[example.label], example)] * (seen[example.label] <= 20)
    augmenters = {
        "none": None,
        "re-strict": ta.RelationAugmenter("re-strict", transformations_per_example=VARIANTS),
        "WordNetAugmenter": theirs("WordNetAugmenter", VARIANTS),
        "EasyDataAugmenter": theirs("EasyDataAugmenter", VARIANTS),
    }
    rows = []
    for name, augmenter in augmenters.items():
        made = [augmented(augmenter, example) if augmenter else ([], 0, 0) for _, example in ranked]
        cells = []
        for shots in (5, 20):
            data = [
                e
                for (rank, example), (extra, _, _) in zip(ranked, made, strict=True)
                if rank <= shots
                for e in (example, *extra)
            ]
            scores = [trained_accuracy(bench, f"few-{name}-{shots}-{seed}", data, seed, bench.dev) for seed in SEEDS]
            cells.append(f"{fmean(scores):.1f}% ± {stdev(scores):.1f}")
        written = sum(count for _, _, count in made)
        rows.append(
            [name, *cells, written, percent(sum(damaged for _, damaged, _ in made) / written if written else None)]
        )
    show(["augmenter", "5 for each relation", "20 for each relation", "rows written", "with a damaged entity"], rows)


def speed(bench):
    examples = list(tre.Dataset(bench.train))
    baseline = theirs("WordNetAugmenter", 2)

    def rate(work, count):
        work(examples[-20:])  # loading is not timed
        started = time.process_time()
        work(examples[:count])
        return count / (time.process_time() - started)

    def ours(recipe):
        return lambda part: tre.augment(
            part, bench.work / "speed.jsonl", recipe, transformations_per_example=2, overwrite=True
        )

    rates = {
        "WordNetAugmenter": rate(lambda part: baseline.augment_many([example.text for example in part]), 100),
        "jiang-nvjr": rate(ours("jiang-nvjr"), 2000),
        "re-recombine": rate(ours("re-recombine"), 2000),
        "re-strict": rate(ours("re-strict"), 100),
    }
    show(
        ["augmenter", "sentences a second", "ratio"],
        [[k, f"{v:.0f}", f"{v / rates['WordNetAugmenter']:.2f}"] for k, v in rates.items()],
    )


def memory(bench):
    lines, rows = bench.dev.read_text().splitlines(keepends=True), []
    for copies in (1, 100):
        with (path := bench.work / "large.jsonl").open("w") as stream:
            for _ in range(copies):
                stream.writelines(lines)
        flags = ["--data", path, "--out", bench.work / "large-out.jsonl", "--overwrite", "--recipe", "jiang-nv"]
        _, peak = measured("textattack-re", "augment", *flags, "--transformations-per-example", 1)
        rows.append([f"{copies * len(lines):,}", f"{peak:.0f}"])
    show(["rows", "peak memory (MB)"], rows)


if __name__ == "__main__":
    bench = Bench(__doc__, ("recombine", "accuracy", "speed", "memory"))
    for part in bench.flags.only:
        globals()[part](bench)
