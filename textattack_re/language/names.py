"""Swaps an entity for another name of the same type and role from the user's data."""

import hashlib
import random
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable

from textattack_re.data.example import Edit, Example, Sites, overlap
from textattack_re.errors import CannotRun
from textattack_re.language.protection import is_placeholder
from textattack_re.language.source import EditSource

_POOL = 500  # names kept for each type and role
_TRIED = 25  # names offered for one entity
_NO_TYPE = (None, "O", "UNK", "MISC")

_Name = tuple[bytes, tuple[str, ...], tuple[str, ...]]  # rank, tokens, the gaps between them


def _kind(example: Example, role: int) -> tuple[int, str, str | None]:
    entity_type = example.entities[role].type
    return (role, "relation", example.label) if entity_type in _NO_TYPE else (role, "type", entity_type)


class EntityNames(EditSource):
    """Keeps the names with the smallest hashes, so the pool is bounded and the same in any row order."""

    edits_entities = True

    def __init__(self, examples: Iterable[Example], seed: int = 0) -> None:
        self._seed = seed
        self._pools: dict[tuple[int, str, str | None], list[_Name]] = defaultdict(list)
        for example in examples:
            for role, (start, end, _) in enumerate(example.entities):
                tokens, gaps = example.tokens[start:end], example.spacing[start + 1 : end]
                name = (hashlib.sha256(repr((tokens, gaps)).encode()).digest(), tokens, gaps)
                pool = self._pools[_kind(example, role)]
                if not any(map(is_placeholder, tokens)) and (len(pool) < _POOL or name < pool[-1]) and name not in pool:
                    insort(pool, name)
                    del pool[_POOL:]
        if not any(self._pools.values()):
            raise CannotRun("re-entity-swap needs data with entities that are not masked, to take names from")

    def sites(self, example: Example) -> Sites:
        spans = [Edit(start, end, example.tokens[start:end]) for start, end, _ in example.entities]
        if overlap(sorted(spans)):  # changing one would damage the other
            return []
        taken = {" ".join(span.new).lower() for span in spans}
        rng = random.Random(f"{self._seed} {example.fingerprint}")
        sites = []
        for role, span in enumerate(spans):
            names = [name for name in self._pools[_kind(example, role)] if " ".join(name[1]).lower() not in taken]
            chosen = [] if any(map(is_placeholder, span.new)) else rng.sample(names, min(len(names), _TRIED))
            taken.update(" ".join(tokens).lower() for _, tokens, _ in chosen)  # head and tail never get the same name
            sites.append(
                [Edit(span.start, span.end, tokens, gaps if example.gaps else None) for _, tokens, gaps in chosen]
            )
        return sorted(filter(None, sites), key=lambda site: site[0].start)
