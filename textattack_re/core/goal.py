"""What an attack is after."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textattack_re.core.errors import InputError, unknown

GOALS = ("untargeted", "to-no-relation", "from-no-relation", "reverse")
_NO_RELATION = ("no_relation", "no relation", "norelation", "other", "na", "n/a", "none")
_DIRECTION = re.compile(r"\((e[12]), ?(e[12])\)$")
_FLOOR = 1e-30


class Scores(NamedTuple):
    """One entry for each candidate. One that was not scored, or that the model abstained on, has -inf."""

    score: np.ndarray  # TextAttack's: the probability of the target, or of anything but a true label
    margin: np.ndarray  # log-odds against the strongest rival; above zero the goal is reached
    success: np.ndarray
    probabilities: np.ndarray  # a row of zeros where there is no score


class Aim(NamedTuple):
    """A goal for one example, in label numbers."""

    label: int
    target: int | None = None
    also_true: tuple[int, ...] = ()

    def judge(self, probabilities: np.ndarray) -> Scores:
        """A row of zeros is an abstention, which is never a success."""
        if len(probabilities) == 1 and not self.also_true:
            return self._judge_one(probabilities)
        watched = [self.label, *self.also_true] if self.target is None else [self.target]
        own, rivals = probabilities[:, watched], probabilities.copy()
        rivals[:, watched] = 0
        best_own, best_rival = own.max(axis=1), rivals.max(axis=1)
        lead = np.log((best_own + _FLOOR) / (best_rival + _FLOOR))
        on_top = (probabilities.argmax(axis=1)[:, None] == watched).any(axis=1)
        if self.target is None:
            scores = Scores(1 - own.sum(axis=1), -lead, ~on_top, probabilities)
        else:
            scores = Scores(best_own, lead, on_top, probabilities)
        if not (answered := best_own + best_rival > 0).all():
            scores.score[~answered] = scores.margin[~answered] = -np.inf
            scores.success[~answered] = False
        return scores

    def _judge_one(self, probabilities: np.ndarray) -> Scores:
        """The same in plain numbers, which are quicker. Most searches ask about one candidate at a time."""
        watched, row = self.label if self.target is None else self.target, probabilities[0].copy()
        on_top, own = int(row.argmax()) == watched, row.item(watched)
        row[watched] = 0
        rival = row.item(row.argmax())
        lead = math.log((own + _FLOOR) / (rival + _FLOOR))
        if own + rival == 0:
            score, margin, success = -math.inf, -math.inf, False
        elif self.target is None:
            score, margin, success = 1 - own, -lead, not on_top
        else:
            score, margin, success = own, lead, on_top
        return Scores(np.array([score]), np.array([margin]), np.array([success]), probabilities)


def no_relation_label(labels: Iterable[str], chosen: str | None = None) -> str | None:
    labels = list(labels)
    if chosen is not None and chosen not in labels:
        raise unknown("no-relation label", chosen, labels)
    return chosen or next((label for name in _NO_RELATION for label in labels if label.lower() == name), None)


def undirected(label: str) -> str:
    return _DIRECTION.sub("", label)


def reversed_label(label: str, labels: Iterable[str]) -> str | None:
    """The label for the same relation in the other direction, where labels spell one out."""
    return next((other for other in labels if other != label and undirected(other) == undirected(label)), None)


@dataclass(frozen=True)
class Goal:
    """Any wrong label, `target_label`, or the `kind` "to-no-relation", "from-no-relation" or "reverse"."""

    kind: str = "untargeted"
    target_label: str | None = None
    no_relation_label: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in GOALS:
            raise unknown("goal", self.kind, GOALS)
        if self.target_label is not None and self.kind != "untargeted":
            raise InputError("--target-label and --goal cannot be used together")

    @property
    def is_untargeted(self) -> bool:
        return self.kind == "untargeted" and self.target_label is None

    def check(self, labels: Sequence[str]) -> None:
        if self.target_label is not None and self.target_label not in labels:
            raise unknown("target label", self.target_label, labels)
        if not no_relation_label(labels, self.no_relation_label) and self.kind.endswith("no-relation"):
            raise InputError(f"the goal {self.kind} needs a no-relation label; name it with --no-relation-label")
        if self.kind == "reverse" and not any(reversed_label(label, labels) for label in labels):
            raise InputError("the goal reverse needs labels with a direction, such as Cause-Effect(e1,e2)")

    def aim(self, labels: Sequence[str], predicted: str, true: Sequence[str] = ()) -> Aim | None:
        """For an example with the labels `true`, of which the model gives one. None if the goal does not apply."""
        label = labels.index(predicted)
        also_true = tuple(labels.index(other) for other in true if other != predicted and other in labels)
        if self.is_untargeted:
            return Aim(label, None, also_true)
        nothing = no_relation_label(labels, self.no_relation_label)
        if self.kind == "from-no-relation":
            return Aim(label, None, also_true) if predicted == nothing else None
        target = self.target_label or (reversed_label(predicted, labels) if self.kind == "reverse" else nothing)
        return None if target is None or target in (predicted, *true) else Aim(label, labels.index(target), also_true)
