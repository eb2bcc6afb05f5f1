"""Asks constraints about sets of edits."""

from collections.abc import Sequence

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.example import Edit, EditSet, Example
from textattack_re.core.recipe import Constraint


def passing(constraints: Sequence[Constraint], example: Example, batch: Sequence[EditSet]) -> list[bool]:
    """Each constraint sees only what those before it have allowed."""
    left = {number: example.apply(edits) for number, edits in enumerate(batch) if edits}
    for constraint in constraints:
        verdicts = _ask(constraint, example, list(left.values())) if left else []
        left = {number: left[number] for number, ok in zip(left, verdicts, strict=True) if ok}
    return [number in left or not edits for number, edits in enumerate(batch)]


def passing_apart(
    recipes: Sequence[tuple[set[Edit], Sequence[Constraint]]], example: Example, batch: Sequence[EditSet]
) -> list[bool]:
    """For several recipes together, given each one's edits: its constraints judge its own edits alone.

    An edit that several list is tried as the edit of each, so whatever one recipe allows alone is allowed here too.
    """
    by_leniency = sorted(recipes, key=lambda recipe: bool(recipe[1]))
    allowed = [False] * len(batch)
    for first in range(len(recipes)):
        unclaimed = {number: edits for number, edits in enumerate(batch) if not allowed[number]}
        for listed, constraints in by_leniency[first:] + by_leniency[:first]:
            own = [tuple(edit for edit in edits if edit in listed) for edits in unclaimed.values()]
            verdicts = passing(constraints, example, own) if constraints else [True] * len(own)
            unclaimed = {
                number: tuple(edit for edit in edits if edit not in listed)
                for (number, edits), ok in zip(unclaimed.items(), verdicts, strict=True)
                if ok
            }
        for number in unclaimed:
            allowed[number] = True
    return allowed


def _ask(constraint: Constraint, original: Example, candidates: list[Example]) -> list[bool]:
    name = getattr(constraint, "__name__", type(constraint).__name__)
    try:
        verdicts = [bool(verdict) for verdict in constraint(original, candidates)]
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"the constraint {name} failed on {original.text[:60]!r}: {first_line(error)}") from error
    if len(verdicts) != len(candidates):
        raise InputError(f"the constraint {name} gave {len(verdicts)} answers for {len(candidates)} candidates")
    return verdicts
