"""A user's own checks, held to the contract of ours."""

import hashlib
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import get_args

from textattack_re.core.check import AuditContext, Case, Check, Expectation, NotApplicable
from textattack_re.core.errors import CannotRun, InputError, first_line
from textattack_re.core.example import Example
from textattack_re.core.registry import is_ours

_TEXTS = ("assumption", "failure", "advice", "no_case")
_PROBED = 8  # examples whose cases identify a check


def make_check(name: str, kind: type[Check], context: AuditContext) -> Check:
    if is_ours(kind):
        return kind(context)
    try:
        check = kind(context)
        if not 0 <= check.warn_above <= 1 or not 0 <= check.fail_above <= 1:
            raise ValueError("warn_above and fail_above must be between 0 and 1")
        if not all(isinstance(getattr(check, text), str) for text in _TEXTS):
            raise TypeError(f"{', '.join(_TEXTS)} must be strings")
        if kind.cases is Check.cases and not kind.recipe:
            raise TypeError("it has no method `cases`")
    except (NotApplicable, CannotRun):
        raise
    except Exception as error:
        raise InputError(f"the check {name} failed to start: {first_line(error)}") from error
    return check


def cases_of(name: str, check: Check, example: Example, no_relation: str | None) -> Iterable[Case]:
    if is_ours(check):
        return check.cases(example)
    try:
        cases = list(check.cases(example) or ())
        for case in cases:
            if not isinstance(case, Case) or case.expect not in get_args(Expectation):
                raise TypeError(f"{case!r:.60} is not a Case that expects one of {', '.join(get_args(Expectation))}")
            if not isinstance(case.kind, str):
                raise TypeError(f"a case's kind must be a string, not {case.kind!r:.60}")
            if case.expect == "unrelated" and no_relation is None:
                raise InputError("a case expects no relation; name the label for that with --no-relation-label")
            case.example.validated()
    except Exception as error:
        raise InputError(f"the check {name} failed on {example.text[:60]!r}: {first_line(error)}") from error
    return cases


def fingerprint(checks: Mapping[str, Check], context: AuditContext) -> str | None:
    """Tells a user's checks from an earlier version of them, by their first cases. None if all are ours."""
    own = {name: checks[name] for name in sorted(checks) if not is_ours(checks[name])}
    facts = [
        (name, case.example.text, case.example.entities, case.expect, case.kind)
        for example in islice(context.examples, _PROBED)
        for name, check in own.items()
        for case in cases_of(name, check, example, context.no_relation)
    ]
    return hashlib.sha256(ascii(facts).encode()).hexdigest() if own else None
