"""Accuracy, F1 and attack statistics, from records."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from textattack_re.runs.records import ERROR, FAILED, SKIPPED, SUCCESS, Record
from textattack_re.search.goal import no_relation_label, undirected
from textattack_re.search.problem import TOO_MANY

Confusion = Counter[tuple[str, str]]  # (true label, predicted label)
_ONE_LABEL_SHARE = 0.95
_Z = 1.959964  # for 95% confidence


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def wilson_interval(successes: int, trials: int) -> list[float] | None:
    if not trials:
        return None
    centre = successes + _Z**2 / 2
    half = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return [max(0.0, (centre - half) / (trials + _Z**2)), min(1.0, (centre + half) / (trials + _Z**2))]


def _f1(right: int, true: int, predicted: int) -> float:
    return ratio(2 * right, true + predicted) or 0.0


def classification_scores(confusion: Confusion, no_relation: str | None) -> dict[str, Any]:
    """F1 leaves out the no-relation label, as TACRED's and SemEval's scorers do.

    As in SemEval's, macro F1 takes both directions of a relation as one class, and a wrong direction as an error.
    """
    true, predicted = Counter[str](), Counter[str]()
    for (label, answer), count in confusion.items():
        true[label] += count
        predicted[answer] += count
    labels = sorted({*true, *predicted})

    def f1_over(chosen: Sequence[str]) -> float:
        return _f1(
            sum(confusion[x, x] for x in chosen), sum(true[x] for x in chosen), sum(predicted[x] for x in chosen)
        )

    scored = [label for label in labels if label != no_relation]
    classes = [
        [label for label in scored if undirected(label) == name] for name in dict.fromkeys(map(undirected, scored))
    ]
    return {
        "accuracy": ratio(sum(confusion[label, label] for label in labels), confusion.total()),
        "micro_f1": f1_over(scored),
        "macro_f1": ratio(sum(map(f1_over, classes)), len(classes)) or 0.0,
        "relations": {
            label: {
                "examples": true[label],
                "precision": ratio(confusion[label, label], predicted[label]),
                "recall": ratio(confusion[label, label], true[label]),
                "f1": f1_over([label]),
            }
            for label in labels
        },
        "confusion": [[*pair, count] for pair, count in sorted(confusion.items())],
    }


class Tally:
    """Counts over records. An error is left out of the attack's rates, and of the clean ones if unscored."""

    def __init__(self, records: Iterable[Record], labels: Sequence[str], no_relation: str | None = None) -> None:
        self.statuses, self.sums = Counter[str](), Counter[str]()
        self.before, self.after = Confusion(), Confusion()
        self.modification = 0.0
        has_entities = False
        for record in records:
            self.statuses[record["status"]] += 1
            if record["prediction_before"] is None:
                continue
            original = record["original"]
            has_entities |= original["h"] is not None
            self.before[original["relation"], record["prediction_before"]] += 1
            if record["status"] == ERROR:
                continue
            self.after[original["relation"], record["prediction_after"]] += 1
            if record["status"] != SKIPPED:
                self.sums.update(
                    {key: int(record.get(key, 0)) for key in ("queries", "forward_passes", "backward_passes", "proof")}
                )
            self.sums["untried"] += record["reason"] == TOO_MANY and record.get("search") == "exhaustive"
            if record["status"] == SUCCESS:
                self.modification += record["tokens_changed"] / len(original["token"])
        self.no_relation = no_relation_label(labels, no_relation) if has_entities or no_relation else None

    def warnings(self) -> list[str]:
        found: list[str] = []
        for when, confusion in (("", self.before), (" under attack", self.after)):
            answers = Counter(answer for _, answer in confusion.elements())
            for label, count in answers.most_common(1):
                is_expected = sum(n for (true, _), n in confusion.items() if true == label) >= _ONE_LABEL_SHARE * count
                if not found and count >= max(20, _ONE_LABEL_SHARE * answers.total()) and not is_expected:
                    found.append(
                        f"the model answers {label!r} for {count / answers.total():.0%} of the examples{when}; "
                        "compare it with the majority class"
                    )
        if self.statuses[ERROR]:
            found.append(f"{self.statuses[ERROR]} examples ended in an error and are left out of the attack's rates")
        return found

    def attack_summary(self) -> dict[str, Any]:
        before, after = (classification_scores(confusion, self.no_relation) for confusion in (self.before, self.after))
        successes, attacked = self.statuses[SUCCESS], self.statuses[SUCCESS] + self.statuses[FAILED]
        untried = (
            f"{self.sums['untried']} examples had too many combinations and were not attacked, "
            "so accuracy under attack is too high"
        )
        return {
            "examples": self.statuses.total(),
            "successes": successes,
            "failures": self.statuses[FAILED],
            "skipped": self.statuses[SKIPPED],
            "errors": self.statuses[ERROR],
            "proofs": self.sums["proof"],
            **{key: before[key] for key in ("accuracy", "micro_f1", "macro_f1")},
            **{f"{key}_under_attack": after[key] for key in ("accuracy", "micro_f1", "macro_f1")},
            "attack_success_rate": ratio(successes, attacked),
            "attack_success_interval": wilson_interval(successes, attacked),
            **{
                f"mean_{key}": ratio(self.sums[key], attacked)
                for key in ("queries", "forward_passes", "backward_passes")
            },
            "word_modification_rate": ratio(self.modification, successes),
            "no_relation_label": self.no_relation,
            "warnings": self.warnings() + [untried] * bool(self.sums["untried"]),
        }
