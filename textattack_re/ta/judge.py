"""The judge, as a constraint for any TextAttack attack."""

from collections.abc import Sequence

from textattack_re.core.checked import Share, checked
from textattack_re.core.example import Example
from textattack_re.measures.judge import VALID, JudgeLike, as_judge
from textattack_re.ta.constraints import ExampleConstraint


class Validity(ExampleConstraint):
    """Allows a text if the judge gives it at least `threshold`. `judge` is your own, as `textattack_re.judge` takes."""

    @checked
    def __init__(self, threshold: Share = VALID, judge: JudgeLike | None = None) -> None:
        super().__init__(self._is_valid)
        self.threshold, self._judge = threshold, as_judge(judge)

    def _is_valid(self, original: Example, candidates: list[Example]) -> Sequence[bool]:
        return [validity >= self.threshold for validity in self._judge([original] * len(candidates), candidates)]

    def extra_repr_keys(self) -> list[str]:
        return ["threshold"]
