"""Word pieces, looked up once for each word and not once for each candidate sentence."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import Any

import numpy as np

from textattack_re.language.vectors import encodable

_MAX_REMEMBERED = 200_000


class Pieces(dict[str, list[int]]):
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    @cached_property
    def template(self) -> list[list[int]]:
        """The special pieces before, between and after two texts. Some tokenizers have fewer than three runs."""
        pair = self._tokenizer("a", "b", return_special_tokens_mask=True)
        runs = groupby(zip(pair["special_tokens_mask"], pair["input_ids"], strict=True), lambda entry: entry[0])
        special = [[piece for _, piece in run] for is_special, run in runs if is_special]
        return [[]] * (3 - len(special)) + special

    def __missing__(self, word: str) -> list[int]:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        # Byte-level tokenizers spell a word differently after a space.
        pieces = self[word] = self._tokenizer.convert_tokens_to_ids(self._tokenizer.tokenize(" " + encodable(word)))
        return pieces

    def mean_vectors(self, words: Sequence[str], embedding: Any) -> np.ndarray:
        pieces = [self[word] for word in words]
        rows = embedding.weight.detach()[list(chain.from_iterable(pieces))].float().cpu().numpy()
        parts = np.split(rows, np.cumsum(list(map(len, pieces[:-1])), dtype=int))
        return np.stack([part.sum(axis=0) / max(len(part), 1) for part in parts])

    @staticmethod
    def shorten_pair(first: list[list[int]], second: list[list[int]], room: int) -> list[list[list[int]]]:
        """Drop words from the end of the longer text until both fit."""
        texts, sizes = [first, second], [sum(map(len, first)), sum(map(len, second))]
        while sum(sizes) > room:
            longer = int(sizes[1] > sizes[0])
            sizes[longer] -= len(texts[longer].pop())
        return texts
