"""How probable DistilGPT2 finds other words at one place of a passage. What precedes the place is read only once."""

import functools
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from textattack_re.language import networks
from textattack_re.language.vectors import encodable

LANGUAGE_MODEL = "distilbert/distilgpt2"
_WINDOW, _STRIDE = 48, 24  # a place has 24 to 48 words before it, or all that there are
_MAX_PIECES = 8  # of one word
_OPENING = frozenset(["(", "[", "{", "“", "‘", "$", "-", "/"])
_CLOSING = frozenset([*".,;:!?)]}”%-/", "'s", "’s", "n't", "n’t", "'re", "'ve", "'ll", "'d", "'m"])


class Branch(NamedTuple):
    """Other words, which go on from the first `start` words of the passage."""

    start: int
    words: tuple[str, ...]


class _Network:
    def __init__(self, device: str) -> None:
        network, self.tokenizer = networks.load("AutoModelForCausalLM", LANGUAGE_MODEL, device)
        self.head, self.body = networks.linear(network.lm_head.weight), networks.pack(network.transformer)
        self.device = device
        self._spelled = functools.lru_cache(1 << 16)(self._encode)

    def _encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(encodable(text))[:_MAX_PIECES]

    def pieces(self, previous: str, words: Sequence[str]) -> list[list[int]]:
        """Each word's pieces, spaced as in print, however the data set spaces them."""
        return [
            self._spelled(word if not left or left in _OPENING or word in _CLOSING else " " + word)
            for left, word in pairwise([previous, *words])
        ]


_network = functools.cache(_Network)


class Passage:
    def __init__(self, words: tuple[str, ...], device: str) -> None:
        import torch

        self._words, self._network = words, _network(device)
        pieces = self._network.pieces("", words)
        self._ids = [self._network.tokenizer.bos_token_id, *(piece for word in pieces for piece in word)]
        self._starts = np.cumsum([1, *map(len, pieces)]).tolist()
        with torch.inference_mode():
            output = self._network.body(torch.tensor([self._ids], device=self._network.device), use_cache=True)
        self._states, self._memory = output.last_hidden_state[0], output.past_key_values.to_legacy_cache()

    def log_probabilities(self, branches: Sequence[Branch]) -> list[np.ndarray]:
        """For each branch, the log-probability of each of its words. One pass reads them all."""
        import torch

        ids: list[int] = []  # the pieces that the passage lacks
        places: list[int] = []
        visible: list[tuple[int, int]] = []  # for each: how much of the passage it sees, and where its branch begins
        rows: list[int] = []  # the state that predicts each piece, among the passage's and then those of `ids`
        targets: list[int] = []
        sizes = []
        for start, words in branches:
            pieces = self._network.pieces(self._words[start - 1] if start else "", words)
            flat, fork = [piece for word in pieces for piece in word], self._starts[start]
            sizes.append(list(map(len, pieces)))
            targets += flat
            if flat == self._ids[fork : fork + len(flat)]:
                rows += range(fork - 1, fork - 1 + len(flat))
                continue
            first, read = len(self._ids) + len(ids), flat[:-1]
            rows += [fork - 1, *range(first, first + len(read))]
            visible += [(fork, first)] * len(read)
            places += range(fork, fork + len(read))
            ids += read
        with torch.inference_mode():
            states = torch.cat([self._states, self._read(ids, places, visible)]) if ids else self._states
            distinct, inverse = np.unique(np.array(rows, int), return_inverse=True)
            logits = self._network.head(states[distinct])
            found = (logits[inverse, targets] - logits.logsumexp(dim=1)[inverse]).cpu().numpy()
        each_piece = iter(found.tolist())
        return [np.array([sum(next(each_piece) for _ in range(size)) for size in branch]) for branch in sizes]

    def _read(self, ids: list[int], places: list[int], visible: list[tuple[int, int]]) -> Any:
        import torch
        from transformers import DynamicCache

        device, known = self._network.device, len(self._ids)
        mask = torch.full((len(ids), known + len(ids)), -torch.inf)
        for row, (fork, first) in enumerate(visible):
            mask[row, :fork] = mask[row, first : known + row + 1] = 0
        return self._network.body(
            torch.tensor([ids], device=device),
            past_key_values=DynamicCache.from_legacy_cache(self._memory),
            attention_mask=mask[None, None].to(device),
            position_ids=torch.tensor([places], device=device),
        ).last_hidden_state[0]


_passage = functools.lru_cache(16)(Passage)


def passage_around(tokens: tuple[str, ...], position: int) -> tuple[Passage, int]:
    """A passage that holds a position and what leads up to it, and its first token."""
    first = max(0, position // _STRIDE - 1) * _STRIDE
    return _passage(tokens[first : first + _WINDOW], networks.chosen_device()), first
