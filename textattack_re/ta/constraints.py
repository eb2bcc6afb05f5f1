"""Constraints for any TextAttack attack on marked text."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import compress

from textattack.constraints import Constraint, PreTransformationConstraint
from textattack.shared import AttackedText

from textattack_re.core import recipe
from textattack_re.core.settings import Settings
from textattack_re.edits.protection import entity_positions, is_placeholder
from textattack_re.edits.similarity import MIN_SIMILARITY, Similarity
from textattack_re.edits.synonyms import LETTERS
from textattack_re.formats.markers import OURS
from textattack_re.language.lexicon import CLASS_OF_TAG
from textattack_re.language.tagging import tag
from textattack_re.ta.text import example_of, word_positions
from textattack_re.ta.transformation import RelationTransformation, edits_between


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


class _OnExamples(Constraint):
    def __init__(self) -> None:
        super().__init__(compare_against_original=True)

    @abstractmethod
    def _allows(self, texts: list[AttackedText], reference: AttackedText) -> Sequence[bool]: ...

    def _check_constraint_many(
        self, transformed_texts: list[AttackedText], reference_text: AttackedText
    ) -> list[AttackedText]:
        return list(compress(transformed_texts, self._allows(transformed_texts, reference_text)))

    def _check_constraint(self, transformed_text: AttackedText, reference_text: AttackedText) -> bool:
        return bool(self._allows([transformed_text], reference_text)[0])


class ExampleConstraint(_OnExamples):
    """Any constraint that a `Recipe` takes, as one of TextAttack's."""

    def __init__(self, constraint: recipe.Constraint) -> None:
        super().__init__()
        self._constraint = constraint

    def _allows(self, texts: list[AttackedText], reference: AttackedText) -> Sequence[bool]:
        return self._constraint(example_of(reference), list(map(example_of, texts)))


class SentenceSimilarity(ExampleConstraint):
    """re-strict's check: MiniLM's cosine similarity to the original, on text without markers."""

    def __init__(self, threshold: float = MIN_SIMILARITY) -> None:
        super().__init__(Similarity(threshold))
        self.threshold = threshold

    def extra_repr_keys(self) -> list[str]:
        return ["threshold"]


class RecipeConstraints(_OnExamples):
    """All the constraints of the recipe behind a `RelationTransformation`."""

    def __init__(self, transformation: RelationTransformation) -> None:
        super().__init__()
        self._transformation, self.recipe = transformation, transformation.recipe

    def _allows(self, texts: list[AttackedText], reference: AttackedText) -> Sequence[bool]:
        original = example_of(reference)
        allowed = self._transformation.plan_for(reference).constraint_check(original)
        return allowed([edits_between(reference, text) for text in texts]) if allowed else [True] * len(texts)

    def extra_repr_keys(self) -> list[str]:
        return ["recipe"]
