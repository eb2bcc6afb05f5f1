"""Derives the lexicon from WordNet. It runs as a process of its own, since it changes NLTK's and Pattern's state."""

import json
import sqlite3
import sys
import warnings
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from textattack_re.language import inflection
from textattack_re.language.nltk_data import packaged_root
from textattack_re.language.offensive import has_offensive_stem, is_offensive_sense, listed_words
from textattack_re.language.words import is_plain


class _Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """No mapping to another WordNet version is needed, and making one takes seconds."""


def _tag_counts(folder: Path) -> dict[tuple[str, str, int], int]:
    """How often SemCor's annotators chose each sense of each word."""
    counts = {}
    for line in (folder / "index.sense").read_text().splitlines():
        key, offset, _, count = line.split()
        word, _, kind = key.partition("%")
        counts[word, "nvara"[int(kind[0]) - 1], int(offset)] = int(count)
    return counts


def _tables(wordnet: Any, counts: dict[tuple[str, str, int], int]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    listed = listed_words()
    blocked, lemmas = set(listed), inflection.dictionary_lemmas()
    ruled: dict[tuple[str, str], list[str]] = defaultdict(list)
    for word_class in "nvar":
        rude = set()
        for synset in wordnet.all_synsets(word_class):
            if is_offensive_sense(synset):
                rude.add(synset.offset())
            words = [name.lower() for name in synset.lemma_names()]
            related = synset.similar_tos() if word_class == "a" else synset.hyponyms()
            entries[f"synset {word_class} {synset.offset()}"] = [
                [] if synset.offset() in rude else [word for word in words if len(word) > 1 and is_plain(word)],
                sorted(other.offset() for other in related),
                sorted(other.offset() for other in synset.hypernyms() + synset.also_sees() + synset.verb_groups()),
                " ".join([synset.definition(), *synset.examples()]),
                {lemma.name().lower(): lemma.frame_ids() for lemma in synset.lemmas() if lemma.frame_ids()},
            ]
            if opposites := {other.synset().offset() for lemma in synset.lemmas() for other in lemma.antonyms()}:
                entries[f"opposites {word_class} {synset.offset()}"] = sorted(opposites)
        for name in wordnet.all_lemma_names(word_class):
            if not is_plain(name):
                entries[f"phrase {name}"] = True
                continue
            offsets = wordnet._lemma_pos_offset_map[name][word_class]
            senses = [[offset, counts.get((name, word_class, offset), 0)] for offset in offsets]
            forms = inflection.inflect(name, word_class)
            entries[f"lemma {word_class} {name}"] = [senses, forms, inflection.article(name)]
            if (
                name in listed
                or has_offensive_stem(name)
                or (offsets[0] in rude and not any(count for _, count in senses[1:]))
            ):
                blocked.update([name, *forms.values()])
            for form in forms.values():
                ruled[form, word_class].append(name)
        for form, bases in wordnet._exception_map[word_class].items():
            ruled[form, word_class] += bases
    for form, word_class in {*lemmas, *ruled}:
        bases = dict.fromkeys(lemmas.get((form, word_class), []) + ruled.get((form, word_class), []))
        if known := [base for base in bases if base != form and f"lemma {word_class} {base}" in entries]:
            entries[f"bases {word_class} {form}"] = known
    return entries | {"blocked": sorted(blocked)}


def build(database: Path) -> None:
    root = packaged_root()
    nltk.data.path.insert(0, str(root))
    folder = root / "corpora" / "wordnet"
    with warnings.catch_warnings(action="ignore"):
        entries = _tables(_Reader(str(folder), None), _tag_counts(folder))
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("create table entries (key text primary key, value text) without rowid")
        connection.executemany(
            "insert into entries values (?, ?)", ((k, json.dumps(entries[k])) for k in sorted(entries))
        )


if __name__ == "__main__":
    build(Path(sys.argv[1]))
