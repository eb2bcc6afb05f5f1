from collections.abc import Iterable, Sequence
from typing import Any

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.core.example import Example
from textattack_re.victims.labels import name_placeholders
from textattack_re.victims.loader import is_a, register_loader
from textattack_re.victims.marking import Marking, check_marking, render
from textattack_re.victims.model import Model


@register_loader("model-wrapper", matches=is_a("ModelWrapper"), last_resort=True)
def load(wrapper: Any, labels: Sequence[str] | None = None, entity_marking: str | None = None) -> Model:
    """Any of TextAttack's ModelWrappers."""
    return Model(Wrapped(wrapper, labels, check_marking(entity_marking, getattr(wrapper, "tokenizer", None))))


@register_loader("relation-wrapper", matches=is_a("RelationModelWrapper"))
def unwrap(wrapper: Any) -> Model:
    """Our RelationModelWrapper."""
    return wrapper.model


class Wrapped:
    def __init__(self, wrapper: Any, labels: Sequence[str] | None, marking: Marking) -> None:
        names = getattr(getattr(getattr(wrapper, "model", None), "config", None), "id2label", None)
        labels = labels or getattr(wrapper, "labels", None) or (names and [names[i] for i in sorted(names)])
        if not labels:
            raise InputError("this TextAttack model does not name its labels; give them with --labels")
        self.labels = list(labels)
        self._wrapper, self._marking = wrapper, marking

    def labels_for(self, data: Iterable[Example], no_relation: str | None) -> list[str]:
        return name_placeholders(self.labels, data)

    def __call__(self, examples: list[Example]) -> Any:
        texts = [render(example, self._marking) for example in examples]
        for example, text in zip(examples, texts, strict=True):
            if example.entities and self._would_truncate(str(text)):
                raise ExampleError("the sentence is longer than the wrapped model reads, so it might lose an entity")
        return self._wrapper(texts)

    def _would_truncate(self, text: str) -> bool:
        tokenizer = getattr(self._wrapper, "tokenizer", None)
        limit = getattr(self._wrapper, "max_length", None) or min(getattr(tokenizer, "model_max_length", 1 << 30), 512)
        can_count = tokenizer is not None and hasattr(tokenizer, "model_max_length")
        return can_count and len(text) > limit and len(tokenizer.encode(text)) > limit  # type: ignore[union-attr]
