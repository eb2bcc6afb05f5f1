"""What two small pretrained models say about words in their sentence. Each loads on first use."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from textattack_re.core.errors import InputError, first_line
from textattack_re.language import networks
from textattack_re.language.masked import reading_around
from textattack_re.language.vectors import SMALL_ENCODER, encodable


def fit(tokens: tuple[str, ...], position: int, words: Sequence[str], masked: bool = False) -> np.ndarray:
    """The masked model's logit for each word at `position`."""
    reading, first = reading_around(tokens, position, masked)
    return reading.fit(position - first, words)


def sentence_model(name: str = SMALL_ENCODER) -> Any:
    return _sentence_model(name, networks.chosen_device())


@functools.cache
def _sentence_model(name: str, device: str) -> Any:
    with networks.quietly():
        from sentence_transformers import SentenceTransformer

    try:
        model = SentenceTransformer(name, device=device)
    except (OSError, ValueError) as error:
        raise InputError(f"the sentence encoder {name} cannot be loaded: {first_line(error)}") from error
    return networks.pack(model.requires_grad_(False)) if name == SMALL_ENCODER else model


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
