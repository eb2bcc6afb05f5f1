"""Our searches, as a TextAttack `SearchMethod`."""

from typing import Any

import numpy as np
from textattack.goal_function_results import GoalFunctionResultStatus
from textattack.search_methods import SearchMethod
from textattack.shared import AttackedText

from textattack_re.data.example import Edit, EditSet, align
from textattack_re.language.source import group
from textattack_re.runs.recipes import SearchPlan
from textattack_re.runs.settings import DEFAULT_SEED
from textattack_re.search import SEARCHES
from textattack_re.search.goal import Aim, Scores
from textattack_re.search.supervise import supervise
from textattack_re.ta.text import example_of
from textattack_re.ta.transformation import Editor
from textattack_re.ta.wrappers import model_behind


class RelationSearch(SearchMethod):
    """Searches over combinations of the single edits that the attack's transformation and constraints allow.

    `search` is "greedy" (the paper's), "fast", "gradient", "hard-label", "exhaustive", "worst-case" or "cluster-aware".
    """

    def __init__(
        self,
        search: str = "fast",
        random_seed: int = DEFAULT_SEED,
        max_edits: int | None = None,
        max_combinations: int | None = None,
    ) -> None:
        self.search = search
        self._plan = SearchPlan(search, random_seed, max_edits, max_combinations)

    @property
    def is_black_box(self) -> bool:
        return self.search != "gradient"

    def extra_repr_keys(self) -> list[str]:
        return ["search"]

    def _single_edits(self, editor: Editor) -> dict[Edit, AttackedText]:
        found = []
        for text in self.get_transformations(editor.text, original_text=editor.text):
            if "edit" in text.attack_attrs:
                found.append((*text.attack_attrs["edit"], text))
            elif changes := align(editor.example, edited := example_of(text)):  # another transformation's
                start, end = changes[0].start, changes[-1].end
                new = edited.tokens[start : end + len(edited.tokens) - len(editor.example.tokens)]
                found.append((np.inf, Edit(start, end, new), text))
        # TextAttack sorts candidates by their text, so our order is restored.
        return {edit: text for _, edit, text in sorted(found, key=lambda entry: entry[0])}

    def perform_search(self, initial_result: Any) -> Any:
        goal, editor = self.goal_function, Editor(initial_result.attacked_text)
        model = model_behind(goal.model)
        clusters = model.clusters if model else getattr(goal.model, "clusters", None)
        self._plan.check(model, clusters)
        singles = self._single_edits(editor)
        aim = getattr(goal, "aim", None) or Aim(goal.ground_truth_output, getattr(goal, "target_class", None))
        problem = self._plan.problem(
            editor.example, group(singles), aim, np.asarray(initial_result.raw_output, float), model
        )
        problem.clusters = clusters
        texts: dict[EditSet, AttackedText] = {}

        def allowed(batch: list[EditSet]) -> list[bool]:
            texts.clear()
            for edits in batch:
                texts[edits] = singles[edits[0]] if len(edits) == 1 else editor.apply(edits)
                texts[edits].attack_attrs["last_transformation"] = singles[edits[-1]].attack_attrs[
                    "last_transformation"
                ]
            passed = set(
                map(id, self.filter_transformations(list(texts.values()), editor.text, original_text=editor.text))
            )
            return [id(texts[edits]) in passed for edits in batch]

        steps = supervise(SEARCHES[self.search], problem, goal.query_budget, allowed)
        results = {(): initial_result}
        try:
            batch = next(steps)
            while True:
                answers, _ = self.get_goal_results([texts[edits] for edits in batch])
                results.update(zip(batch, answers, strict=True))  # type: ignore[arg-type]
                judged = aim.judge(np.array([answer.raw_output for answer in answers], float))
                success = np.array([answer.goal_status == GoalFunctionResultStatus.SUCCEEDED for answer in answers])
                batch = steps.send(Scores(judged.score, judged.margin, success))
        except StopIteration as stop:
            return self._checked_again(results[stop.value.edits], initial_result)

    def _checked_again(self, result: Any, initial_result: Any) -> Any:
        """Past the cache and the query count, since the final check is free."""
        if result.goal_status != GoalFunctionResultStatus.SUCCEEDED:
            return result
        output = self.goal_function._call_model_uncached([result.attacked_text])[0]
        return result if self.goal_function._is_goal_complete(output, result.attacked_text) else initial_result
