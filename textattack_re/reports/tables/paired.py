"""Whether two attacks, or two models, really differ on the same examples."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from textattack_re.measures.statistics import holm, mcnemar
from textattack_re.reports.study import Result, Sentence, final_groups
from textattack_re.reports.table import Table
from textattack_re.reports.text import p_value, percent

NO_ATTACK = "(no attack)"


class _Pairs(NamedTuple):
    """Counts over the sentences that both sides have."""

    shared: int
    both: int
    only_first: int
    only_second: int

    @classmethod
    def of(cls, first: Mapping[Sentence, bool], second: Mapping[Sentence, bool]) -> "_Pairs":
        counts = Counter((first[sentence], second[sentence]) for sentence in first.keys() & second.keys())
        return cls(counts.total(), counts[True, True], counts[True, False], counts[False, True])

    @property
    def p(self) -> float:
        return mcnemar(self.only_first, self.only_second)


def between_attacks(results: Sequence[Result]) -> Table:
    header = ["model", "attack A", "attack B", "only A succeeds", "only B succeeds", "p", "p (Holm)"]
    note = "McNemar's exact test on the same examples, corrected within each model."
    table = Table("paired-tests", "Paired tests between attacks", header, note=note, names=3)
    for runs in final_groups(results, lambda result: result.setting):
        tests = [(a, b, _Pairs.of(_successes(a), _successes(b))) for a, b in combinations(runs, 2)]
        tests.sort(key=lambda test: test[2].p)
        for (first, second, pairs), adjusted in zip(tests, holm(pairs.p for *_, pairs in tests), strict=True):
            counts = pairs.only_first, pairs.only_second
            table.add(first.setting, first.attack, second.attack, *counts, p_value(pairs.p), p_value(adjusted))
    return table


def _successes(result: Result) -> dict[Sentence, bool]:
    return {sentence: attempt.succeeded for sentence, attempt in result.attempts.items()}


def between_models(results: Sequence[Result]) -> Table:
    header = ["attack", "model A", "model B", "examples", "accuracy of A", "accuracy of B"]
    header += ["only A is right", "only B is right", "p", "p (Holm)"]
    note = (
        "McNemar's exact test on the examples that both runs have, corrected over this table. It compares accuracy "
        "under attack, since a model that is wrong more often to begin with can show a lower success rate."
    )
    table = Table("paired-models", "Paired tests between models", header, note=note, names=3)
    clean: dict[str, dict[Sentence, bool]] = {}
    for result in (result for result in results if result.is_final):
        clean.setdefault(result.model, {}).update(result.right_before)
    tests = [(NO_ATTACK, a, b, _Pairs.of(clean[a], clean[b])) for a, b in combinations(clean, 2)]
    for runs in final_groups(results, lambda result: (result.attack, repr(result.summary["settings"]))):
        tests += [
            (a.attack, a.model, b.model, _Pairs.of(a.right_after, b.right_after)) for a, b in combinations(runs, 2)
        ]
    tests = [test for test in tests if test[3].shared]
    for (*names, pairs), adjusted in zip(tests, holm(pairs.p for *_, pairs in tests), strict=True):
        counts = pairs.only_first, pairs.only_second
        accuracies = (percent((pairs.both + only) / pairs.shared) for only in counts)
        table.add(*names, pairs.shared, *accuracies, *counts, p_value(pairs.p), p_value(adjusted))
    return table
