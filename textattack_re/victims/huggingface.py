"""Any Hugging Face sequence classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.example import Example
from textattack_re.language.vectors import encodable
from textattack_re.victims.marking import render
from textattack_re.victims.network import Network, log_odds_gradient
from textattack_re.victims.pieces import Pieces
from textattack_re.victims.window import crop, window


class HuggingFace(Network):
    batch_size = 64

    def __init__(
        self, model: Any, tokenizer: Any, labels: Sequence[str] | None, marking: str, max_length: int | None
    ) -> None:
        super().__init__()
        self.model, self.tokenizer, self.marking = model, tokenizer, marking
        self.labels = list(labels or (model.config.id2label[i] for i in range(model.config.num_labels)))
        self.max_length = max_length or min(
            tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 512)
        )
        self.pieces = Pieces(tokenizer)
        if tokenizer.pad_token is None:  # decoders such as GPT-2
            tokenizer.pad_token = tokenizer.eos_token
            model.config.pad_token_id = tokenizer.pad_token_id
        self._inputs = list(tokenizer("a", return_attention_mask=True))

    @staticmethod
    def fetch(name: str) -> tuple[Any, Any]:
        try:
            model, report = AutoModelForSequenceClassification.from_pretrained(name, output_loading_info=True)
            tokenizer = AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise InputError(f"{name}: not a model folder, nor a Hugging Face model: {first_line(error)}") from error
        if report["missing_keys"]:
            raise InputError(f"{name} is not a trained classifier: it has no weights for {report['missing_keys'][0]}")
        return model, tokenizer

    def _texts(self, example: Example) -> tuple[str, ...]:
        text = render(example, self.marking)
        if not isinstance(text, str):
            return text
        if example.entities and len(text.encode(errors="replace")) > self.max_length - 4:
            sizes, room = [len(self.pieces[token]) for token in example.tokens], self.max_length
            # Markers and spacing take pieces too, so the window shrinks until the real input fits.
            while (excess := len(self.tokenizer.encode(encodable(text), verbose=False)) - self.max_length) > 0:
                room = min(room, sum(sizes)) - (excess if room < self.max_length else 1)
                text = str(render(crop(example, *window(example, sizes, room)), self.marking))
        return (text,)

    def _encode(self, examples: Sequence[Example], **options: Any) -> Any:
        columns = [list(map(encodable, column)) for column in zip(*map(self._texts, examples), strict=True)]
        return self.tokenizer(
            *columns, padding=True, return_attention_mask=True, truncation=True, max_length=self.max_length, **options
        )

    def prepare(self, examples: Sequence[Example]) -> tuple[np.ndarray, ...]:
        encoded = self._encode(examples)
        return tuple(np.array(encoded[name]) for name in self._inputs)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.model(**dict(zip(self._inputs, inputs, strict=True))).logits

    def predict(self, examples: Sequence[Example]) -> torch.Tensor:
        tensors = self.tensors(examples)
        return self.without_padding(tensors, tensors[self._inputs.index("attention_mask")])

    def word_gradients(self, example: Example, label: int) -> np.ndarray:
        by_piece = log_odds_gradient(self.model.get_input_embeddings(), lambda: self.logits([example]), label)
        by_word = np.zeros((len(example.tokens), by_piece.shape[1]), np.float32)
        ids, cursor = self._encode([example])["input_ids"][0], 0
        for position, token in enumerate(example.tokens):
            wanted = self.pieces[token]
            # Markers lie between the words, so each word's pieces are looked for a short way ahead.
            start = next((i for i in range(cursor, cursor + 16) if ids[i : i + len(wanted)] == wanted), None)
            if start is not None:
                cursor = start + len(wanted)
                by_word[position] = by_piece[start:cursor].sum(axis=0)
        return by_word

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        return self.pieces.mean_vectors(words, self.model.get_input_embeddings())
