"""What an attack is after."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textattack_re.errors import InputError, unknown

GOALS = ("untargeted", "to-no-relation", "from-no-relation", "reverse")
_NO_RELATION = ("no_relation", "no relation", "norelation", "other", "na", "n/a", "none")
_DIRECTION = re.compile(r"\((e[12]), ?(e[12])\)$")
_FLOOR = 1e-30


class Scores(NamedTuple):
    """One entry for each candidate. A candidate that was not scored has -inf."""

    score: np.ndarray  # TextAttack's: the probability of the target, or of anything but the true label
    margin: np.ndarray  # log-odds against the strongest rival; above zero the goal is reached
    success: np.ndarray


class Aim(NamedTuple):
    """A goal for one example, in label numbers."""

    label: int
    target: int | None = None

    def judge(self, probabilities: np.ndarray) -> Scores:
        watched = self.label if self.target is None else self.target
        own, rivals = probabilities[:, watched], probabilities.copy()
        rivals[:, watched] = 0
        lead = np.log((own + _FLOOR) / (rivals.max(axis=1) + _FLOOR))
        on_top = probabilities.argmax(axis=1) == watched
        return Scores(1 - own, -lead, ~on_top) if self.target is None else Scores(own, lead, on_top)


def no_relation_label(labels: Iterable[str], chosen: str | None = None) -> str | None:
    labels = list(labels)
    if chosen is not None and chosen not in labels:
        raise unknown("no-relation label", chosen, labels)
    return chosen or next((label for name in _NO_RELATION for label in labels if label.lower() == name), None)


def undirected(label: str) -> str:
    return _DIRECTION.sub("", label)


@dataclass(frozen=True)
class Goal:
    labels: Sequence[str]
    kind: str = "untargeted"
    target_label: str | None = None
    no_relation: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in GOALS:
            raise unknown("goal", self.kind, GOALS)
        if self.target_label is not None and self.kind != "untargeted":
            raise InputError("--target-label and --goal cannot be used together")
        if self.target_label is not None and self.target_label not in self.labels:
            raise unknown("target label", self.target_label, self.labels)
        if not no_relation_label(self.labels, self.no_relation) and self.kind.endswith("no-relation"):
            raise InputError(f"--goal {self.kind} needs a no-relation label; name it with --no-relation-label")
        if self.kind == "reverse" and not any(map(self._reversed, self.labels)):
            raise InputError("--goal reverse needs labels with a direction, such as Cause-Effect(e1,e2)")

    def _reversed(self, label: str) -> str | None:
        return next((other for other in self.labels if other != label and undirected(other) == undirected(label)), None)

    def aim(self, label: int) -> Aim | None:
        """None if the goal does not apply to an example with this label."""
        name = self.labels[label]
        if self.kind == "untargeted" and self.target_label is None:
            return Aim(label)
        nothing = no_relation_label(self.labels, self.no_relation)
        if self.kind == "from-no-relation":
            return Aim(label) if name == nothing else None
        target = self.target_label or (self._reversed(name) if self.kind == "reverse" else nothing)
        return None if target is None or target == name else Aim(label, self.labels.index(target))
