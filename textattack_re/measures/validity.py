"""Valid success: the share of attacked examples on which a judge accepts the attack's success."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from textattack_re.core.record import FAILED, SUCCESS, Record
from textattack_re.formats.opennre import from_row
from textattack_re.measures.judge import VALID, Judge, out_of_scope
from textattack_re.measures.scores import ratio, wilson_interval

KEYS = ("validity", "valid", "unjudged")  # what judging adds to a success's record
NOT_ITS_AIM = "the recipe does not try to keep the wording natural"
_BATCH = 32


def judged(records: Iterable[Record], judge: Judge, keeps_meaning: bool = True) -> Iterator[Record]:
    """The records, with `validity` and `valid` for each success.

    Where the judge does not apply, both are None and `unjudged` says why. `keeps_meaning` is the recipe's.
    """
    waiting = iter(records)
    while batch := [{key: each[key] for key in each if key not in KEYS} for each in islice(waiting, _BATCH)]:
        asked, originals, edited = [], [], []
        for record in batch:
            if record["status"] != SUCCESS:
                continue
            before, after = from_row(record["original"]), from_row(record["perturbed"])
            if reason := out_of_scope(before, after) or (None if keeps_meaning else NOT_ITS_AIM):
                record.update(validity=None, valid=None, unjudged=reason)
            else:
                asked.append(record)
                originals.append(before)
                edited.append(after)
        for record, validity in zip(asked, judge(originals, edited), strict=True):
            record.update(validity=round(validity, 4), valid=validity >= VALID)
        yield from batch


def validity_summary(records: Iterable[Record]) -> dict[str, Any]:
    """From `judged` records. A success that was not judged is not valid, and there is no rate if most are such."""
    attacked = successes = valid = 0
    reasons = Counter[str]()
    for record in records:
        attacked += record["status"] in (SUCCESS, FAILED)
        if record["status"] == SUCCESS:
            successes += 1
            valid += bool(record["valid"])
            if record["valid"] is None:
                reasons[record["unjudged"]] += 1
    applies = 2 * reasons.total() <= successes
    note = None
    if reasons:
        note = f"the judge does not apply to {reasons.total()} of {successes} successes: {reasons.most_common(1)[0][0]}"
    return {
        "valid_successes": valid if applies else None,
        "valid_success_rate": ratio(valid, attacked) if applies else None,
        "valid_success_interval": wilson_interval(valid, attacked) if applies else None,
        "unjudged_successes": reasons.total(),
        "judge_note": note,
    }
