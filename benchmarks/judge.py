"""Fits the judge to SWORDS and to the model-labelled edits, and prints its cross-validated figures."""

import json
import math
import pickle
import zlib
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from common import Bench, percent, show
from labelled import Item, labelled_items, swords_items
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from textattack_re.edits import naturalness
from textattack_re.edits.changes import changes
from textattack_re.edits.signals import QUICK, SLOW, quick_signals, slow_signals
from textattack_re.measures.judge import VALID

FOLDS = 10
SWORDS_WEIGHT = 0.3  # of one of its substitutes, beside an edit of a real attack
CANDIDATES = "candidates"  # the source of edits that no attack chose: they are fitted to, and are no successes
SIGNALS = QUICK + SLOW
QUICK_TERMS = (
    *QUICK,
    *(f"untied * {name}" for name in ("noun", "word vectors", "old senses", "carries")),
    *(f"listed * {name}" for name in ("noun", "carries", "fit against old", "words added")),
    *("words added * governs", "word vectors * word vectors"),
)
ALL_TERMS = (
    *QUICK_TERMS,
    *SLOW,
    *(f"listed * {name}" for name in ("likeness", "probability against old", "next word, if lower")),
    *("listed * expected against old", "untied * likeness", "likeness * likeness", "next word * next word"),
    *(f"listed function word * {name}" for name in ("probability against old", "expected against old")),
    *(f"{name} * {name}" for name in ("probability against old", "expected against old", "later words")),
)


class Described(NamedTuple):
    item: Item
    signals: np.ndarray  # of each change that no rule vetoes
    targets: list[float | None]  # None where a grade is shared, and does not say which change was at fault
    vetoes: int


def describe(items, store):
    """The networks' part takes minutes, so `store` keeps it. Delete that file when a signal changes."""
    known = pickle.loads(store.read_bytes()) if store.exists() else {}
    listed = [changes(item.original, item.original.apply(item.edits)) for item in items]
    wanted = {}
    for item, found in zip(items, listed, strict=True):
        own = wanted.setdefault(item.original, set())
        own.update(change for change in found if not naturalness.is_vetoed(item.original.tokens, change))
    for example, found in wanted.items():
        if fresh := sorted(change for change in found if (example.fingerprint, change) not in known):
            rows = np.hstack([quick_signals(example, fresh), slow_signals(example, fresh)])
            known.update(((example.fingerprint, change), row) for change, row in zip(fresh, rows, strict=True))
    store.write_bytes(pickle.dumps(known))
    for item, found in zip(items, listed, strict=True):
        kept = [change for change in found if change in wanted[item.original]]
        signals = np.array([known[item.original.fingerprint, change] for change in kept]).reshape(-1, len(SIGNALS))
        yield Described(item, signals, [target(item, change) for change in kept], len(found) - len(kept))


def target(item, change):
    start, end = change.stretch[:2]
    graded = zip(item.edits, item.grades, strict=True)
    grade = min((grade for edit, grade in graded if edit.start <= end and start <= edit.end), default=min(item.grades))
    return grade / 2 if change.neighbours == 1 or grade == 2 else None


def fit(described, names):
    """Weights by name. SWORDS gets a bias of its own, since its raters and its sample differ from an attack's."""
    rows = [
        (row, chance, each.item.source == "swords")
        for each in described
        for row, chance in zip(each.signals, each.targets, strict=True)
        if chance is not None
    ]
    signals, chances, is_swords = map(np.array, zip(*rows, strict=True))
    signals = np.column_stack([naturalness.terms(signals, names), is_swords])
    mean, deviation = signals.mean(axis=0), signals.std(axis=0) + 1e-6
    weight = np.where(is_swords, SWORDS_WEIGHT, 1)
    model = LogisticRegression(C=0.1, max_iter=1000).fit(
        np.tile((signals - mean) / deviation, (2, 1)),
        np.repeat([1, 0], len(rows)),
        np.concatenate([weight * chances, weight * (1 - chances)]),
    )
    weights = model.coef_[0] / deviation
    bias = model.intercept_[0] - weights @ mean
    return {name: round(float(value), 5) for name, value in [*zip(names, weights, strict=False), ("bias", bias)]}


def predict(each, weights):
    names = [name for name in weights if name != "bias"]
    odds = naturalness.terms(each.signals, names) @ [weights[name] for name in names] + weights["bias"]
    return math.prod(1 / (1 + np.exp(-odds))) * naturalness.VETOED**each.vetoes


def cross_validate(described, names):
    folds = np.array([zlib.crc32(each.item.group.encode()) % FOLDS for each in described])
    found = np.zeros(len(described))
    for fold in range(FOLDS):
        weights = fit([described[i] for i in np.flatnonzero(folds != fold)], names)
        found[folds == fold] = [predict(described[i], weights) for i in np.flatnonzero(folds == fold)]
    return found


def main():
    bench = Bench(__doc__, write={"action": "store_true", "help": "store the weights in the package"})
    items = [*labelled_items(bench.data), *swords_items(bench.data)]
    described = list(describe(items, bench.work / "judge-signals.pickle"))
    valid, sources = np.array([item.is_valid for item in items]), np.array([item.source for item in items])
    parts = {"successes": ~np.isin(sources, ["swords", CANDIDATES]), "SWORDS": sources == "swords"}
    parts[CANDIDATES] = sources == CANDIDATES
    parts = {name: rows for name, rows in parts.items() if rows.any()}
    choices = {"all": ALL_TERMS, "quick": QUICK_TERMS, "DistilGPT2 alone": SLOW[SLOW.index("probability") :]}
    found = {name: cross_validate(described, names) for name, names in choices.items()}
    show(
        ["signals", *(f"AUC, {rows.sum()} {name} ({valid[rows].sum()} valid)" for name, rows in parts.items())],
        (
            [name, *(f"{roc_auc_score(valid[rows], chances[rows]):.3f}" for rows in parts.values())]
            for name, chances in found.items()
        ),
    )
    grades, ours = np.array([min(item.grades) for item in items]), sources != "swords"
    bins = {
        f"{low} to {high}": ours & (low <= found["all"]) & (found["all"] < high)
        for low, high in pairwise((0, 0.1, 0.3, VALID, 0.7, 0.8, 0.9, 1))
    }
    show(
        ["judge", "sentences", "mean", "valid", "doubtful"],
        (
            [name, rows.sum(), *(percent(each[rows].mean()) for each in (found["all"], valid, grades == 1))]
            for name, rows in bins.items()
            if rows.any()
        ),
    )
    if bench.flags.write:
        content = {"quick": fit(described, QUICK_TERMS), "full": fit(described, ALL_TERMS)}
        naturalness.WEIGHTS.write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    main()
