"""Only the substitutions that a reader would accept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from textattack_re.core.edits import Links
from textattack_re.core.example import Example
from textattack_re.edits.plausibility import context_features, options, stages
from textattack_re.edits.synonyms import Candidate, Synonyms
from textattack_re.language import context, lexicon
from textattack_re.language.phrases import is_fixed
from textattack_re.language.tagging import tag

# These give the agent, the place or the time, and can follow any verb.
_FREE_PREPOSITIONS = frozenset(
    ["by", "in", "at", "during", "after", "before", "since", "until", "between", "because", "while", "if"]
)
_PREPOSITION_SLACK = 4.0  # in logits of the masked model, below the original verb


@dataclass(frozen=True)
class Strict(Synonyms):
    is_slow = True

    in_context: bool = True  # False lists everything that some context would allow

    def for_training(self) -> Self:
        return replace(self, in_context=False)

    def links(self) -> Links:
        return super().links()._replace(is_wide=False)

    def possible(self, word: str, word_tag: str) -> Sequence[Candidate]:
        found = options(word, word_tag)
        return [found.candidates[row] for row in stages()[0].select(found.features)]

    def fitting(self, example: Example, position: int, word_tag: str) -> Sequence[Candidate]:
        tokens, (first, second) = example.tokens, stages()
        if not self.in_context:
            return super().fitting(example, position, word_tag)
        found = options(tokens[position].lower(), word_tag)
        rows = first.select(found.features)
        if not rows or is_fixed(tokens, position, word_tag):
            return []
        chosen = [
            found.candidates[rows[row]] for row in second.select(context_features(tokens, position, word_tag, rows))
        ]
        return self.keeping_preposition(example, position, chosen)

    def keeping_preposition(self, example: Example, position: int, chosen: list[Candidate]) -> list[Candidate]:
        """Before a preposition, a verb must be one that takes it: "consists of" cannot become "comprises of"."""
        tokens, tags = example.tokens, tag(example.tokens, self.tagger)
        governs = tags[position].startswith("V") and tags[position + 1 : position + 2] in (["IN"], ["TO"])
        if not chosen or not governs or (preposition := tokens[position + 1].lower()) in _FREE_PREPOSITIONS:
            return chosen
        own, *others = context.fit(
            tokens, position, [tokens[position], *(option.form for option in chosen)], masked=True
        )
        return [
            option
            for option, logit in zip(chosen, others, strict=True)
            if lexicon.is_phrase(option.lemma, preposition) or logit >= own - _PREPOSITION_SLACK
        ]
