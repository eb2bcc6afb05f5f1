"""Recombines the user's sentences: the words that link the entities stay, and names, openings and endings move."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from textattack_re.core.edits import Edits, group
from textattack_re.core.errors import CannotRun
from textattack_re.core.example import Edit, Example, Sites
from textattack_re.edits.pools import NamePools, Pools, Words, casts_doubt, is_portable
from textattack_re.language.words import STOP_WORDS

_NAMES = 12  # offered for each entity
_CONTEXTS = 2  # offered on each side: few, so that cutting is drawn as often, which helps more
_LONGEST = 24  # tokens in an opening or an ending
_JOINTS = (STOP_WORDS - frozenset("a an the her his its my our their your".split())) | {","}
_AFTER_A_SENTENCE = (",", "and", "at", "in", "with")
_COORDINATORS = frozenset(", & and or".split())


@dataclass(frozen=True)
class Recombination(Edits):
    edits_entities = True
    keeps_meaning = False
    needs_data = True
    usual_variants = 16  # for `augment`

    names: NamePools = field(default=NamePools(()), repr=False)
    contexts: Pools[Words] = field(default=Pools(), repr=False)
    seed: int = 0

    def fitted(self, examples: Iterable[Example], seed: int) -> Self:
        if not any(example.entities for example in examples):
            raise CannotRun("recombining sentences needs data with entities")
        contexts = Pools[Words]()
        for example in examples:
            _add_contexts(contexts, example.tokens[: _text_end(example)])
        return replace(self, names=NamePools(examples), contexts=contexts, seed=seed)

    def sites(self, example: Example) -> Sites:
        if not example.entities:
            return []
        rng = random.Random(f"{self.seed} {example.fingerprint}")
        heads, tails = self.names.renamings(example, rng, _NAMES)
        edits = [*heads, *tails]
        if not _are_only_listed(example):
            edits += [*self._openings(example, rng), *self._endings(example, rng)]
        return group(edit for edit in edits if edit.new != example.tokens[edit.start : edit.end])

    def _openings(self, example: Example, rng: random.Random) -> list[Edit]:
        """The text starts just before the first entity, alone or after the opening of another sentence."""
        tokens, start = example.tokens, min(span.start for span in (*example.entities, *example.mentions))
        joint = next((position for position in range(start - 1, 0, -1) if tokens[position] in _JOINTS), None)
        if joint is None:
            # A word that had its capital only for being first loses it.
            first = (tokens[0].lower(),) if start and tokens[0].lower() in STOP_WORDS - {"i"} else ()
            clauses = self.contexts.draw(("before", ","), rng, _CONTEXTS)
            return [Edit(0, len(first), (*words, ",", *first)) for words in clauses]
        if not _can_go(tokens[: joint + 1]):
            return []
        word = tokens[joint]
        others = self.contexts.draw(("before", word), rng, _CONTEXTS)
        kept = [()] if word == "," else [(), (word,)]
        return [Edit(0, joint + 1, words) for words in (*kept, *((*words, word) for words in others))]

    def _endings(self, example: Example, rng: random.Random) -> list[Edit]:
        """The text ends just after the last entity, or goes on as another sentence does."""
        tokens, stop = example.tokens, _text_end(example)
        end = max(span.end for span in (*example.entities, *example.mentions))
        joint = next((position for position in range(end, stop) if tokens[position] in _JOINTS), stop)
        if not _can_go(tokens[joint:stop]):
            return []
        word = tokens[joint] if joint < stop else rng.choice(_AFTER_A_SENTENCE)
        return [Edit(joint, stop, words) for words in [(), *self.contexts.draw(("from", word), rng, _CONTEXTS)]]


def _add_contexts(contexts: Pools[Words], tokens: Words) -> None:
    """Two sentences are joined at a word that both have, so the join reads well where it is, if not as a whole."""
    for position, word in enumerate(tokens[1:-1], 1):
        if word in _JOINTS:
            for side, words in (("before", tokens[:position]), ("from", tokens[position:])):
                if len(words) <= _LONGEST and is_portable(words):
                    contexts.add((side, word), words)


def _text_end(example: Example) -> int:
    """The position of the final full stop, or the end."""
    count = len(example.tokens)
    is_free = all(span.end < count for span in (*example.entities, *example.mentions))
    return count - 1 if example.tokens[-1] in (".", "!", "?") and is_free else count


def _are_only_listed(example: Example) -> bool:
    """In "A and B were married", what relates the entities stands outside them."""
    first, second = sorted(entity[:2] for entity in example.entities)
    between = example.tokens[first[1] : second[0]]
    return bool(between) and _COORDINATORS.issuperset(between)


def _can_go(words: Sequence[str]) -> bool:
    """A denial may be what decides the label, and a quote or a bracket may have its partner in what stays."""
    text = "".join(words)
    is_balanced = text.count('"') % 2 == 0 and all(
        text.count(left) == text.count(right) for left, right in ("()", "“”")
    )
    return is_balanced and not casts_doubt(words)
