"""Asks the model about each example and about every check's cases for it."""

from collections.abc import Generator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from textattack_re.core.check import Case, Check
from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example
from textattack_re.core.goal import Aim, Goal
from textattack_re.core.record import ABSTAINED, ERROR, FAILED, RAISED, SKIPPED, SUCCESS
from textattack_re.core.registry import is_ours
from textattack_re.engine import audit_folder
from textattack_re.engine.jobs import Job
from textattack_re.engine.own_checks import cases_of
from textattack_re.engine.pool import Request, Session
from textattack_re.engine.records import prediction, record
from textattack_re.formats.dataset import BadRow
from textattack_re.formats.opennre import to_row
from textattack_re.victims.model import Model

Answers = Generator[Request, np.ndarray, list[dict[str, Any]]]


class AuditJob(Job):
    """A record is that of the unchanged example, with the answered `cases`."""

    derived = audit_folder.DERIVED

    def __init__(
        self,
        model: Model,
        checks: Mapping[str, Check],
        attacks: Mapping[str, Job],
        no_relation: str | None,
        cases_per_check: int | None = None,
        files: tuple[Path, ...] = (),
    ) -> None:
        """`attacks` has the job of each check that searches for its cases."""
        super().__init__(model, Goal(no_relation_label=no_relation))
        self._checks = checks
        self._listing = {name: check for name, check in checks.items() if name not in attacks}
        self._attacks, self._no_relation, self._cases_per_check = attacks, no_relation, cases_per_check
        self.files = (*files, *(file for job in attacks.values() for file in job.files))
        self.is_identified = all(map(is_ours, checks.values()))
        self.max_open = min([self.max_open, *(job.max_open for job in attacks.values())])

    def most_calls(self, sample: Sequence[Example]) -> int | None:
        searching = [job.most_calls(sample) for job in self._attacks.values()]
        if self._cases_per_check is None or None in searching:
            return None
        return 1 + self._cases_per_check * len(self._listing) + sum(calls - 1 for calls in searching if calls)

    def session(self, index: int, example: Example | BadRow) -> Session:
        if isinstance(example, BadRow):
            return record(index, ERROR, example.message)
        before = None
        try:
            probabilities = (yield Request([example], self.model))[0].copy()
            before = prediction(self.model.labels, probabilities)
            is_right = before[0] in example.labels
            cases = yield from self._listed_cases(example, is_right, before[1])
            if is_right and (aim := self.goal.aim(self.model.labels, before[0], example.labels)):
                cases += yield from self._found_cases(index, example, aim, probabilities)
        except ExampleError as error:
            return record(index, ERROR, str(error), example, before)
        status, reason = (FAILED, "audited") if is_right else (SKIPPED, "already misclassified")
        return record(index, status, reason, example, before, cases=cases)

    def _listed_cases(self, example: Example, is_right: bool, confidence_before: float) -> Answers:
        cases = [
            (name, case)
            for name, check in self._listing.items()
            for case in islice(cases_of(name, check, example, self._no_relation), self._cases_per_check)
            if is_right or case.expect == "unrelated"
        ]
        rows = yield from self._score([case.example for _, case in cases])
        answered = []
        for (name, case), row in zip(cases, rows, strict=True):
            if row is not None:
                label, confidence = prediction(self.model.labels, row)
                kept = confidence / confidence_before if confidence_before else 1.0
                is_met = case.is_met(label, example.labels, self._no_relation, kept)
                failed = None if label == ABSTAINED else not is_met
                answered.append(_case_record(name, case, to_row(case.example), label, confidence, failed))
        return answered

    def _score(self, examples: list[Example]) -> Generator[Request, np.ndarray, Sequence[Any]]:
        """None for a case that the model cannot take, such as one that has grown too long for it."""
        if not examples:
            return []
        try:
            return list((yield Request(examples, self.model)))
        except ExampleError as error:
            if str(error).startswith(RAISED):
                raise
        rows: list[Any] = []
        for example in examples if len(examples) > 1 else ():
            rows += yield from self._score([example])
        return rows or [None]

    def _found_cases(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray) -> Answers:
        """A search makes one case of an example that it can edit: its success, or else its closest attempt."""
        found = []
        for name, job in self._attacks.items():
            if not self._checks[name].takes(example):
                continue
            attack = yield from job.attack(index, example, aim, probabilities)
            if attack["queries"] > 1:
                answer = attack["prediction_after"], attack["confidence_after"], attack["status"] == SUCCESS
                found.append(_case_record(name, Case(example, kind="search"), attack["perturbed"], *answer))
                found[-1]["searched"] = True
        return found


def _case_record(
    check: str, case: Case, row: dict[str, Any], label: str, confidence: float, failed: bool | None
) -> dict[str, Any]:
    return {
        "check": check,
        "kind": case.kind,
        "expect": case.expect,
        "failed": failed,
        "prediction_after": label,
        "confidence_after": confidence,
        "perturbed": row,
    }
