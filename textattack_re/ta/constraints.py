"""Constraints for any TextAttack attack on marked text."""

from textattack.constraints import Constraint, PreTransformationConstraint
from textattack.shared import AttackedText

from textattack_re.data.markers import OURS
from textattack_re.language import context
from textattack_re.language.lexicon import CLASS_OF_TAG
from textattack_re.language.protection import entity_positions, is_placeholder
from textattack_re.language.strict import MIN_SIMILARITY
from textattack_re.language.synonyms import LETTERS
from textattack_re.language.tagging import tag
from textattack_re.runs.settings import Settings
from textattack_re.ta.text import example_of, word_positions


class EntityModification(PreTransformationConstraint):
    """Keeps a transformation away from the entities, their other mentions, and placeholders."""

    def _get_modifiable_indices(self, current_text: AttackedText) -> set[int]:
        # Searches ask again and again about one text. The answer is not in `attack_attrs`, whose size is compared.
        if not hasattr(current_text, "outside_entities"):
            example = example_of(current_text)
            locked = entity_positions(example) | {i for i, token in enumerate(example.tokens) if is_placeholder(token)}
            positions = word_positions(current_text, example)
            current_text.outside_entities = {
                index for index, tokens in enumerate(positions) if locked.isdisjoint(tokens)
            }
        return set(current_text.outside_entities)


class EntitiesUnchanged(Constraint):
    """Refuses a text whose entities differ. Some transformations reach beyond the words that they are allowed."""

    def __init__(self) -> None:
        super().__init__(compare_against_original=False)

    def call_many(self, transformed_texts: list[AttackedText], reference_text: AttackedText) -> list[AttackedText]:
        """It applies to every transformation, also one that does not sign its texts."""
        return self._check_constraint_many(transformed_texts, reference_text)

    def _check_constraint(self, transformed_text: AttackedText, reference_text: AttackedText) -> bool:
        new, old = transformed_text.text, reference_text.text
        if any(new.count(marker) != old.count(marker) for marker in OURS):
            return False
        return all(_between(new, *pair) == _between(old, *pair) for pair in (OURS[:2], OURS[2:]))


def _between(text: str, opener: str, closer: str) -> str:
    return text.partition(opener)[2].partition(closer)[0]


class WordClassModification(PreTransformationConstraint):
    """Allows only common nouns (N), verbs (V), adjectives (J) or adverbs (R)."""

    def __init__(self, word_classes: str = "NVJR", tagger: str = "packaged") -> None:
        self.word_classes, self._tagger = str(Settings(word_classes=word_classes).word_classes), tagger

    def _get_modifiable_indices(self, current_text: AttackedText) -> set[int]:
        example, wanted = example_of(current_text), {LETTERS[letter] for letter in self.word_classes}
        tags, positions = tag(example.tokens, self._tagger), word_positions(current_text, example)
        return {index for index, tokens in enumerate(positions) if CLASS_OF_TAG.get(tags[tokens[0]]) in wanted}

    def extra_repr_keys(self) -> list[str]:
        return ["word_classes"]


class SentenceSimilarity(Constraint):
    """re-strict's check: MiniLM's cosine similarity to the original, on text without markers."""

    def __init__(self, threshold: float = MIN_SIMILARITY) -> None:
        super().__init__(compare_against_original=True)
        self.threshold = threshold

    def _check_constraint_many(
        self, transformed_texts: list[AttackedText], reference_text: AttackedText
    ) -> list[AttackedText]:
        scores = context.similarities(
            example_of(reference_text).text, [example_of(text).text for text in transformed_texts]
        )
        return [text for text, score in zip(transformed_texts, scores, strict=True) if score >= self.threshold]

    def _check_constraint(self, transformed_text: AttackedText, reference_text: AttackedText) -> bool:
        return bool(self._check_constraint_many([transformed_text], reference_text))

    def extra_repr_keys(self) -> list[str]:
        return ["threshold"]
