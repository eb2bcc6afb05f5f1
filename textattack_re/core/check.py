"""The contract of the audit's checks."""

import functools
import inspect
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, TypeVar

from textattack_re.core import checked
from textattack_re.core.errors import InputError
from textattack_re.core.example import Example
from textattack_re.core.goal import undirected
from textattack_re.core.registry import IN_FILE, Registry, load_from_file

Expectation = Literal["keep", "drop", "reverse", "unrelated"]

ACCURACY = "accuracy"  # stands beside the checks' names in a gate and on the page
_DOUBT = 0.75  # of the original confidence


class Case(NamedTuple):
    """A changed example, and what the model must then answer.

    `keep`: a true label of the original. `drop`: none of them, in either direction. `reverse`: none of them in the
    same direction. These count only where the model is right on the original. `unrelated`: the no-relation label.
    From a model that lacks that label, a clear loss of confidence meets `drop` too.
    `kind` names the wording or the sort of change, in a few words.
    """

    example: Example
    expect: Expectation = "keep"
    kind: str = ""

    def is_met(self, answer: str, true: Sequence[str], no_relation: str | None, confidence_kept: float) -> bool:
        """`confidence_kept` is the model's confidence in `answer`, as a share of that in its original answer."""
        if self.expect == "keep":
            return answer in true
        if self.expect == "reverse":
            return answer not in true
        if self.expect == "unrelated":
            return answer == no_relation
        is_in_doubt = no_relation is None and confidence_kept <= _DOUBT  # the most that such a model can do
        return is_in_doubt or undirected(answer) not in map(undirected, true)


class NotApplicable(Exception):
    """The labels or the data do not support a check. The message says why, as a sentence."""


@dataclass(frozen=True)
class AuditContext:
    examples: Iterable[Example]  # the whole data set, which can be read again and again
    labels: Sequence[str]  # the model's
    no_relation: str | None
    symmetric: Collection[str]  # the labels that the user named as symmetric
    seed: int

    @functools.cached_property
    def label_counts(self) -> Counter[str | None]:
        return Counter(example.label for example in self.examples)


class Check:
    """One question about a model. The first line of a subclass's docstring asks it.

    A check's cases depend only on the example, the data set and the seed, so that two audits can be compared.
    """

    assumption: str = ""  # what must hold for the expectation to be right
    failure: str = "gets the changed sentence wrong"  # completes "In 12% of the cases the model ..."
    advice: str = ""  # what to try next
    no_case: str = "None of the sentences that the model gets right gave a case."
    warn_above: float = 0.05  # failure rates
    fail_above: float = 0.15
    needs_entities: ClassVar[bool] = False
    reads_symmetric: ClassVar[bool] = False  # of its context; a user's check is taken to
    # Many corpora have ten unrelated pairs to each related one, which would drown it. `takes` allows this many.
    unrelated_per_related: ClassVar[float | None] = None
    _share_of_unrelated = 1.0
    recipe: ClassVar[str | None] = None  # in place of listing cases, search for one with this recipe

    def __init__(self, context: AuditContext) -> None:
        """A subclass may read the data here, or raise `NotApplicable`."""
        self.labels, self.no_relation, self.seed = context.labels, context.no_relation, context.seed
        if self.needs_entities and not any(example.entities for example in context.examples):
            raise NotApplicable("The data marks no entities.")
        if self.unrelated_per_related and self.no_relation:
            unrelated = context.label_counts[self.no_relation]
            related = context.label_counts.total() - unrelated
            if related and unrelated:
                self._share_of_unrelated = self.unrelated_per_related * related / unrelated

    def takes(self, example: Example) -> bool:
        """Every related example, and a sample of the others."""
        if self._share_of_unrelated >= 1 or example.label != self.no_relation:
            return True
        return random.Random(f"{self.seed} {example.fingerprint}").random() < self._share_of_unrelated

    def cases(self, example: Example) -> Iterable[Case]:
        """A few, the most telling first: a costly model is asked only about the first two."""
        return ()

    def random(self, example: Example) -> random.Random:
        """The same for this example and seed, in any order and process."""
        return random.Random(f"{type(self).__name__} {self.seed} {example.fingerprint}")

    def is_related(self, example: Example) -> bool:
        return bool(example.entities) and example.label != self.no_relation

    def allow_for_no_way_to_decline(self) -> None:
        """Says what "drop" measures in a model without a label for no relation."""
        self.assumption += (
            " The model has no label for no relation, so a case passes if the answer changes or its confidence falls"
            " by a quarter."
        )
        self.failure += ", and is nearly as sure (it has no label for no relation)"
        self.advise_a_way_to_decline()

    def advise_a_way_to_decline(self) -> None:
        """For advice that `train` would refuse on data without a label for no relation."""
        self.advice = f"First add examples labelled no_relation to the training data. {self.advice}"

    @classmethod
    def question(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]


CHECKS = Registry[type[Check]]("check", "textattack_re.measures.checks", "textattack_re.checks")

Kind = TypeVar("Kind", bound=type[Check])


def register_check(name: str) -> Callable[[Kind], Kind]:
    """Make a subclass of `Check` part of every audit."""
    checked.check("name", name, str)

    def register(check: Kind) -> Kind:
        CHECKS.add(name, check, check)
        return check

    return register


def find_checks(specs: Sequence[str | type[Check]]) -> dict[str, type[Check]]:
    """Checks by name, from names, file.py:name or classes. With none given, all that are registered."""
    found: dict[str, type[Check]] = {}
    for spec in dict.fromkeys(specs or CHECKS.all()):
        name, check = _find_check(spec)
        if name == ACCURACY or found.setdefault(name, check) is not check:
            raise InputError(f"the name {name!r} is taken in this audit; give the check {spec} another")
    return found


def _find_check(spec: str | type[Check]) -> tuple[str, type[Check]]:
    if isinstance(spec, str) and not IN_FILE.fullmatch(spec):
        return spec, CHECKS.get(spec)
    check = load_from_file(spec, "check") if isinstance(spec, str) else spec
    if not (isinstance(check, type) and issubclass(check, Check)):
        raise InputError(f"{spec} is not a subclass of Check")
    registered = (name for name, known in CHECKS.ours().items() if known is check)
    return next(registered, check.__name__), check
