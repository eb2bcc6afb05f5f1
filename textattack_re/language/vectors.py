"""Word vectors: from an encoder's embedding table, or from a GloVe or word2vec text file."""

import functools
import hashlib
import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models

from textattack_re.core.errors import InputError, first_line, log
from textattack_re.core.files import PathLike, cached, hash_files
from textattack_re.formats.textfile import TextFile
from textattack_re.language.networks import quietly

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MAX_DIMENSIONS = 160  # principal components kept of an embedding table
_MAX_REMEMBERED = 100_000


class WordVectors:
    """A word's vector is the mean of its pieces' rows in `table`, so every string has one."""

    def __init__(self, tokenizer: Tokenizer, table: np.ndarray) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer, self.table = tokenizer, table
        self._word_pieces = tokenizer.model if _splits_plainly(tokenizer) else None
        self._rows: dict[str, int] = {}
        self._matrix = np.zeros((_MAX_REMEMBERED, table.shape[1]), np.float32)

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        """Shape (words, dimensions)."""
        try:
            return self._matrix[list(map(self._rows.__getitem__, words))]
        except KeyError:
            self._remember(words)
            return self._matrix[list(map(self._rows.__getitem__, words))]

    def _remember(self, words: Sequence[str]) -> None:
        distinct = set(words)
        if len(self._rows) + len(distinct) > len(self._matrix):
            self._rows = {}
            self._matrix = np.zeros((max(_MAX_REMEMBERED, len(distinct)), self.table.shape[1]), np.float32)
        new, first = [word for word in distinct if word not in self._rows], len(self._rows)
        pieces = list(map(self._pieces, new))
        sizes = np.array(list(map(len, pieces)))
        if sizes.any():
            sums = np.add.reduceat(self.table[list(chain.from_iterable(pieces))], (sizes.cumsum() - sizes)[sizes > 0])
            self._matrix[first + np.flatnonzero(sizes)] = sums / sizes[sizes > 0, None].astype(np.float32)
        self._rows.update(zip(new, range(first, first + len(new)), strict=True))

    def _pieces(self, word: str) -> list[int]:
        if self._word_pieces and word.isascii() and word.isalpha() and word.islower():  # nothing to normalise or split
            return [piece.id for piece in self._word_pieces.tokenize(word)]
        return self.tokenizer.encode(encodable(word), add_special_tokens=False).ids

    def is_common(self, word: str) -> bool:
        """Whether the table has the word in one piece."""
        return self.tokenizer.token_to_id(word.lower()) is not None

    def unit(self, words: Sequence[str]) -> np.ndarray:
        vectors = self(words)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _splits_plainly(tokenizer: Tokenizer) -> bool:
    added = [token.content for token in tokenizer.get_added_tokens_decoder().values()]
    return isinstance(tokenizer.model, models.WordPiece) and not any(map(str.isalpha, added))


def encodable(text: str) -> str:
    """JSON can hold half a surrogate pair, which tokenizers refuse."""
    return text if text.isascii() else text.encode(errors="replace").decode()


@functools.cache
def encoder_vectors(name: str = SMALL_ENCODER) -> WordVectors:
    """Vectors from a Hugging Face encoder. They are cached, so that later runs need neither torch nor the hub."""

    def build(folder: Path) -> None:
        log.info("deriving word vectors from %s (once)", name)
        with quietly():
            from transformers import AutoModel, AutoTokenizer

        try:
            model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise InputError(f"word vectors come from {name}, which cannot be loaded: {first_line(error)}") from error
        table = model.get_input_embeddings().weight.detach().double().numpy()
        table -= table.mean(axis=0)
        axes = np.linalg.eigh(table.T @ table)[1][:, ::-1][:, :_MAX_DIMENSIONS]
        table = table @ (axes * np.sign(axes.sum(axis=0)))
        np.save(folder / "table.npy", (table / table.std()).astype(np.float32))
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))

    key = hash_files(name) if Path(name).is_dir() else hashlib.sha256(name.encode()).hexdigest()
    folder = cached(f"vectors-1-{_MAX_DIMENSIONS}-{key[:16]}", build)
    table = np.asarray(np.load(folder / "table.npy", mmap_mode="r"))
    return WordVectors(Tokenizer.from_file(str(folder / "tokenizer.json")), table)


def read_vector_file(path: PathLike) -> tuple[list[str], np.ndarray]:
    """Words and their vectors from GloVe's text format, or word2vec's, which adds a line with the two sizes."""
    vectors: dict[str, np.ndarray] = {}
    size = 0
    for number, line in enumerate(TextFile(path).lines(), 1):
        parts = line.rstrip().replace("\t", " ").split(" ")
        if not line.strip() or (not vectors and len(parts) == 2 and all(map(str.isdecimal, parts))):
            continue
        size = size or len(parts) - 1
        try:
            vector = np.array(parts[-size:], np.float32)
        except ValueError:
            vector = np.array([np.nan])
        if not size or len(parts) <= size or not np.isfinite(vector).all():
            raise InputError(f"{path}, line {number}: expected a word and {size or 'some'} numbers")
        vectors.setdefault(" ".join(parts[:-size]), vector)  # GloVe has a few words with spaces
    if not vectors:
        raise InputError(f"{path}: no word vectors")
    return list(vectors), np.stack(list(vectors.values()))


def file_vectors(path: PathLike) -> WordVectors:
    """Looked up in lower case. Unknown words get zeros."""
    words, table = read_vector_file(path)
    vocabulary: dict[str, int] = {}
    for row, word in enumerate(words):
        vocabulary.setdefault(word.lower(), row)
    rows = list(vocabulary.values())
    numbered = {word: number for number, word in enumerate([*vocabulary, "[UNK]"])}
    description = json.loads(Tokenizer(models.WordLevel(numbered, "[UNK]")).to_str())
    tokenizer = Tokenizer.from_str(json.dumps(description | {"normalizer": {"type": "Lowercase"}}))
    return WordVectors(tokenizer, np.vstack([table[rows] / table.std(), np.zeros_like(table[:1])]))
