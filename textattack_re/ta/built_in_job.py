"""Runs one of TextAttack's own attacks in our runner, so that it gets the same records and checks."""

import logging
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from textattack.attack_results import SuccessfulAttackResult
from textattack.shared import logger

from textattack_re.core.errors import ExampleError, InputError, first_line
from textattack_re.core.example import Example, align
from textattack_re.core.goal import Aim
from textattack_re.core.problem import BUDGET_SPENT, NO_CANDIDATES
from textattack_re.core.record import ATTACK_RAISED, Record
from textattack_re.core.registry import absolute_spec
from textattack_re.engine.jobs import Entries, Found, Job
from textattack_re.engine.plan import BuiltInPlan
from textattack_re.engine.pool import Session, run_pooled
from textattack_re.ta.built_in import build_built_in
from textattack_re.ta.text import to_attacked_text, to_example
from textattack_re.ta.wrappers import RelationModelWrapper
from textattack_re.victims.model import Model


class BuiltInJob(Job):
    def __init__(self, model: Model, plan: BuiltInPlan) -> None:
        super().__init__(model, plan.goal)
        self.plan = plan
        level = logger.level
        logger.setLevel(logging.ERROR)  # it warns about every model class that is not its own
        try:
            self._attack, self.stand_ins = build_built_in(RelationModelWrapper(model), plan)
        finally:
            logger.setLevel(level)

    def __reduce__(self) -> Any:
        settings = self.plan.settings
        paths: dict[str, Any] = {
            name: absolute_spec(path) for name in self.plan.recipe.options if (path := getattr(settings, name))
        }
        return type(self), (self.model, replace(self.plan, settings=replace(settings, **paths)))

    def __call__(self, entries: Entries) -> Iterator[Record]:
        """One example at a time: there is nothing to pool, and each record should be written at once."""
        for index, entry in entries:
            yield from run_pooled([self.session(index, entry)], 1)

    def most_calls(self, sample: Sequence[Example]) -> int | None:
        return self.plan.settings.query_budget and self.plan.settings.query_budget + 2

    def attack(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray) -> Session:
        passes = self.model.usage.forward_passes
        text = to_attacked_text(example)
        try:
            with _seeded(self.plan.settings.random_seed, example), self.model.remembering():
                result = self._attack.attack(text, aim.label) if text.words else None
        except (InputError, ExampleError):
            raise
        except Exception as error:
            raise ExampleError(ATTACK_RAISED + first_line(error)) from error
        finally:
            self._attack.clear_cache()
        perturbed = to_example(result.perturbed_result.attacked_text, example) if result else example
        if list(map(perturbed.surface, perturbed.entities)) != list(map(example.surface, example.entities)):
            raise ExampleError("the attack damaged an entity, so its result is void")
        queries = int(result.num_queries) if result else 1
        reason = BUDGET_SPENT if queries >= (self.plan.settings.query_budget or np.inf) else NO_CANDIDATES
        counts = {"queries": queries, "forward_passes": self.model.usage.forward_passes - passes}
        found = Found(align(example, perturbed), isinstance(result, SuccessfulAttackResult), reason, counts, perturbed)
        return (yield from self.conclude(index, example, aim, probabilities, found))


@contextmanager
def _seeded(seed: int, example: Example) -> Iterator[None]:
    """TextAttack draws from the global generators, so they are set for each example and put back afterwards."""
    states, number = (random.getstate(), np.random.get_state()), (seed + int(example.fingerprint, 16)) % 2**32
    with torch.random.fork_rng(devices=[]):
        random.seed(number)
        np.random.seed(number)
        torch.default_generator.manual_seed(number)
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])
