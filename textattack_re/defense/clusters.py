"""The encoder, which maps each word to its cluster's commonest member, and the file that holds it."""

import functools
import gzip
import hashlib
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from textattack_re.core.errors import InputError
from textattack_re.core.example import Edit, Example, Sites
from textattack_re.core.files import PathLike, atomic, check_version
from textattack_re.core.protocols import Scorer
from textattack_re.edits.protection import is_placeholder
from textattack_re.edits.typos import MAX_LENGTH
from textattack_re.language.words import is_plain

FORMAT_VERSION = 1
MASK = "[MASK]"
_MAX_REMEMBERED = 500_000


class _Memo(dict[str, str]):
    def __init__(self, compute: Callable[[str], str]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> str:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class Clusters:
    """Words from commonest to rarest, and for each the position of its cluster's representative.

    With `typos`, a string outside the vocabulary takes the cluster of the commonest word that it could be a typo of,
    or else the mask. Without, it stays as it is.
    """

    def __init__(
        self, words: Sequence[str], representatives: Sequence[int], typos: bool, settings: Mapping[str, Any]
    ) -> None:
        self._content = {
            "format_version": FORMAT_VERSION,
            "settings": dict(settings),
            "typos": typos,
            "words": list(words),
            "representatives": list(representatives),
        }
        self.settings, self._typos = dict(settings), typos
        self._representative = {word: words[number] for word, number in zip(words, representatives, strict=True)}
        self._memo = _Memo(self._encode_word)

    def __reduce__(self) -> Any:
        return Clusters, (self._content["words"], self._content["representatives"], self._typos, self.settings)

    def encode_word(self, word: str) -> str:
        """Context is never looked at, since an attacker could edit it."""
        return self._memo[word]

    def encode(self, example: Example) -> Example:
        """The example as a defended model sees it. Entities, their spans, negation and numbers stay."""
        tokens, head, tail, encode = example.tokens, example.head, example.tail, self._memo.__getitem__
        if not head or not tail:
            return example.with_tokens(map(encode, tokens))
        # Names are never looked up: most are outside the vocabulary, and resolving them as typos is the slow part.
        (start, end, _), (later, last, _) = (head, tail) if head[0] <= tail[0] else (tail, head)
        encoded = list(tokens)
        encoded[:start] = map(encode, tokens[:start])
        encoded[end:later] = map(encode, tokens[end:later])
        if last < end:
            last = end
        encoded[last:] = map(encode, tokens[last:])
        return example.with_tokens(encoded)

    def _encode_word(self, word: str) -> str:
        lower = word.lower()
        if not word.isascii() or not is_plain(lower) or is_placeholder(word):
            return word
        encoded = self._representative.get(lower)
        if encoded is None:
            encoded = self._resolve_typo(lower) if self._typos else lower
        # Only the first letter's case is kept, because no edit changes it.
        return encoded[0].upper() + encoded[1:] if word[0].isupper() else encoded

    def _resolve_typo(self, string: str) -> str:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        # Between strings with the same first and last letter, a typo is exactly one step of this distance.
        similar = self._by_shape.get((string[0], string[-1], len(string)), ()) if len(string) > 1 else ()
        match = process.extractOne(string, similar, scorer=OSA.distance, score_cutoff=1)
        return self._representative[match[0]] if match else MASK

    @functools.cached_property
    def _by_shape(self) -> dict[tuple[str, str, int], list[str]]:
        shapes = defaultdict(list)
        for word in self._representative:
            if 1 < len(word) <= MAX_LENGTH and word.isalpha():
                for length in range(len(word) - 1, len(word) + 2):
                    shapes[word[0], word[-1], length].append(word)
        return shapes

    def wrap(self, scorer: Scorer) -> Scorer:
        """Many candidates share an encoding, and each encoding of a call is scored once."""
        return functools.partial(self._score_encoded, scorer)

    def _score_encoded(self, scorer: Scorer, examples: Sequence[Example]) -> np.ndarray:
        distinct: dict[Example, int] = {}
        rows = [distinct.setdefault(encoded, len(distinct)) for encoded in map(self.encode, examples)]
        return scorer(list(distinct))[rows]

    def distinct_edits(self, example: Example, sites: Sites) -> Sites:
        """One edit for each encoding that a position can reach, other than the one that it has."""
        encode, before = self._memo.__getitem__, self.encode(example).tokens
        entities = {entity[:2] for entity in example.entities}
        reduced = []
        for site in sites:
            kept: dict[object, Edit] = {}
            for edit in site:
                change: object = edit
                if edit[:2] not in entities and len(edit.new) == edit.end - edit.start:
                    change = tuple(
                        [(i, new) for i, new in enumerate(map(encode, edit.new), edit.start) if new != before[i]]
                    )
                # Of two edits with one effect the narrower stays, which leaves the article free for another edit.
                if change and (change not in kept or edit.start > kept[change].start):
                    kept[change] = edit
            reduced.append(list(kept.values()))
        return [site for site in reduced if site]

    def sizes(self) -> Counter[str]:
        """The number of words in each cluster, by its representative."""
        return Counter(self._representative.values())

    @functools.cached_property
    def hash(self) -> str:
        return hashlib.sha256(json.dumps(self._content).encode()).hexdigest()

    def save(self, path: PathLike) -> None:
        content = json.dumps(self._content, separators=(",", ":")).encode()
        with atomic(path) as temporary:
            temporary.write_bytes(content if str(path).endswith(".json") else gzip.compress(content, mtime=0))

    @classmethod
    def load(cls, path: PathLike) -> "Clusters":
        try:
            raw = Path(path).read_bytes()
            content = json.loads(gzip.decompress(raw) if raw[:2] == b"\x1f\x8b" else raw)
            check_version(content, path, "a clusters file", FORMAT_VERSION)
            return cls(content["words"], content["representatives"], content["typos"], content["settings"])
        except InputError:
            raise
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path}: cannot be read as a clusters file: {error}") from error


def is_clusters_file(path: Path) -> bool:
    try:
        Clusters.load(path)
    except InputError:
        return False
    return True


def as_clusters(clusters: Clusters | PathLike | None) -> Clusters | None:
    return clusters if clusters is None or isinstance(clusters, Clusters) else Clusters.load(clusters)
