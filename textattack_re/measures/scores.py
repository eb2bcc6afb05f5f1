"""Accuracy, F1 and attack statistics, from records."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from textattack_re.core.goal import no_relation_label, undirected
from textattack_re.core.problem import TOO_MANY
from textattack_re.core.record import ABSTAINED, ERROR, FAILED, SKIPPED, SUCCESS, Record, has_raised, true_labels

Confusion = Counter[tuple[str, str]]  # (true label, predicted label)
_ONE_LABEL_SHARE = 0.95
_MOST_DOUBT = 0.05  # if errors could move a rate by more, it is not final
_Z = 1.959964  # for 95% confidence


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def wilson_interval(successes: float, trials: float) -> list[float] | None:
    if not trials:
        return None
    centre = successes + _Z**2 / 2
    half = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return [max(0.0, (centre - half) / (trials + _Z**2)), min(1.0, (centre + half) / (trials + _Z**2))]


def _f1(right: int, true: int, predicted: int) -> float:
    return ratio(2 * right, true + predicted) or 0.0


def classification_scores(
    confusion: Confusion, no_relation: str | None, unfound: Counter[str] | None = None
) -> dict[str, Any]:
    """F1 leaves out the no-relation label, as TACRED's and SemEval's scorers do.

    As in SemEval's, macro F1 takes both directions of a relation as one class, and a wrong direction as an error,
    and is over the classes that the true labels have. `unfound` counts the further true labels of pairs that have
    several: as in DocRED's scorer, each is a fact that recall misses.
    """
    true, predicted = Counter[str](unfound), Counter[str]()
    for (label, answer), count in confusion.items():
        true[label] += count
        predicted[answer] += count
    labels = sorted({*true, *predicted} - {ABSTAINED})

    def f1_over(chosen: Sequence[str]) -> float:
        return _f1(
            sum(confusion[x, x] for x in chosen), sum(true[x] for x in chosen), sum(predicted[x] for x in chosen)
        )

    scored = [label for label in labels if label != no_relation]
    names = dict.fromkeys(undirected(label) for label in scored if true[label])
    classes = [[label for label in scored if undirected(label) == name] for name in names]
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


def _count(confusion: Confusion, unfound: Counter[str], true: Sequence[str], answer: str) -> None:
    """Any of the true labels is a right answer."""
    label = answer if answer in true else true[0]
    confusion[label, answer] += 1
    unfound.update(other for other in true if other != label)


class Tally:
    """Counts over records. An error is left out of the attack's rates, and of the clean ones if unscored."""

    def __init__(self, records: Iterable[Record], labels: Sequence[str], no_relation: str | None = None) -> None:
        self.statuses, self.sums = Counter[str](), Counter[str]()
        self.before, self.after = Confusion(), Confusion()
        self._unfound_before, self._unfound_after = Counter[str](), Counter[str]()
        self.modification = 0.0
        self._has_entities = False
        for record in records:
            self._add(record)
        self.no_relation = no_relation_label(labels, no_relation) if self._has_entities or no_relation else None

    def _add(self, record: Record) -> None:
        status = record["status"]
        self.statuses[status] += 1
        self.sums["raised"] += has_raised(record)
        if record["prediction_before"] is None:
            return
        true = true_labels(record)
        self._has_entities |= record["original"]["h"] is not None
        self.sums["abstentions"] += record["prediction_before"] == ABSTAINED
        _count(self.before, self._unfound_before, true, record["prediction_before"])
        if status == ERROR:
            return
        _count(self.after, self._unfound_after, true, record["prediction_after"])
        if status != SKIPPED:
            for key in ("queries", "forward_passes", "backward_passes", "proof", "abstained_queries", "valid"):
                self.sums[key] += int(record.get(key) or 0)
        self.sums["untried"] += record["reason"] == TOO_MANY and record.get("search") == "exhaustive"
        self.sums["otherwise_wrong"] += status == FAILED and record["prediction_after"] not in (*true, ABSTAINED)
        if status == SUCCESS:
            self.modification += record["tokens_changed"] / len(record["original"]["token"])

    def clean_scores(self) -> dict[str, Any]:
        return classification_scores(self.before, self.no_relation, self._unfound_before)

    def counts(self) -> dict[str, Any]:
        """What stands beside a rate over the scored examples."""
        return {
            "examples": self.statuses.total(),
            "scored": self.before.total(),
            "errors": self.statuses[ERROR],
            "abstentions": self.sums["abstentions"],
            "final": self.is_final(self.before.total()),
        }

    def bounds(self, count: int, total: int) -> list[float] | None:
        """Where `count` of `total` would lie if each example on which the model raised went either way."""
        total += self.sums["raised"]
        return [count / total, (count + self.sums["raised"]) / total] if total else None

    def is_final(self, total: int) -> bool:
        """Whether the errors are too few to move a rate over `total` examples by much."""
        return self.sums["raised"] <= _MOST_DOUBT * (total + self.sums["raised"])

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
            retry = "; the same command tries again those on which the model raised" if self.sums["raised"] else ""
            found.append(f"{self.statuses[ERROR]} examples ended in an error and are left out of the rates{retry}")
        return found

    def _attack_warnings(self, successes: int, attacked: int) -> list[str]:
        found = []
        if not self.is_final(attacked):
            low, high = self.bounds(successes, attacked) or (0, 1)
            found.append(f"the rates are not final: with the errors, success could be from {low:.1%} to {high:.1%}")
        if untried := self.sums["untried"]:
            found.append(
                f"{untried} examples had too many combinations and were not attacked, "
                "so accuracy under attack is too high"
            )
        if otherwise_wrong := self.sums["otherwise_wrong"]:
            found.append(
                f"{otherwise_wrong} failures missed the goal but ended on another wrong label, "
                "so they lower accuracy under attack too"
            )
        return found

    def attack_summary(self) -> dict[str, Any]:
        before, after = self.clean_scores(), classification_scores(self.after, self.no_relation, self._unfound_after)
        successes, attacked = self.statuses[SUCCESS], self.statuses[SUCCESS] + self.statuses[FAILED]
        return {
            "examples": self.statuses.total(),
            "successes": successes,
            "failures": self.statuses[FAILED],
            "skipped": self.statuses[SKIPPED],
            "errors": self.statuses[ERROR],
            "failures_on_another_wrong_label": self.sums["otherwise_wrong"],
            "abstentions": self.sums["abstentions"],
            "abstained_queries": self.sums["abstained_queries"],
            "proofs": self.sums["proof"],
            **{key: before[key] for key in ("accuracy", "micro_f1", "macro_f1")},
            **{f"{key}_under_attack": after[key] for key in ("accuracy", "micro_f1", "macro_f1")},
            "attack_success_rate": ratio(successes, attacked),
            "attack_success_interval": wilson_interval(successes, attacked),
            "attack_success_bounds": self.bounds(successes, attacked),
            "final": self.is_final(attacked),
            **{
                f"mean_{key}": ratio(self.sums[key], attacked)
                for key in ("queries", "forward_passes", "backward_passes")
            },
            "word_modification_rate": ratio(self.modification, successes),
            "no_relation_label": self.no_relation,
            "warnings": self.warnings() + self._attack_warnings(successes, attacked),
        }
