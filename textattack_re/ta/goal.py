"""Goals for relations, as a TextAttack `GoalFunction`."""

from typing import Any

import numpy as np
from textattack.goal_functions.classification.classification_goal_function import ClassificationGoalFunction
from textattack.models.wrappers import ModelWrapper
from textattack.shared import AttackedText

from textattack_re.errors import InputError
from textattack_re.search.goal import Aim, Goal, Scores


class RelationGoal(ClassificationGoalFunction):
    """Any wrong label, `target_label`, or the `goal` "to-no-relation", "from-no-relation" or "reverse".

    Examples that are already misclassified, or to which the goal does not apply, are skipped.
    """

    def __init__(
        self,
        model_wrapper: ModelWrapper,
        goal: str = "untargeted",
        target_label: str | None = None,
        no_relation_label: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(model_wrapper, **options)
        self.goal, self.target_label, self._no_relation = goal, target_label, no_relation_label
        self.aim: Aim | None = None
        if labels := getattr(model_wrapper, "labels", None):
            Goal(labels, goal, target_label, no_relation_label)  # a bad choice fails now, and not at the first example

    def init_attack_example(self, attacked_text: AttackedText, ground_truth_output: int) -> Any:
        labels = getattr(self.model, "labels", None) or attacked_text.attack_attrs.get("label_names")
        if labels:
            self.aim = Goal(labels, self.goal, self.target_label, self._no_relation).aim(ground_truth_output)
        elif self.goal == "untargeted" and self.target_label is None:
            self.aim = Aim(ground_truth_output)
        else:
            raise InputError(
                "this goal needs label names, from the model wrapper's `labels` or the data set's `label_names`"
            )
        return super().init_attack_example(attacked_text, ground_truth_output)

    def _judge(self, model_output: Any) -> Scores:
        return (self.aim or Aim(self.ground_truth_output)).judge(np.asarray(model_output, float)[None])

    def _should_skip(self, model_output: Any, attacked_text: AttackedText) -> bool:
        return self.aim is None or int(model_output.argmax()) != self.ground_truth_output

    def _is_goal_complete(self, model_output: Any, attacked_text: AttackedText) -> bool:
        return bool(self._judge(model_output).success[0])

    def _get_score(self, model_output: Any, attacked_text: AttackedText) -> float:
        return float(self._judge(model_output).score[0])

    def extra_repr_keys(self) -> list[str]:
        return ["target_label"] if self.target_label else ["goal"]
