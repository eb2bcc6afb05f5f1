"""Swaps an entity for another name of the same type and role from the user's data."""

import hashlib
import random
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from textattack_re.core.edits import Edits
from textattack_re.core.errors import CannotRun
from textattack_re.core.example import Edit, Example, Sites, overlap
from textattack_re.edits.protection import is_placeholder

_POOL = 500  # names kept for each type and role
_TRIED = 25  # names offered for one entity
_NO_TYPE = (None, "O", "UNK", "MISC")

_Kind = tuple[int, str, str | None]
_Name = tuple[bytes, tuple[str, ...], tuple[str, ...]]  # rank, tokens, the gaps between them


def _kind(example: Example, role: int) -> _Kind:
    entity_type = example.entities[role].type
    return (role, "relation", example.label) if entity_type in _NO_TYPE else (role, "type", entity_type)


@dataclass(frozen=True)
class EntityNames(Edits):
    edits_entities = True
    keeps_meaning = False
    needs_data = True

    pools: Mapping[_Kind, list[_Name]] = field(default_factory=dict, repr=False)
    seed: int = 0

    def fitted(self, examples: Iterable[Example], seed: int) -> Self:
        """Keeps the names with the smallest hashes, so the pool is bounded and the same in any row order."""
        pools: dict[_Kind, list[_Name]] = defaultdict(list)
        for example in examples:
            for role, (start, end, _) in enumerate(example.entities):
                tokens, gaps = example.tokens[start:end], example.spacing[start + 1 : end]
                name = (hashlib.sha256(repr((tokens, gaps)).encode()).digest(), tokens, gaps)
                pool = pools[_kind(example, role)]
                if not any(map(is_placeholder, tokens)) and (len(pool) < _POOL or name < pool[-1]) and name not in pool:
                    insort(pool, name)
                    del pool[_POOL:]
        if not any(pools.values()):
            raise CannotRun("swapping names needs data with entities that are not masked, to take names from")
        return replace(self, pools=dict(pools), seed=seed)

    def sites(self, example: Example) -> Sites:
        spans = [Edit(start, end, example.tokens[start:end]) for start, end, _ in example.entities]
        if overlap(sorted(spans)):  # changing one would damage the other
            return []
        taken = {" ".join(span.new).lower() for span in spans}
        rng = random.Random(f"{self.seed} {example.fingerprint}")
        sites = []
        for role, span in enumerate(spans):
            names = [
                name for name in self.pools.get(_kind(example, role), ()) if " ".join(name[1]).lower() not in taken
            ]
            chosen = [] if any(map(is_placeholder, span.new)) else rng.sample(names, min(len(names), _TRIED))
            taken.update(" ".join(tokens).lower() for _, tokens, _ in chosen)  # head and tail never get the same name
            sites.append(
                [Edit(span.start, span.end, tokens, gaps if example.gaps else None) for _, tokens, gaps in chosen]
            )
        return sorted(filter(None, sites), key=lambda site: site[0].start)
