"""Tries every combination of edits on each example."""

from dataclasses import replace

import numpy as np

from textattack_re.core.example import Edit, Example
from textattack_re.core.goal import Aim
from textattack_re.core.problem import Problem
from textattack_re.core.record import SUCCESS
from textattack_re.engine.plan import Plan
from textattack_re.engine.pool import Session
from textattack_re.engine.search_job import SearchJob
from textattack_re.victims.model import Model


class CertificateJob(SearchJob):
    """Constraints are asked only about counter-examples.

    Behind a defence, one text stands for all that share its encoding, and the constraints might allow another of them.
    There a counter-example that they refuse still prevents a certificate, and is marked.
    """

    def problem(self, example: Example, aim: Aim, probabilities: np.ndarray) -> Problem:
        problem = super().problem(example, aim, probabilities)
        return replace(problem, allowed=None) if problem.defense else problem

    def attack(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray) -> Session:
        record = yield from super().attack(index, example, aim, probabilities)
        if record["status"] == SUCCESS:
            allowed = self.plan.constraint_check(example) if self.model.clusters else None
            edits = tuple(Edit(edit["start"], edit["end"], tuple(edit["new"])) for edit in record["edits"])
            record["refused_by_sentence_check"] = allowed is not None and not allowed([edits])[0]
        return record


def certificate_job(model: Model, plan: Plan) -> CertificateJob:
    if clusters := model.clusters:
        plan = plan.with_edits(lambda edits: edits.for_encoder(clusters.encode_word))
    return CertificateJob(model, replace(plan, search=replace(plan.search, checks_constraints=True)))
