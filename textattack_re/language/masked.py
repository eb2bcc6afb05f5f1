"""What DistilBERT makes of a passage, and of other words in the place of some of its own."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from textattack_re.language import networks
from textattack_re.language.vectors import encodable

MASKED_MODEL = "distilbert/distilbert-base-uncased"
_WINDOW = 48  # tokens that it reads
_STRIDE = 16
_MAX_PIECES = 8  # of one word or phrase
_SUGGESTIONS = 32


class _Network:
    def __init__(self, device: str) -> None:
        self.model, self.tokenizer = networks.load("AutoModelForMaskedLM", MASKED_MODEL, device)
        self.device, projector = device, self.model.vocab_projector
        self._weights, self._bias = projector.weight.cpu().numpy(), projector.bias.cpu().numpy()
        self.vocabulary = self.tokenizer.convert_ids_to_tokens(range(len(self._bias)))
        networks.pack(self.model)
        self.pieces = functools.lru_cache(1 << 16)(self._pieces)

    def _pieces(self, text: str) -> list[int]:
        return self.tokenizer.encode(encodable(text), add_special_tokens=False)[:_MAX_PIECES]

    def some_pieces(self, text: str) -> list[int]:
        return self.pieces(text) or [self.tokenizer.unk_token_id]

    def encode(
        self, ids: list[int], places: list[int], memory: Sequence[Any] = (), mask: Any = None
    ) -> tuple[Any, Any]:
        """The last layer, and each layer's keys and values. Those of an earlier pass can be given as `memory`."""
        import torch

        body, kept = self.model.distilbert, []
        words, positions = body.embeddings.word_embeddings.weight, body.embeddings.position_embeddings.weight
        states = body.embeddings.LayerNorm(words[ids] + positions[places])
        for number, layer in enumerate(body.transformer.layer):
            attention = layer.attention
            query, key, value = (
                project(states).view(1, len(ids), attention.n_heads, -1).transpose(1, 2)
                for project in (attention.q_lin, attention.k_lin, attention.v_lin)
            )
            kept.append((key, value))
            if memory:
                key, value = (torch.cat(pair, dim=2) for pair in zip(memory[number], (key, value), strict=True))
            attended = torch.nn.functional.scaled_dot_product_attention(query, key, value, mask)
            states = layer.sa_layer_norm(states + attention.out_lin(attended.transpose(1, 2).reshape(len(ids), -1)))
            states = layer.output_layer_norm(states + layer.ffn.ff_chunk(states))
        return states, kept

    def for_predicting(self, states: Any) -> Any:
        return self.model.vocab_layer_norm(self.model.activation(self.model.vocab_transform(states)))

    def logits(self, state: np.ndarray, texts: Sequence[str]) -> np.ndarray:
        """The mean over each text's pieces."""
        pieces = list(map(self.some_pieces, texts))
        flat, sizes = [piece for each in pieces for piece in each], np.array(list(map(len, pieces)))
        return np.add.reduceat(self._weights[flat] @ state + self._bias[flat], sizes.cumsum() - sizes) / sizes


_network = functools.cache(_Network)


class Trial(NamedTuple):
    """Of a text that is tried in the place of another. The last three are logits."""

    likeness: float  # the cosine between its state and the other's
    recalls_old: float  # the other's, from its state
    is_expected: float  # its own, from a mask in that place
    old_is_expected: float


class Reading:
    """One text at a time, so that no batch sways a result."""

    def __init__(self, tokens: tuple[str, ...], hidden: int | None, device: str) -> None:
        import torch

        self._tokens, self._network = tokens, _network(device)
        tokenizer, pieces = self._network.tokenizer, self._network.pieces
        groups = [[tokenizer.mask_token_id] if i == hidden else pieces(token) for i, token in enumerate(tokens)]
        ids = [tokenizer.cls_token_id, *(piece for group in groups for piece in group), tokenizer.sep_token_id]
        self._starts = np.cumsum([1, *map(len, groups)]).tolist()
        with torch.inference_mode():
            self._states, self._memory = self._network.encode(ids, list(range(len(ids))))
            self._predicting = self._network.for_predicting(self._states[self._starts[:-1]])

    def fit(self, position: int, texts: Sequence[str]) -> np.ndarray:
        """The logit of each text at a position."""
        return self._network.logits(self._predicting[position].cpu().numpy(), texts)

    @functools.cached_property
    def _likeliest(self) -> tuple[list[list[float]], list[list[int]]]:
        logits, pieces = self._network.model.vocab_projector(self._predicting).topk(_SUGGESTIONS)
        return logits.tolist(), pieces.tolist()

    def suggestions(self, position: int) -> dict[str, float]:
        """The likeliest other words of one piece at a position, with their logits."""
        logits, pieces = self._likeliest
        found = dict(zip(map(self._network.vocabulary.__getitem__, pieces[position]), logits[position], strict=True))
        found.pop(self._tokens[position].lower(), None)
        return found

    def try_out(self, trials: Sequence[tuple[int, int, str]]) -> list[Trial]:
        """Each text in the place of the tokens from `start` to `end`.

        A text looks at the rest of the passage as that was read with the old tokens, so it costs only its own pieces.
        """
        import torch

        network, known = self._network, len(self._states)
        probes = list(
            dict.fromkeys([*trials, *((start, end, network.tokenizer.mask_token) for start, end, _ in trials)])
        )
        pieces = [network.some_pieces(text) for _, _, text in probes]
        edges = np.cumsum([0, *map(len, pieces)]).tolist()
        mask = torch.zeros((edges[-1], known + edges[-1]), dtype=torch.bool)
        places: list[int] = []
        for (start, end, _), first, last in zip(probes, edges, edges[1:], strict=False):
            mask[first:last, : self._starts[start]] = mask[first:last, self._starts[end] : known] = True
            mask[first:last, known + first : known + last] = True
            places += range(self._starts[start], self._starts[start] + last - first)
        with torch.inference_mode():
            ids = [piece for each in pieces for piece in each]
            states = network.encode(ids, places, self._memory, mask.to(network.device))[0]
            predicting = dict(zip(probes, network.for_predicting(states[edges[:-1]]).cpu().numpy(), strict=True))
        sums = dict(zip(probes, np.add.reduceat(states.cpu().numpy(), edges[:-1]), strict=True))
        found = []
        for start, end, text in trials:
            old, new = (
                self._states[self._starts[start] : self._starts[end]].sum(0).cpu().numpy(),
                sums[start, end, text],
            )
            likeness = old @ new / max(np.linalg.norm(old) * np.linalg.norm(new), 1e-9)
            old_text = " ".join(self._tokens[start:end])
            expected = network.logits(predicting[start, end, network.tokenizer.mask_token], [text, old_text])
            found.append(Trial(float(likeness), network.logits(predicting[start, end, text], [old_text])[0], *expected))
        return found


_reading = functools.lru_cache(32)(Reading)


def reading_around(tokens: tuple[str, ...], position: int, masked: bool = False) -> tuple[Reading, int]:
    """A reading of the tokens around a position, and the first of those tokens.

    Left in sight, a word pulls the prediction towards its own sense; masked, only the fit to the context counts.
    """
    first = max(0, min((position - _STRIDE) // _STRIDE * _STRIDE, len(tokens) - _WINDOW))
    return _reading(
        tokens[first : first + _WINDOW], position - first if masked else None, networks.chosen_device()
    ), first
