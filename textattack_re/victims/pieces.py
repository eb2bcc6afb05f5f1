"""Word pieces, looked up once for each word and not once for each candidate sentence."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from textattack_re.language.vectors import encodable

_MAX_REMEMBERED = 200_000


class Pieces(dict[str, list[int]]):
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        pair = tokenizer("a", "b", return_special_tokens_mask=True)
        runs = groupby(zip(pair["special_tokens_mask"], pair["input_ids"], strict=True), lambda entry: entry[0])
        special = [[piece for _, piece in run] for is_special, run in runs if is_special]
        # The special pieces before, between and after two texts. Some tokenizers have fewer than three runs.
        self.template: list[list[int]] = [[]] * (3 - len(special)) + special

    def __missing__(self, word: str) -> list[int]:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        # Byte-level tokenizers spell a word differently after a space.
        pieces = self[word] = self._tokenizer.encode(" " + encodable(word), add_special_tokens=False)
        return pieces

    def mean_vectors(self, words: Sequence[str], embedding: Any) -> np.ndarray:
        table = embedding.weight.detach().cpu().numpy()
        return np.stack([table[self[word]].sum(axis=0) / max(len(self[word]), 1) for word in words])

    @staticmethod
    def shorten_pair(first: list[list[int]], second: list[list[int]], room: int) -> list[list[list[int]]]:
        """Drop words from the end of the longer text until both fit."""
        texts, sizes = [first, second], [sum(map(len, first)), sum(map(len, second))]
        while sum(sizes) > room:
            longer = int(sizes[1] > sizes[0])
            sizes[longer] -= len(texts[longer].pop())
        return texts
