"""Fits re-strict's two logistic models to SWORDS, and prints their cross-validated figures.

python benchmarks/fit_strict.py swords-v1.1_dev.json.gz [--write]
"""

import argparse
import json
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from swords import read_swords

from textattack_re.edits import plausibility
from textattack_re.edits.plausibility import Stage
from textattack_re.edits.strict import Strict
from textattack_re.edits.synonyms import Synonyms
from textattack_re.formats.tokenize import from_text
from textattack_re.language.phrases import is_fixed

SHORTLIST, SHORTLIST_ODDS, KEEP = 10, -1.6, 8
PER_WORD = 2.35  # candidates that the threshold leaves, on average


class Word(NamedTuple):
    context: str
    lemma: str
    plain: np.ndarray
    full: np.ndarray
    accepted: np.ndarray
    allowed: np.ndarray  # by the rules, which nothing is fitted for


def describe(target, source):
    example = from_text(target.context, breaks=(target.start, target.end))
    for position, word, tag in source.eligible(example, ()):
        found = plausibility.options(word, tag) if example.offsets()[position] == (target.start, target.end) else None
        if found and found.candidates:
            candidates = list(found.candidates)
            full = plausibility.context_features(example.tokens, position, tag, range(len(candidates)))
            kept = (
                []
                if is_fixed(example.tokens, position, tag)
                else source.keeping_preposition(example, position, candidates)
            )
            accepted = np.array([option.lemma in target.accepted for option in candidates])
            return Word(target.context, word, found.features, full, accepted, np.array([c in kept for c in candidates]))
    return None


def logistic(features, labels, threshold, keep):
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-9
    model = LogisticRegression(C=0.3, max_iter=1000).fit((features - mean) / deviation, labels)
    weights = model.coef_[0] / deviation
    return Stage(weights.round(5).tolist(), round(float(model.intercept_[0] - weights @ mean), 5), threshold, keep)


def offered(word, first, second):
    rows = first.select(word.plain)
    return [rows[i] for i in second.select(word.full[rows]) if word.allowed[rows[i]]]


def fit(words, targets):
    labels = np.concatenate([word.accepted for word in words])
    first = logistic(np.vstack([word.plain for word in words]), labels, SHORTLIST_ODDS, SHORTLIST)
    second = logistic(np.vstack([word.full for word in words]), labels, 0.0, KEEP)
    for threshold in np.arange(1, -2, -0.02).round(2).tolist():
        second = second._replace(threshold=threshold)
        if sum(len(offered(word, first, second)) for word in words) >= PER_WORD * targets:
            break
    return first, second


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("swords")
    parser.add_argument("--write", action="store_true", help="store the weights in the package")
    arguments = parser.parse_args()
    targets = read_swords(arguments.swords)
    words = list(filter(None, (describe(target, Strict()) for target in targets)))
    results = []
    for training, held_out in GroupKFold(10).split(words, groups=[word.lemma for word in words]):
        stages = fit([words[i] for i in training], len(targets) * len(training) / len(words))
        results += [words[i].accepted[row] for i in held_out for row in offered(words[i], *stages)]
    print(
        f"re-strict, cross-validated: {len(results) / len(targets):.2f} for each word, {np.mean(results):.1%} accepted"
    )

    results = []
    for target in targets:
        example = from_text(target.context, breaks=(target.start, target.end))
        for position, word, tag in Synonyms().eligible(example, ()):
            if example.offsets()[position] == (target.start, target.end):
                results += [option.lemma in target.accepted for option in Synonyms().possible(word, tag)]
    print(f"jiang-nvjr: {len(results) / len(targets):.2f} for each word, {np.mean(results):.1%} accepted")
    if arguments.write:
        first, second = fit(words, len(targets))
        content = {"without_context": first._asdict(), "with_context": second._asdict()}
        plausibility.WEIGHTS.write_text(json.dumps(content) + "\n")


if __name__ == "__main__":
    main()
