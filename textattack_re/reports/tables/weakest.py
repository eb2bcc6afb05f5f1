"""The relations on which the attacks succeed most."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from textattack_re.core.record import SUCCESS
from textattack_re.measures.scores import wilson_interval
from textattack_re.reports.study import Result, Sentence, final_groups
from textattack_re.reports.table import Table
from textattack_re.reports.templates import examples_link
from textattack_re.reports.text import percent, percent_range

_SHOWN = 10


@dataclass
class _Relation:
    """Sets, so that a sentence counts once however many attacks tried it."""

    attacked: set[Sentence] = field(default_factory=set)
    answers: set[tuple[Sentence, str]] = field(default_factory=set)
    swaps: set[tuple[Sentence, str]] = field(default_factory=set)

    @property
    def broken(self) -> int:
        return len({sentence for sentence, _ in self.answers})

    @property
    def interval(self) -> list[float]:
        return wilson_interval(self.broken, len(self.attacked)) or [0, 1]


def relations(results: Sequence[Result]) -> Table:
    header = ["model", "relation", "sentences", "success", "95% interval", "turns into", "commonest swaps"]
    note = (
        "A sentence counts once, as a success if any attack succeeds on it. Rows are ordered by the lower end of "
        "their interval, so that a rare relation does not lead by chance. Brackets hold numbers of sentences."
    )
    table = Table("weakest", "Weakest relations", header, note=note)
    for runs in final_groups(results, lambda result: result.setting):
        setting, found = runs[0].setting, _by_relation(runs)
        for label in sorted(found, key=lambda label: (-round(found[label].interval[0], 6), label))[:_SHOWN]:
            relation, successes = found[label], examples_link(model=setting, relation=label, outcome=SUCCESS)
            table.add(
                setting,
                (label, successes),
                len(relation.attacked),
                (percent(relation.broken / len(relation.attacked)), successes),
                percent_range(relation.interval),
                _commonest(relation.answers),
                _commonest(relation.swaps),
            )
    return table


def _by_relation(runs: Sequence[Result]) -> dict[str, _Relation]:
    found: dict[str, _Relation] = defaultdict(_Relation)
    for sentence, attempt in (pair for run in runs for pair in run.attempts.items()):
        for relation in (found[label] for label in attempt.labels):
            relation.attacked.add(sentence)
            if attempt.succeeded:
                relation.answers.add((sentence, attempt.answer))
                relation.swaps.update((sentence, swap) for swap in attempt.swaps)
    return found


def _commonest(pairs: set[tuple[Sentence, str]]) -> str:
    counts = Counter(sorted(what for _, what in pairs))
    return ", ".join(f"{what} ({count})" for what, count in counts.most_common(3))
