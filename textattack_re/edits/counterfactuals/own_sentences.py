"""The user's short sentences, as neighbours of other sentences."""

import random
from collections.abc import Iterable

from textattack_re.core.example import Example
from textattack_re.edits.pools import Pools, is_portable

_LONGEST = 20  # tokens


class OwnSentences:
    def __init__(self, examples: Iterable[Example]) -> None:
        self._pool = Pools[tuple[str, tuple[tuple[int, int], ...]]]()
        for example in examples:
            *words, last = example.tokens
            if example.entities and last == "." and len(words) < _LONGEST and is_portable(words):
                self._pool.add(None, (example.text, tuple(example.character_spans())))

    def beside(self, example: Example, rng: random.Random, slot: str | None = None) -> str | None:
        """One that names neither of this example's entities. `slot` takes the place of one of its own."""
        for text, spans in self._pool.draw(None, rng):
            if not any(example.surface(entity).lower() in text.lower() for entity in example.entities):
                start, end = rng.choice(spans)
                return (text if slot is None else text[:start] + slot + text[end:]).strip()
        return None
