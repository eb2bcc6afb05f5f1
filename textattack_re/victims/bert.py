"""BERT and BERT-entity (Baldini Soares et al. 2019) on any Hugging Face encoder."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example
from textattack_re.formats.markers import marker_order
from textattack_re.language.networks import quietly
from textattack_re.victims import pretrained
from textattack_re.victims.network import Network, log_odds_gradient
from textattack_re.victims.pieces import Pieces
from textattack_re.victims.window import crop, window

with quietly():
    from transformers import AutoConfig, AutoModel, AutoTokenizer

_MARKER_SEEDS = "@*#^"  # the four new marker embeddings start as copies of these


class Bert(Network):
    """Classifies from the [CLS] vector, or with `entity_vectors` from the vectors of the two opening markers."""

    batch_size = 64

    def __init__(
        self, labels: Sequence[str], encoder: Any, tokenizer: Any, entity_vectors: bool, max_length: int
    ) -> None:
        super().__init__()
        self.labels, self.encoder, self.tokenizer = list(labels), encoder, tokenizer
        self.entity_vectors, self.max_length = entity_vectors, max_length
        self.pieces = Pieces(tokenizer)
        width = encoder.config.hidden_size * (2 if entity_vectors else 1)
        self.classifier = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, len(labels)))
        self._first_marker = encoder.get_input_embeddings().num_embeddings - 4
        self._has_segments = getattr(encoder.config, "type_vocab_size", 0) > 1

    @classmethod
    def from_base(cls, labels: Sequence[str], base: str, entity_vectors: bool, max_length: int = 256) -> "Bert":
        encoder, tokenizer, _ = pretrained.fetch(AutoModel, base, f"--base {base} cannot be loaded")
        # Markers get rows that no text can reach, so a sentence cannot forge one.
        size = encoder.get_input_embeddings().num_embeddings
        table = encoder.resize_token_embeddings(size + 4, mean_resizing=False).weight.data
        table[size:] = table[[Pieces(tokenizer)[seed][-1] for seed in _MARKER_SEEDS]]
        return cls(labels, encoder, tokenizer, entity_vectors, min(max_length, pretrained.position_limit(encoder)))

    def _layout(self, example: Example) -> tuple[list[list[int]], list[int], int]:
        """The input in groups of ids, each group's token (-1 for none), and where a pair's second text starts."""
        opening, middle, closing = self.pieces.template
        groups = list(map(self.pieces.__getitem__, example.tokens))
        room = self.max_length - len(opening) - len(closing)
        if (cut := example.pair_start) is not None:
            first, second = self.pieces.shorten_pair(groups[:cut], groups[cut:], room - len(middle))
            owners = [-1, *range(len(first)), -1, *range(cut, cut + len(second)), -1]
            return [opening, *first, middle, *second, closing], owners, len(opening + middle) + sum(map(len, first))
        start, end = window(example, list(map(len, groups)), room - 2 * len(example.entities))
        groups, owners = groups[start:end], list(range(start, end))
        for position, which in reversed(marker_order([entity[:2] for entity in crop(example, start, end).entities])):
            groups.insert(position, [self._first_marker + which])
            owners.insert(position, -1)
        return [opening, *groups, closing], [-1, *owners, -1], self.max_length

    def prepare(self, examples: Sequence[Example]) -> tuple[np.ndarray, ...]:
        if self.entity_vectors and not all(example.head for example in examples):
            raise ExampleError("BERT-entity needs two entities")
        layouts = [self._layout(example) for example in examples]
        rows = [list(chain.from_iterable(groups)) for groups, _, _ in layouts]
        width, padding = max(map(len, rows)), self.tokenizer.pad_token_id or 0
        ids = np.array([row + [padding] * (width - len(row)) for row in rows])
        mask = np.arange(width) < np.array([len(row) for row in rows])[:, None]
        segments = np.arange(width) >= np.array([second for _, _, second in layouts])[:, None]
        markers = (self._first_marker, self._first_marker + 2)
        if self.entity_vectors:
            read_at = [[row.index(marker) for marker in markers] for row in rows]
        else:  # XLNet has its [CLS] at the end
            is_last = self.pieces.template[2][-1:] == [self.tokenizer.cls_token_id]
            read_at = [[len(row) - 1 if is_last else 0] for row in rows]
        return ids, mask.astype(np.int64), segments.astype(np.int64), np.array(read_at)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        ids, mask, segments, read_at = inputs
        extra = {"token_type_ids": segments} if self._has_segments else {}
        states = self.encoder(input_ids=ids, attention_mask=mask, **extra)[0]
        return self.classifier(states.gather(1, read_at[:, :, None].expand(-1, -1, states.shape[2])).flatten(1))

    def predict(self, examples: Sequence[Example]) -> torch.Tensor:
        tensors = self.tensors(examples)
        return self.without_padding(tensors, tensors[1])

    def word_gradients(self, example: Example, label: int) -> np.ndarray:
        return self.batch_gradients([example], [label])[0]

    def batch_gradients(self, examples: Sequence[Example], labels: Sequence[int]) -> list[np.ndarray]:
        gradient = log_odds_gradient(self.encoder.get_input_embeddings(), lambda: self.logits(examples), *labels)
        if self.encoder.config.model_type == "xlnet":  # it embeds position by position, and not row by row
            gradient = gradient.reshape(-1, len(examples), gradient.shape[1]).swapaxes(0, 1).reshape(gradient.shape)
        found = []
        for example, by_piece in zip(examples, np.split(gradient, len(examples)), strict=True):
            groups, owners, _ = self._layout(example)
            words = np.repeat(owners, list(map(len, groups)))
            by_word = np.zeros((len(example.tokens) + 1, by_piece.shape[1]), np.float32)
            np.add.at(by_word, words, by_piece[: len(words)])
            found.append(by_word[:-1])
        return found

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        return self.pieces.mean_vectors(words, self.encoder.get_input_embeddings())

    def parameter_groups(self, learning_rate: float, epoch_steps: int, hardening: bool) -> list[dict[str, Any]]:
        """The classifier starts from nothing, so it learns faster than the encoder."""
        return [
            {"params": self.encoder.parameters(), "lr": learning_rate, "weight_decay": 0.01},
            {"params": self.classifier.parameters(), "lr": 10 * learning_rate, "weight_decay": 0.01},
        ]

    def save_assets(self, folder: Path) -> dict[str, Any]:
        self.tokenizer.save_pretrained(folder / "encoder")
        self.encoder.config.save_pretrained(folder / "encoder")
        return {"entity_vectors": self.entity_vectors, "max_length": self.max_length}

    @classmethod
    def from_assets(cls, folder: Path, labels: Sequence[str], settings: dict[str, Any]) -> "Bert":
        encoder = AutoModel.from_config(AutoConfig.from_pretrained(folder / "encoder"))
        return cls(labels, encoder, AutoTokenizer.from_pretrained(folder / "encoder"), **settings)
