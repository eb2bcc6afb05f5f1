from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from textattack_re.core.errors import ExampleError, InputError, first_line, log
from textattack_re.core.example import Example
from textattack_re.core.files import hash_files
from textattack_re.core.goal import no_relation_label
from textattack_re.language.vectors import encodable
from textattack_re.victims.labels import labels_in
from textattack_re.victims.loader import is_a, register_loader
from textattack_re.victims.model import Model

_ASKED = "the pair asked about"  # Flair encodes every pair of a sentence, and this label marks ours


@register_loader("flair")
def load(name: str) -> Model:
    """A saved RelationClassifier of Flair's. Loading unpickles it, which runs code: load only what you trust."""
    from flair.models import RelationClassifier

    try:
        classifier = RelationClassifier.load(name)
    except Exception as error:
        raise InputError(f"{name} cannot be loaded as Flair's RelationClassifier: {first_line(error)}") from error
    is_file = Path(name).is_file()
    return Model(Flair(classifier), hash=hash_files(name) if is_file else name, identified=is_file)


@register_loader("flair-live", matches=is_a("RelationClassifier"))
def adapt(classifier: Any) -> Model:
    """A live RelationClassifier of Flair's."""
    return Model(Flair(classifier))


class Flair:
    """A pair that the classifier leaves out, for its entity types or their distance, has no relation."""

    batch_size = 32

    def __init__(self, classifier: Any) -> None:
        self._classifier = classifier.eval()
        self._own = classifier.label_dictionary.get_items()
        self._nothing = self._own.index(classifier.zero_tag_value)
        self.labels = self.labels_for((), None)
        self._has_warned = False

    def labels_for(self, data: Iterable[Example], no_relation: str | None) -> list[str]:
        """Flair's "O" is the data's no-relation label."""
        labels, known = list(self._own), labels_in(data)
        name = no_relation or no_relation_label([*known, *labels]) or "no_relation"
        if labels[self._nothing] in known:
            return labels
        if name not in labels:
            labels[self._nothing] = name
        return labels

    def __call__(self, examples: list[Example]) -> np.ndarray:
        encoded = list(map(self._encode, examples))
        self._classifier.predict(
            [sentence for sentence in encoded if sentence],
            mini_batch_size=len(examples),
            return_probabilities_for_all_classes=True,
            label_name="predicted",
        )
        scores = np.zeros((len(examples), len(self._own)))
        for row, sentence in zip(scores, encoded, strict=True):
            for label in sentence.get_labels("predicted") if sentence else ():
                row[self._own.index(label.value)] = label.score
            row[self._nothing] += max(0, 1 - row.sum())  # it reports no score for "O"
        return scores

    def _encode(self, example: Example) -> Any:
        from flair.data import Relation, Sentence, Token

        if not example.entities or any(entity.type is None for entity in example.entities):
            raise ExampleError("Flair's classifier needs two entities with types")
        gaps = example.spacing[1:]
        sentence = Sentence(
            [Token(encodable(t), whitespace_after=len(g)) for t, g in zip(example.tokens, gaps, strict=True)]
        )
        spans = [sentence[entity.start : entity.end] for entity in example.entities]
        layers = self._classifier.entity_label_types
        for span, entity in zip(spans, example.entities, strict=True):
            if layer := next((name for name, types in layers.items() if types is None or entity.type in types), None):
                span.add_label(layer, str(entity.type))
        Relation(*spans).add_label(self._classifier.label_type, _ASKED)
        for encoded in self._classifier.transform_sentence(sentence):
            if encoded.get_label(self._classifier.label_type).value == _ASKED:
                return encoded
        if not self._has_warned:
            self._has_warned = True
            types = " and ".join(str(entity.type) for entity in example.entities)
            log.warning("Flair leaves out some pairs, first one of %s; they count as having no relation", types)
        return None
