"""LUKE's entity-pair classifier (Yamada et al. 2020), which is given spans in place of markers."""

from collections.abc import Sequence
from typing import Any

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.core.example import Entity, Example
from textattack_re.language.vectors import encodable
from textattack_re.victims.huggingface import HuggingFace

_TASK = "entity_pair_classification"


class Luke(HuggingFace):
    def __init__(self, model: Any, tokenizer: Any, labels: Sequence[str] | None, max_length: int | None) -> None:
        if getattr(tokenizer, "task", None) != _TASK:
            raise InputError(f"LUKE needs a LukeTokenizer with task={_TASK!r}")
        super().__init__(model, tokenizer, labels, "none", max_length)

    def _encode(self, examples: Sequence[Example]) -> Any:
        if not all(example.entities for example in examples):
            raise ExampleError("LUKE needs two entities")
        texts = [encodable(example.text) for example in examples]
        spans = [example.character_spans() for example in examples]
        return self.tokenizer(texts, entity_spans=spans, return_attention_mask=True, verbose=False)

    def _trial(self) -> list[Example]:
        return [Example(example.tokens, Entity(0, 1), Entity(2, 3)) for example in super()._trial()]
