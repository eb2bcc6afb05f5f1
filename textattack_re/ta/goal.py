"""Goals for relations, as a TextAttack `GoalFunction`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from textattack.goal_functions.classification.classification_goal_function import ClassificationGoalFunction
from textattack.models.wrappers import ModelWrapper
from textattack.shared import AttackedText

from textattack_re.core.errors import InputError
from textattack_re.core.goal import Aim, Goal, Scores
from textattack_re.ta.text import to_example
from textattack_re.ta.wrappers import RelationModelWrapper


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
        self.goal, self.target_label = goal, target_label
        self._goal = Goal(goal, target_label, no_relation_label)
        self._labels: Sequence[str] = getattr(model_wrapper, "labels", None) or ()
        self.aim: Aim | None = None
        if self._labels:
            self._goal.check(self._labels)  # a bad choice fails now, and not at the first example

    def init_attack_example(self, attacked_text: AttackedText, ground_truth_output: int) -> Any:
        labels = self._labels or attacked_text.attack_attrs.get("label_names")
        if labels:
            self._goal.check(labels)
            true = to_example(attacked_text).labels
            if len(true) > 1:  # the attack is on whichever of them the model gives
                predicted = int(self._call_model([attacked_text])[0].argmax())
                ground_truth_output = predicted if labels[predicted] in true else ground_truth_output
            self.aim = self._goal.aim(labels, labels[ground_truth_output], true if len(true) > 1 else ())
        elif self._goal.is_untargeted:
            self.aim = Aim(ground_truth_output)
        else:
            raise InputError(
                "this goal needs label names, from the model wrapper's `labels` or the data set's `label_names`"
            )
        return super().init_attack_example(attacked_text, ground_truth_output)

    def _process_model_outputs(self, inputs: Any, scores: Any) -> Any:
        """Ours are probabilities already, and TextAttack's softmax would turn an abstention's zeros into an answer."""
        if isinstance(self.model, RelationModelWrapper):
            return scores
        return super()._process_model_outputs(inputs, scores)

    def _judge(self, model_output: Any) -> Scores:
        return (self.aim or Aim(self.ground_truth_output)).judge(np.asarray(model_output, float)[None])

    def _should_skip(self, model_output: Any, attacked_text: AttackedText) -> bool:
        return self.aim is None or not model_output.any() or int(model_output.argmax()) != self.ground_truth_output

    def _is_goal_complete(self, model_output: Any, attacked_text: AttackedText) -> bool:
        return bool(self._judge(model_output).success[0])

    def _get_score(self, model_output: Any, attacked_text: AttackedText) -> float:
        return max(float(self._judge(model_output).score[0]), 0.0)  # TextAttack's searches cannot weigh -inf

    def extra_repr_keys(self) -> list[str]:
        return ["target_label"] if self.target_label else ["goal"]
