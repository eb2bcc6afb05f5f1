"""An audit's result in plain sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from textattack_re.measures.verdicts import FAIL, NOT_APPLICABLE, PASS, WARN

_ORDER = (FAIL, WARN, PASS, NOT_APPLICABLE)


def worst_first(checks: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    def rank(name: str) -> tuple[int, float]:
        return _ORDER.index(checks[name]["verdict"]), -(checks[name]["failure_rate"] or 0)

    return {name: checks[name] for name in sorted(checks, key=rank)}


def conclude(audit: Mapping[str, Any]) -> list[str]:
    checks = audit["checks"]
    named = {verdict: [name for name in checks if checks[name]["verdict"] == verdict] for verdict in _ORDER}
    applied = len(checks) - len(named[NOT_APPLICABLE])
    opening = f"The model is right on {audit['accuracy']:.1%} of {audit['scored']:,} examples"
    if applied == 1:
        sentences = [f"{opening}, and {'fails' if named[FAIL] else 'does not fail'} the one check that applies."]
    elif applied:
        sentences = [f"{opening}, and fails {len(named[FAIL]) or 'none'} of the {applied} checks that apply."]
    else:
        sentences = [f"{opening}, and no check applies."]
    for name in named[FAIL]:
        sentences.append(f"In {checks[name]['failure_rate']:.0%} of the {name} cases it {checks[name]['failure']}.")
    if named[WARN]:
        weak = [f"{name} ({checks[name]['failure_rate']:.0%})" for name in named[WARN]]
        sentences.append(f"It is weak on {_listed(weak)}.")
    if named[PASS]:
        sentences.append(f"It passes {_listed(named[PASS])}.")
    if unsure := [name for name in named[PASS] if checks[name]["interval"][1] > checks[name]["thresholds"][FAIL]]:
        sentences.append(f"There are too few cases to be sure of {_listed(unsure)}.")
    if applied and named[NOT_APPLICABLE]:
        sentences.append(f"Not applicable here: {_listed(named[NOT_APPLICABLE])}.")
    if not audit["final"]:
        sentences.append(f"These rates are not final: {audit['errors']:,} examples ended in an error.")
    return sentences


def _listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
