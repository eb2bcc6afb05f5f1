"""Scores the raters' answers: for each attack, between the raters, and against the judge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import krippendorff
import numpy as np

from textattack_re.core.errors import InputError, log
from textattack_re.core.files import PathLike, check_version, read_json
from textattack_re.measures.judge import VALID
from textattack_re.reports.survey import FORMAT_VERSION, POINTS

_ACCEPTED = 3  # points, from which a rating counts as accepting the text

Answers = dict[str, Any]  # one rater's, by item


def score(key_path: PathLike, answer_paths: Sequence[PathLike]) -> dict[str, Any]:
    key = check_version(read_json(key_path), key_path, "a survey's key", FORMAT_VERSION)
    if not {"survey", "ratings", "relations"} <= key.keys():
        raise InputError(f"{key_path}: not a survey's key")
    raters = _read_raters(key, key_path, answer_paths)
    ratings, relations = key["ratings"], key["relations"]
    labels = sorted({choice for facts in relations.values() for choice in facts["choices"]})
    points = [[rater.get(item, np.nan) for item in ratings] for rater in raters]
    choices = [[labels.index(rater[item]) if item in rater else np.nan for item in relations] for rater in raters]
    return {
        "raters": len(raters),
        "missing_answers": sum(len(ratings) + len(relations) - len(rater) for rater in raters),
        "ratings": {
            name: {
                "answers": len(given),
                "mean": fmean(answer for answer, _ in given),
                "at_least_3": fmean(answer >= _ACCEPTED for answer, _ in given),
            }
            for name, given in _by_attack(ratings, raters).items()
        },
        "relations": {
            name: {"answers": len(given), "correct": fmean(answer == facts["label"] for answer, facts in given)}
            for name, given in _by_attack(relations, raters).items()
        },
        "agreement": {"ratings": _alpha(points, "ordinal"), "relations": _alpha(choices, "nominal")},
        "judge": _against_judge(ratings, raters),
    }


def _read_raters(key: Mapping[str, Any], key_path: PathLike, paths: Sequence[PathLike]) -> list[Answers]:
    possible = dict.fromkeys(key["ratings"], POINTS) | {item: c["choices"] for item, c in key["relations"].items()}
    raters: dict[str, Answers] = {}
    for path in paths:
        content = check_version(read_json(path), path, "a survey's answers", FORMAT_VERSION)
        if content.get("survey") != key["survey"] or not isinstance(content.get("answers"), dict):
            raise InputError(f"{path}: these are not answers to the survey of {key_path}")
        if not content["answers"]:
            log.warning("warning: %s holds no answer, and is not counted as a rater", path)
            continue
        if (rater := str(content.get("rater") or path)) in raters:
            raise InputError(f"{path}: the rater {rater!r} has answered in another file too")
        for item, answer in content["answers"].items():
            if isinstance(answer, bool) or answer not in possible.get(item, ()):
                raise InputError(f"{path}: {answer!r} is not a possible answer to item {item}")
        raters[rater] = content["answers"]
    if not raters:
        raise InputError("none of the files holds an answer")
    return list(raters.values())


def _by_attack(items: Mapping[str, Any], raters: Sequence[Answers]) -> dict[str, list[tuple[Any, Any]]]:
    """Each answer, with what the key says of its item."""
    found = defaultdict(list)
    for item, facts in items.items():
        for rater in (rater for rater in raters if item in rater):
            found[facts["attack"]].append((rater[item], facts))
    return dict(sorted(found.items()))


def _alpha(rows: list[list[float]], level: Any) -> float | None:
    """Krippendorff's. None where it is undefined: with one rater, or with one value only."""
    table = np.array(rows, float)
    shared = table[:, (~np.isnan(table)).sum(axis=0) > 1]
    if len(np.unique(shared[~np.isnan(shared)])) < 2:
        return None
    return float(krippendorff.alpha(shared, level_of_measurement=level))


def _against_judge(items: Mapping[str, Any], raters: Sequence[Answers]) -> dict[str, Any] | None:
    """Over the texts that have a rating and a verdict. The raters accept a text by its mean rating."""
    from scipy.stats import spearmanr
    from sklearn.metrics import cohen_kappa_score, roc_auc_score

    given = {item: [rater[item] for rater in raters if item in rater] for item in items}
    both = [item for item in items if given[item] and items[item].get("validity") is not None]
    if not both:
        return None
    means, validities = np.array([(fmean(given[item]), items[item]["validity"]) for item in both]).T
    accepted, valid = means >= _ACCEPTED, validities >= VALID
    raters_differ = len(set(accepted)) > 1
    both_vary = len(set(means)) > 1 and len(set(validities)) > 1
    return {
        "texts": len(both),
        "same_verdict": float(np.mean(accepted == valid)),
        "kappa": float(cohen_kappa_score(accepted, valid)) if raters_differ else None,
        "auc": float(roc_auc_score(accepted, validities)) if raters_differ else None,
        "spearman": float(spearmanr(means, validities).statistic) if both_vary else None,
    }
