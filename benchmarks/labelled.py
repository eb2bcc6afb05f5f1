"""Edited sentences whose validity is known: model-labelled ones from attacks, and SWORDS' substitutes.

labelled.tsv holds no corpus's text. A row has a corpus, an example's fingerprint, where its edits came from, and the
edits as [start, end, new words, grade]: 2 is fluent with the same meaning and relation, 1 doubtful, and 0 invalid.
"""

import csv
import json
import random
from pathlib import Path
from typing import NamedTuple

from swords import read_swords

import textattack_re as tre
from textattack_re.formats.tokenize import from_text
from textattack_re.language import lexicon
from textattack_re.language.forms import analyse
from textattack_re.language.tagging import tag
from textattack_re.language.words import match_case

FILE = Path(__file__).with_name("labelled.tsv")
CORPORA = {
    "semeval": "semeval/TRAIN_FILE.TXT",
    "wiki80": "wiki80/dev.jsonl",
    "conll04": "conll04/dev.json",
    "biored": "biored/Dev.PubTator",
}
ACCEPTED, REJECTED = 4, 5  # substitutes drawn for each word of SWORDS


class Item(NamedTuple):
    source: str
    original: tre.Example
    edits: list[tre.Edit]
    grades: list[int]
    group: str  # items of one group stay in one fold

    @property
    def is_valid(self):
        return min(self.grades) == 2


def labelled_items(data, file=FILE):
    with file.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    examples = {
        example.fingerprint: example
        for corpus in {row["corpus"] for row in rows}
        for example in tre.Dataset(data / CORPORA[corpus])
    }
    for row in rows:
        graded = json.loads(row["edits"])
        edits = [tre.Edit(start, end, tuple(new.split())) for start, end, new, _ in graded]
        yield Item(row["source"], examples[row["example"]], edits, [edit[-1] for edit in graded], row["example"])


def swords_items(data):
    """A seeded sample of the substitutes that at least half of the raters accepted, and that none did, inflected."""
    rng = random.Random(0)
    for target in read_swords(data / "swords/swords-v1.1_dev.json.gz"):
        example = from_text(target.context, breaks=(target.start, target.end))
        if (target.start, target.end) not in example.offsets():
            continue
        position = example.offsets().index((target.start, target.end))
        word = analyse(example.tokens[position].lower(), tag(example.tokens)[position])
        accepted = [lemma for lemma, share in target.ratings.items() if share >= 0.5]
        rejected = [lemma for lemma, share in target.ratings.items() if not share]
        for lemmas, count, grade in ((accepted, ACCEPTED, 2), (rejected, REJECTED, 0)):
            for lemma in rng.sample(lemmas, min(count, len(lemmas))):
                new = tuple(match_case(_inflected(lemma, word), example.tokens[position]).split())
                yield Item("swords", example, [tre.Edit(position, position + 1, new)], [grade], word.lemma)


def _inflected(lemma, word):
    parts, head = lemma.split(), 0 if word.word_class == "v" else -1
    parts[head] = (word.tag and lexicon.inflected(parts[head], word.tag)) or parts[head]
    return " ".join(parts)
