"""What two small pretrained models say about words in their sentence. Both load on first use."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from textattack_re.core.errors import InputError, first_line
from textattack_re.language.vectors import SMALL_ENCODER, encodable

MASKED_MODEL = "distilbert/distilbert-base-uncased"
_WINDOW = 48  # tokens that the masked model reads
_STRIDE = 16


class _MaskedModel:
    def __init__(self) -> None:
        from transformers import AutoModelForMaskedLM, AutoTokenizer

        try:
            self.model = AutoModelForMaskedLM.from_pretrained(MASKED_MODEL).eval()
            self.tokenizer = AutoTokenizer.from_pretrained(MASKED_MODEL)
        except OSError as error:
            raise InputError(f"re-strict needs {MASKED_MODEL}, which cannot be loaded: {first_line(error)}") from error
        self.pieces = functools.lru_cache(1 << 16)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        return self.tokenizer.encode(encodable(word), add_special_tokens=False)[:8]

    def states(self, tokens: tuple[str, ...], hidden: int | None) -> tuple[Any, np.ndarray]:
        """The last layer, and where each token starts in it. One text at a time, so that no batch sways a result."""
        import torch

        groups = [
            [self.tokenizer.mask_token_id] if i == hidden else self.pieces(token) for i, token in enumerate(tokens)
        ]
        ids = [
            self.tokenizer.cls_token_id,
            *(piece for group in groups for piece in group),
            self.tokenizer.sep_token_id,
        ]
        with torch.inference_mode():
            states = self.model.distilbert(torch.tensor([ids]))[0][0]
            states = self.model.vocab_layer_norm(self.model.activation(self.model.vocab_transform(states)))
        return states.numpy(), np.cumsum([1, *map(len, groups)])


_masked_model = functools.cache(_MaskedModel)


@functools.lru_cache(8)
def _states(tokens: tuple[str, ...], hidden: int | None) -> tuple[np.ndarray, np.ndarray]:
    return _masked_model().states(tokens, hidden)


def fit(tokens: tuple[str, ...], position: int, words: Sequence[str], masked: bool = False) -> np.ndarray:
    """The masked model's logit for each word at `position`.

    Left in sight, a word pulls the prediction towards its own sense; masked, only the fit to the context counts.
    """
    start = max(0, min((position - _STRIDE) // _STRIDE * _STRIDE, len(tokens) - _WINDOW))
    states, starts = _states(tokens[start : start + _WINDOW], position - start if masked else None)
    loaded = _masked_model()
    projector, pieces = loaded.model.vocab_projector, [loaded.pieces(word) for word in words]
    weights, bias = projector.weight.detach().numpy(), projector.bias.detach().numpy()
    return np.array([np.mean(weights[ids] @ states[starts[position - start]] + bias[ids]) for ids in pieces])


@functools.cache
def sentence_model(name: str = SMALL_ENCODER) -> Any:
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise InputError(f"the sentence encoder {name} cannot be loaded: {first_line(error)}") from error


_embeddings: dict[str, np.ndarray] = {}


def similarities(text: str, others: Sequence[str]) -> np.ndarray:
    """Cosine similarity of each other text to the first, without the digits that vary with the batch."""
    if len(_embeddings) > 10_000:
        _embeddings.clear()
    if missing := [each for each in dict.fromkeys([text, *others]) if each not in _embeddings]:
        vectors = sentence_model().encode(
            list(map(encodable, missing)), normalize_embeddings=True, show_progress_bar=False
        )
        _embeddings.update(zip(missing, vectors, strict=True))
    return np.array([_embeddings[other] @ _embeddings[text] for other in others]).round(4)
