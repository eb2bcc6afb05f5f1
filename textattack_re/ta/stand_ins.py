"""Replacements for what TextAttack's recipes download. Each use is noted, so that every table can mark it."""

import functools
import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np
from textattack.constraints import Constraint
from textattack.constraints.grammaticality import PartOfSpeech
from textattack.constraints.semantics.sentence_encoders import SentenceEncoder
from textattack.shared import WordEmbedding
from textattack.shared.utils import words_from_text
from textattack.transformations.word_swaps import word_swap_homoglyph_swap

from textattack_re.core.errors import InputError
from textattack_re.core.files import package_folder
from textattack_re.core.settings import Settings
from textattack_re.formats.markers import OURS
from textattack_re.language.lexicon import CLASS_OF_TAG
from textattack_re.language.nltk_data import is_installed
from textattack_re.language.tagging import NLTK_TAGGER, tag
from textattack_re.language.vectors import read_vector_file
from textattack_re.measures.text_metrics import import_tensorflow_hub, sentence_encoder

VECTORS, ENCODER = "word vectors", "sentence encoder"
_HOMOGLYPHS = package_folder("textattack") / "shared" / "intentional_homoglyphs.txt"
_NO_MARKERS = str.maketrans("", "", "".join(OURS))


class _Vectors(WordEmbedding):
    """Of unit length, as the counter-fitted vectors are, so that the recipes' distances keep their scale."""

    def __init__(self, path: str) -> None:
        words, table = read_vector_file(path)
        table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)
        super().__init__(table, {word: row for row, word in enumerate(words)}, dict(enumerate(words)))

    def nearest_neighbours(self, index: int | str, topn: int) -> list[int]:
        """TextAttack's own version works only with a precomputed table."""
        row = self.word2index(index) if isinstance(index, str) else index
        if (row, topn) not in self._nn_cache:
            distance = -(self.embedding_matrix @ self.embedding_matrix[row])
            nearest = np.argpartition(distance, min(topn + 1, len(distance) - 1))[: topn + 1]
            self._nn_cache[row, topn] = [
                other for other in nearest[np.argsort(distance[nearest])].tolist() if other != row
            ][:topn]
        # GloVe also has punctuation, which TextAttack takes for a deletion that its constraints cannot check.
        return [other for other in self._nn_cache[row, topn] if words_from_text(self.index2word(other))]


_load_vectors = functools.lru_cache(1)(_Vectors)


class _Encoder(SentenceEncoder):
    def __init__(self, name: str, threshold: float = 0.8, metric: str = "angular", **options: Any) -> None:
        super().__init__(threshold=threshold, metric=metric, **options)
        self._encode = sentence_encoder(name)[1]

    def encode(self, sentences: list[str]) -> np.ndarray:
        distinct = list(dict.fromkeys(sentences))  # the original comes once for each candidate
        return self._encode([text.translate(_NO_MARKERS) for text in distinct])[list(map(distinct.index, sentences))]


class _PartOfSpeech(PartOfSpeech):
    def _get_pos(self, before_ctx: list[str], word: str, after_ctx: list[str]) -> str:
        found = tag((*before_ctx, word, *after_ctx))[len(before_ctx)]
        return {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}.get(
            CLASS_OF_TAG.get(found.replace("NNP", "NN"), ""), found
        )


class _LeftOut(Constraint):
    def __init__(self, **options: Any) -> None:
        super().__init__(compare_against_original=False)

    def _check_constraint(self, transformed_text: Any, reference_text: Any) -> bool:
        return True


@contextmanager
def stand_ins(recipe: ModuleType, settings: Settings) -> Iterator[list[str]]:
    """While a recipe is built, swap the parts that the user has replaced. Yields notes on those that were used."""
    notes: list[str] = []
    with ExitStack() as stack:

        def swap(owner: Any, name: str, note: str, make: Any) -> None:
            def noted(*arguments: Any, **options: Any) -> Any:
                notes.extend([note] * (note not in notes))
                return make(*arguments, **options)

            if hasattr(owner, name):
                stack.enter_context(patch.object(owner, name, noted))

        if path := settings.word_vectors:
            swap(
                WordEmbedding,
                "counterfitted_GLOVE_embedding",
                f"{VECTORS}: {Path(path).name}",
                lambda: _load_vectors(path),
            )
            for name in ("Google1BillionWordsLanguageModel", "LearningToWriteLanguageModel"):
                swap(recipe, name, "language-model constraint left out", _LeftOut)
        if encoder := settings.sentence_encoder:
            for name in ("UniversalSentenceEncoder", "SBERT"):
                swap(
                    recipe,
                    name,
                    f"{ENCODER}: {encoder}",
                    lambda model_name=None, **options: _Encoder(encoder, **options),
                )
        elif hasattr(recipe, "UniversalSentenceEncoder"):
            try:
                import_tensorflow_hub()
            except InputError as error:
                raise InputError(
                    f"it lacks the Universal Sentence Encoder: {error}, or pass --sentence-encoder"
                ) from None
        if not (is_installed(NLTK_TAGGER) and is_installed("taggers/universal_tagset")):
            swap(recipe, "PartOfSpeech", "tagger: textblob-aptagger", _PartOfSpeech)
        if not _HOMOGLYPHS.exists():
            # TextAttack's wheel lacks this file. TextBugger's homoglyphs are in the code, and do not come from it.
            stack.enter_context(
                patch.object(word_swap_homoglyph_swap, "open", lambda *_, **__: io.StringIO(), create=True)
            )
        yield notes
