"""The two blinded questionnaires of Jiang et al., and the scoring of people's answers."""

import hashlib
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import krippendorff
import numpy as np

from textattack_re.core.checked import Count, checked
from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike, check_version, read_json, write_json
from textattack_re.core.record import ERROR, SUCCESS
from textattack_re.core.settings import DEFAULT_SEED
from textattack_re.formats.opennre import from_row
from textattack_re.reports.highlight import parts_of
from textattack_re.reports.study import find_runs, load_results
from textattack_re.reports.templates import write_page

FORMAT_VERSION = 1
_CONFUSIONS = 10  # the three distractors come from this many of a label's commonest wrong predictions
_RATINGS = range(6)


@checked
def make(
    folders: Iterable[PathLike], out: PathLike, num_examples: Count = 30, random_seed: int = DEFAULT_SEED
) -> tuple[Path, Path]:
    """Write the page for raters and its key. The page names no attack, model or right answer."""
    page, key_path = Path(out, "survey.html"), Path(out, "key.json")
    if key_path.exists():
        raise InputError(f"{key_path} exists, and answers may depend on it; choose another --out")
    successes: dict[str, dict[str, Any]] = defaultdict(dict)
    confusions: dict[str, Counter[str]] = defaultdict(Counter)
    results = load_results(find_runs(folders))
    for result in results:
        name = result.attack if len({each.model for each in results}) == 1 else f"{result.attack} on {result.model}"
        for record in (record for record in result.run.records() if record["status"] != ERROR):
            confusions[record["original"]["relation"]][record["prediction_after"]] += 1
            if record["status"] == SUCCESS:
                successes[from_row(record["original"]).fingerprint][name] = (record, result.summary["labels"])
    if len(successes) < 2:
        raise InputError("a survey needs successes on at least two sentences")

    rng = random.Random(random_seed)
    # Sentences that most attacks broke are rated. The choices use others, since rating shows the original.
    groups = sorted(rng.sample(list(successes.values()), len(successes)), key=len, reverse=True)
    rated, rest = groups[: (cut := min(num_examples, (len(groups) + 1) // 2))], groups[cut:]
    key: dict[str, Any] = {"ratings": {}, "relations": {}}
    ratings, relations = [], []
    for group in rated:
        texts = []
        for name in rng.sample(sorted(group), len(group)):
            key["ratings"][item := f"r{len(key['ratings']) + 1}"] = {"attack": name, "index": group[name][0]["index"]}
            texts.append((item, parts_of(from_row(group[name][0]["perturbed"]))))
        ratings.append((parts_of(from_row(group[name][0]["original"])), texts))
    for number, group in enumerate(rng.sample(rest, min(num_examples, len(rest))), 1):
        record, labels = group[name := rng.choice(sorted(group))]
        choices = _choices(label := record["original"]["relation"], confusions[label], labels, rng)
        key["relations"][f"c{number}"] = {"attack": name, "index": record["index"], "label": label, "choices": choices}
        relations.append((f"c{number}", parts_of(from_row(record["perturbed"])), choices))
    identifier = hashlib.sha256(json.dumps([ratings, relations]).encode()).hexdigest()[:16]
    write_page(
        "survey.html", page, ratings=ratings, relations=relations, survey=identifier, format_version=FORMAT_VERSION
    )
    write_json(key_path, {"format_version": FORMAT_VERSION, "survey": identifier, **key})
    return page, key_path


def _choices(label: str, confused: Counter[str], labels: Sequence[str], rng: random.Random) -> list[str]:
    likely = [name for name, _ in confused.most_common() if name != label and name in labels][:_CONFUSIONS]
    others = [name for name in labels if name != label and name not in likely]
    choices = [label, *rng.sample(likely, len(likely)), *rng.sample(others, len(others))][:4]
    return rng.sample(choices, len(choices))


def score(key_path: PathLike, answer_paths: Sequence[PathLike]) -> dict[str, Any]:
    """Each attack's ratings and share of right choices, and Krippendorff's alpha between the raters."""
    key = check_version(read_json(key_path), key_path, "a survey's key", FORMAT_VERSION)
    if not {"survey", "ratings", "relations"} <= key.keys():
        raise InputError(f"{key_path}: not a survey's key")
    raters: dict[str, dict[str, Any]] = {}
    for path in answer_paths:
        content = check_version(read_json(path), path, "a survey's answers", FORMAT_VERSION)
        if content.get("survey") != key["survey"] or not isinstance(content.get("answers"), dict):
            raise InputError(f"{path}: these are not answers to the survey of {key_path}")
        if (rater := str(content.get("rater") or path)) in raters:
            raise InputError(f"{path}: the rater {rater!r} has answered in another file too")
        for item, answer in content["answers"].items():
            if answer not in (
                _RATINGS if item in key["ratings"] else key["relations"].get(item, {}).get("choices", ())
            ):
                raise InputError(f"{path}: {answer!r} is not a possible answer to item {item}")
        raters[rater] = content["answers"]

    def by_attack(part: str) -> dict[str, list[tuple[Any, dict[str, Any]]]]:
        found: dict[str, list[Any]] = defaultdict(list)
        for item, facts in sorted(key[part].items(), key=lambda entry: entry[1]["attack"]):
            found[facts["attack"]] += [(answers[item], facts) for answers in raters.values() if item in answers]
        return {name: given for name, given in found.items() if given}

    labels = sorted({choice for facts in key["relations"].values() for choice in facts["choices"]})
    return {
        "raters": len(raters),
        "ratings": {
            name: {
                "answers": len(given),
                "mean": fmean(a for a, _ in given),
                "at_least_3": fmean(a >= 3 for a, _ in given),
            }
            for name, given in by_attack("ratings").items()
        },
        "relations": {
            name: {"answers": len(given), "correct": fmean(answer == facts["label"] for answer, facts in given)}
            for name, given in by_attack("relations").items()
        },
        "agreement": {
            "ratings": _alpha([[a.get(item, np.nan) for item in key["ratings"]] for a in raters.values()], "ordinal"),
            "relations": _alpha(
                [[labels.index(a[i]) if i in a else np.nan for i in key["relations"]] for a in raters.values()],
                "nominal",
            ),
        },
    }


def _alpha(rows: list[list[float]], level: Any) -> float | None:
    """None where it is undefined: with one rater, or with one value only."""
    table = np.array(rows, float)
    shared = table[:, (~np.isnan(table)).sum(axis=0) > 1]
    if len(np.unique(shared[~np.isnan(shared)])) < 2:
        return None
    return float(krippendorff.alpha(shared, level_of_measurement=level))
