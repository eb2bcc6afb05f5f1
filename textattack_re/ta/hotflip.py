"""TextAttack's HotFlip takes only its own LSTM. This gives any model with gradients the same word-level face."""

from types import SimpleNamespace
from typing import Any

import torch
from textattack.models.wrappers import ModelWrapper
from wordfreq import top_n_list

from textattack_re.language.words import is_plain
from textattack_re.ta.text import Input
from textattack_re.ta.wrappers import RelationModelWrapper

_VOCABULARY = 20_000


class WordLevelWrapper(ModelWrapper):
    def __init__(self, inner: RelationModelWrapper) -> None:
        vocabulary = ["", *filter(is_plain, top_n_list("en", _VOCABULARY))]
        embedding = torch.nn.Embedding.from_pretrained(torch.from_numpy(inner.model.word_vectors(vocabulary)).float())
        self._inner, self._ids = inner, {word: number for number, word in enumerate(vocabulary)}
        self.labels = inner.labels
        self.model = SimpleNamespace(get_input_embeddings=lambda: embedding)
        self.tokenizer = SimpleNamespace(pad_token_id=0, convert_id_to_word=vocabulary.__getitem__)

    def __call__(self, text_input_list: Any) -> torch.Tensor:
        return self._inner(text_input_list)

    def get_grad(self, text_input: Input) -> dict[str, Any]:
        found = self._inner.get_grad(text_input)
        return {
            "ids": [self._ids.get(word.lower(), 0) for word in found["ids"]],
            "gradient": found["gradient"].astype("float32"),
        }
