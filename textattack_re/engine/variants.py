"""Draws variants of an example from a recipe's edits, with no model."""

import random

from textattack_re.core.example import EditSet, Example, Sites, overlap
from textattack_re.engine.plan import Plan

_TRIES = 8  # for each variant wanted


def random_edits(sites: Sites, count: int, rng: random.Random) -> EditSet:
    """Edits at `count` positions, or () if two of them overlap."""
    edits = tuple(rng.choice(sites[i]) for i in sorted(rng.sample(range(len(sites)), min(count, len(sites)))))
    return () if overlap(edits) else edits


def variants(plan: Plan, example: Example, wanted: int, share: float) -> list[tuple[EditSet, Example]]:
    """Up to `wanted` different variants with their edits, each with about `share` of the words changed, or one."""
    sites, allowed = plan.sites(example), plan.constraint_check(example)
    rng = random.Random(f"{plan.settings.random_seed} {example.fingerprint}")
    count = max(1, round(share * sum(any(map(str.isalpha, token)) for token in example.tokens)))
    seen, found = {example.tokens}, []
    for attempt in range(_TRIES * wanted if sites else 0):
        # Later tries change fewer words, which finds the variants that are left and passes a constraint sooner.
        fewer = attempt >= _TRIES * wanted // 2
        edits = random_edits(sites, rng.randint(1, min(count, len(sites))) if fewer else count, rng)
        variant = example.apply(edits)
        if variant.tokens not in seen and variant.tokens:
            seen.add(variant.tokens)
            if allowed is None or allowed([edits])[0]:
                found.append((edits, variant))
            if len(found) == wanted:
                break
    return found
