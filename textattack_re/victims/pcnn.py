"""The piecewise convolutional network of Zeng et al. 2015, over frozen word vectors.

Each entity is pooled as a piece of its own, which on Wiki80 is worth about seven points of accuracy.
"""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer
from torch import nn

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import MAX_TOKENS, Example
from textattack_re.language.vectors import WordVectors
from textattack_re.victims.network import Network, log_odds_gradient
from textattack_re.victims.window import crop, window

_MAX_DISTANCE = 30
_POSITION_SIZE = 16
_LOOKUP_WORDS = 40_000
_WEIGHT_DECAY, _HARDENING_DECAY, _MOST_DECAY_IN_AN_EPOCH = 0.3, 1.5, 0.4
_PIECES = 5  # pooled apart: head, tail, and the context before, between and after them


class Pcnn(Network):
    batch_size = 128

    def __init__(
        self, labels: Sequence[str], vectors: WordVectors, max_length: int = MAX_TOKENS, filters: int = 230
    ) -> None:
        super().__init__()
        self.labels, self.vectors, self.max_length = list(labels), vectors, max_length
        self._lookup: _Lookup | None = None
        self.words = nn.Dropout(0.1)
        self.head_distance = nn.Embedding(2 * _MAX_DISTANCE + 1, _POSITION_SIZE)
        self.tail_distance = nn.Embedding(2 * _MAX_DISTANCE + 1, _POSITION_SIZE)
        self.convolution = nn.Linear(3 * (vectors.table.shape[1] + 2 * _POSITION_SIZE), filters)
        self.classifier = nn.Sequential(nn.Dropout(0.5), nn.Linear(_PIECES * filters, len(labels)))

    def _window(self, example: Example) -> tuple[int, int]:
        return window(example, [1] * len(example.tokens), self.max_length)

    def prepare(self, examples: Sequence[Example]) -> tuple[np.ndarray, ...]:
        words, layout = self._lay_out(examples)
        return self.vectors(words), *layout

    def _lay_out(self, examples: Sequence[Example]) -> tuple[list[str], tuple[np.ndarray, ...]]:
        """The batch as one sequence, with no padding: its words, their distances, neighbours and pooling segments."""
        examples = [e if len(e.tokens) <= self.max_length else crop(e, *self._window(e)) for e in examples]
        shapes = np.array([(len(e.tokens), *e.head[:2], *e.tail[:2]) for e in examples if e.head and e.tail])
        if len(shapes) != len(examples):
            raise ExampleError("the PCNN needs two entities")
        lengths = shapes[:, 0]
        length, head_start, head_end, tail_start, tail_end = np.repeat(shapes, lengths, axis=0).T
        place = np.arange(len(length))
        position = place - np.repeat(lengths.cumsum() - lengths, lengths)

        def distance(start: np.ndarray, end: np.ndarray) -> np.ndarray:
            signed = np.minimum(position - start, 0) + np.maximum(position - end + 1, 0)
            return signed.clip(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE

        outside = len(place)  # a row of zeros follows the last token
        left, right = np.where(position > 0, place - 1, outside), np.where(position < length - 1, place + 1, outside)
        to_head, to_tail = distance(head_start, head_end), distance(tail_start, tail_end)
        context = 2 + (to_head > _MAX_DISTANCE).astype(int) + (to_tail > _MAX_DISTANCE)
        piece = np.where(to_head == _MAX_DISTANCE, 0, np.where(to_tail == _MAX_DISTANCE, 1, context))
        segment = _PIECES * np.repeat(np.arange(len(examples)), lengths) + piece
        words = list(chain.from_iterable(example.tokens for example in examples))
        return words, (to_head, to_tail, np.stack([left, place, right], axis=1), segment, lengths)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        words, to_head, to_tail, neighbours, segment, lengths = inputs
        tokens = torch.cat([self.words(words), self.head_distance(to_head), self.tail_distance(to_tail)], dim=1)
        trigrams = nn.functional.embedding(neighbours, nn.functional.pad(tokens, (0, 0, 0, 1))).flatten(1)
        return self._classify(self.convolution(trigrams), segment, len(lengths))

    def _classify(self, features: torch.Tensor, segment: torch.Tensor, count: int) -> torch.Tensor:
        # Pooling starts from zeros, which is also the ReLU.
        pooled = features.new_zeros(_PIECES * count, features.shape[1])
        pooled.scatter_reduce_(0, segment[:, None].expand_as(features), features, "amax")
        return self.classifier(pooled.view(count, -1))

    def train(self, mode: bool = True) -> "Pcnn":
        self._lookup = None  # the weights are about to change, or just have
        return super().train(mode)

    def predict(self, examples: Sequence[Example]) -> torch.Tensor:
        weight = self.convolution.weight
        if type(self.convolution) is not nn.Linear or not weight.is_cpu or torch.is_autocast_enabled("cpu"):
            return self.logits(examples)
        words, (to_head, to_tail, neighbours, segment, lengths) = self._lay_out(examples)
        if self._lookup is None or not self._lookup.has_room(len(words)):
            self._lookup = _Lookup(self, max(_LOOKUP_WORDS, len(words)))
        features = self._lookup.convolve(words, to_head, to_tail, neighbours)
        return self._classify(features, torch.from_numpy(segment), len(lengths))

    def word_gradients(self, example: Example, label: int) -> np.ndarray:
        return self.batch_gradients([example], [label])[0]

    def batch_gradients(self, examples: Sequence[Example], labels: Sequence[int]) -> list[np.ndarray]:
        windows = list(map(self._window, examples))
        gradient = log_odds_gradient(self.words, lambda: self.logits(examples), *labels)
        parts = np.split(gradient, np.cumsum([end - start for start, end in windows[:-1]], dtype=int))
        return [
            np.pad(part, ((start, len(example.tokens) - end), (0, 0)))
            for part, example, (start, end) in zip(parts, examples, windows, strict=True)
        ]

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        return self.vectors(words)

    def parameter_groups(self, learning_rate: float, epoch_steps: int, hardening: bool) -> list[dict[str, Any]]:
        """Weights that the data does not need are what an attack exploits, so hardening decays them faster."""
        decay = _WEIGHT_DECAY
        if hardening:  # on more data the same decay would forget an example within an epoch
            decay = max(decay, min(_HARDENING_DECAY, _MOST_DECAY_IN_AN_EPOCH / (learning_rate * epoch_steps)))
        return [{"params": self.parameters(), "lr": learning_rate, "weight_decay": decay}]

    def save_assets(self, folder: Path) -> dict[str, Any]:
        self.vectors.tokenizer.save(str(folder / "tokenizer.json"))
        save_file({"table": np.ascontiguousarray(self.vectors.table)}, folder / "vectors.safetensors")
        return {"max_length": self.max_length, "filters": self.convolution.out_features}

    @classmethod
    def from_assets(cls, folder: Path, labels: Sequence[str], settings: dict[str, Any]) -> "Pcnn":
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return cls(labels, WordVectors(tokenizer, load_file(folder / "vectors.safetensors")["table"]), **settings)


class _Lookup:
    """The convolution is linear, so what each word and each distance adds to it is computed once and then looked up."""

    def __init__(self, network: Pcnn, capacity: int) -> None:
        self._vectors, self._bias, self._rows = network.vectors, network.convolution.bias, dict[str, int]()
        weights = network.convolution.weight.unflatten(1, (3, -1))  # (filters, place in the trigram, inputs)
        self._weights, head, tail = weights.split([weights.shape[2] - 2 * _POSITION_SIZE, *[_POSITION_SIZE] * 2], dim=2)
        fixed = [
            weights.new_zeros(1, 3, len(weights)),  # beyond the sentence
            torch.einsum("ri,fpi->rpf", network.head_distance.weight, head),
            torch.einsum("ri,fpi->rpf", network.tail_distance.weight, tail),
        ]
        self._first_word = sum(map(len, fixed))
        self._table = weights.new_empty(self._first_word + capacity, 3, len(weights))
        self._table[: self._first_word] = torch.cat(fixed)

    def has_room(self, words: int) -> bool:
        return self._first_word + len(self._rows) + words <= len(self._table)

    def convolve(
        self, words: list[str], to_head: np.ndarray, to_tail: np.ndarray, neighbours: np.ndarray
    ) -> torch.Tensor:
        if new := sorted(set(words).difference(self._rows)):
            start = self._first_word + len(self._rows)
            self._table[start : start + len(new)] = torch.einsum(
                "ri,fpi->rpf", torch.from_numpy(self._vectors(new)), self._weights
            )
            self._rows.update(zip(new, range(start, start + len(new)), strict=True))
        rows = np.zeros((len(words) + 1, 3), np.int64)
        rows[:-1, 0] = list(map(self._rows.__getitem__, words))
        rows[:-1, 1], rows[:-1, 2] = 1 + to_head, 2 + 2 * _MAX_DISTANCE + to_tail
        bags = torch.from_numpy((3 * rows[neighbours] + np.arange(3)[:, None]).reshape(len(words), -1))
        return nn.functional.embedding_bag(bags, self._table.flatten(0, 1), mode="sum").add_(self._bias)
