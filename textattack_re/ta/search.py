"""Our searches, as a TextAttack `SearchMethod`."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from textattack.goal_function_results import GoalFunctionResultStatus
from textattack.search_methods import SearchMethod
from textattack.shared import AttackedText

from textattack_re.core.checked import Count, Natural, checked
from textattack_re.core.edits import group
from textattack_re.core.errors import reject_unused
from textattack_re.core.example import Edit, EditSet, align
from textattack_re.core.goal import Aim
from textattack_re.core.search import Search, SearchFunction, as_search
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.engine.plan import check_search, make_problem
from textattack_re.search.supervise import supervise
from textattack_re.ta.text import example_of
from textattack_re.ta.transformation import Editor
from textattack_re.ta.wrappers import model_behind

_REMEMBERED_TEXTS = 1024  # between the constraints' look at a batch and the model's


class RelationSearch(SearchMethod):
    """Searches over combinations of the single edits that the attack's transformation and constraints allow.

    `search` is a name from `textattack-re list searches`, such as "greedy" (the paper's) or "fast", or a function.
    """

    @checked
    def __init__(
        self,
        search: str | SearchFunction = "fast",
        random_seed: Natural = DEFAULT_SEED,
        max_edits: Count | None = None,
        max_combinations: Count | None = None,
    ) -> None:
        self._search = search if isinstance(search, Search) else as_search(search)
        self.search = self._search.name
        if not self._search.enumerates:
            reject_unused(f"with the {self.search} search", max_combinations=max_combinations)
        self._settings = Settings(random_seed=random_seed, max_edits=max_edits, max_combinations=max_combinations)

    @property
    def is_black_box(self) -> bool:
        return not self._search.needs_gradients

    def extra_repr_keys(self) -> list[str]:
        return ["search"]

    def _single_edits(self, editor: Editor) -> dict[Edit, AttackedText]:
        """Before the constraints on whole texts, which the search's supervisor applies."""
        attack = self.get_transformations.__self__
        found = []
        for text in attack.transformation(
            editor.text, pre_transformation_constraints=attack.pre_transformation_constraints
        ):
            if "order" in text.attack_attrs:
                found.append((text.attack_attrs["order"], text.text, text.attack_attrs["edits"][0], text))
            elif changes := align(editor.example, edited := example_of(text)):  # another transformation's
                start, end = changes[0].start, changes[-1].end
                new = edited.tokens[start : end + len(edited.tokens) - len(editor.example.tokens)]
                found.append((np.inf, text.text, Edit(start, end, new), text))
        # Some of TextAttack's transformations give their candidates in set order.
        return {edit: text for _, _, edit, text in sorted(found, key=lambda entry: entry[:2])}

    def perform_search(self, initial_result: Any) -> Any:
        goal, editor = self.goal_function, Editor(initial_result.attacked_text)
        model = model_behind(goal.model)
        defense = model.clusters if model else getattr(goal.model, "clusters", None)
        check_search(self._search, model, defense)
        singles = self._single_edits(editor)

        def text_of(edits: EditSet) -> AttackedText:
            if len(edits) == 1:
                return singles[edits[0]]
            text = editor.apply(edits)
            text.attack_attrs["last_transformation"] = singles[edits[-1]].attack_attrs["last_transformation"]
            return text

        def allowed(batch: Sequence[EditSet]) -> list[bool]:
            texts = list(map(remembered, batch))
            passed = {text.text for text in self.filter_transformations(texts, editor.text, original_text=editor.text)}
            return [text.text in passed for text in texts]

        remembered = functools.lru_cache(_REMEMBERED_TEXTS)(text_of)
        aim = getattr(goal, "aim", None) or Aim(goal.ground_truth_output, getattr(goal, "target_class", None))
        probabilities = np.asarray(initial_result.raw_output, float)
        problem = make_problem(editor.example, group(singles), aim, probabilities, self._settings, model)
        steps = supervise(self._search, replace(problem, defense=defense, allowed=allowed), goal.query_budget)
        results = {(): initial_result}
        try:
            batch = next(steps)
            while True:
                answers, _ = self.get_goal_results(list(map(remembered, batch)))
                results.update(zip(batch, answers, strict=True))  # type: ignore[arg-type]
                judged = aim.judge(np.array([answer.raw_output for answer in answers], float))
                success = np.array([answer.goal_status == GoalFunctionResultStatus.SUCCEEDED for answer in answers])
                batch = steps.send(judged._replace(success=success))
        except StopIteration as stop:
            return self._checked_again(results[stop.value.edits], initial_result)

    def _checked_again(self, result: Any, initial_result: Any) -> Any:
        """Past the cache and the query count, since the final check is free."""
        if result.goal_status != GoalFunctionResultStatus.SUCCEEDED:
            return result
        output = self.goal_function._call_model_uncached([result.attacked_text])[0]
        return result if self.goal_function._is_goal_complete(output, result.attacked_text) else initial_result
