"""Inflection by Pattern, corrected by lemminflect's dictionary. Only the lexicon's build process imports this."""

import csv
import gzip
import sys
import types
import warnings
from collections import defaultdict
from contextlib import suppress

from wordfreq import word_frequency

from textattack_re.core.files import package_folder

# Pattern's own WordNet module downloads corpora when it is imported.
sys.modules["pattern.text.en.wordnet"] = types.ModuleType("wordnet")
with warnings.catch_warnings(action="ignore"):
    from pattern.text import en as pattern
del sys.modules["pattern.text.en.wordnet"]
with suppress(RuntimeError):  # its file reader ends with a StopIteration, after the verbs are loaded
    pattern.conjugate("be", "p")

INFLECTED = {"n": ("NNS",), "v": ("VBD", "VBN", "VBG", "VBZ"), "a": ("JJR", "JJS"), "r": ("RBR", "RBS")}
_TENSES = {"VBD": "3sgp", "VBN": "ppart", "VBG": "part", "VBZ": "3sg"}
_CLASSES = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
# Where Pattern's spelling rules miss the sound.
_ARTICLES = (("a", ("unanim", "uvu", "uga", "ouija", "uk")), ("an", ("oner", "unin", "unim", "unid", "x-", "homage")))


def _dictionary(name: str) -> dict[tuple[str, str], list[list[str]]]:
    """Read directly, because importing lemminflect also imports and patches spaCy."""
    with gzip.open(package_folder("lemminflect") / "resources" / name, "rt", encoding="utf-8") as stream:
        rows = [row for row in csv.reader(stream) if row[1] in _CLASSES]
    return {(word, _CLASSES[kind]): [cell.split("/") if cell else [] for cell in cells] for word, kind, *cells in rows}


_FORMS = _dictionary("infl_lu.csv.gz")


def dictionary_lemmas() -> dict[tuple[str, str], list[str]]:
    return defaultdict(list, {key: cells[0] for key, cells in _dictionary("lemma_lu.csv.gz").items()})


def article(word: str) -> str:
    return next((choice for choice, starts in _ARTICLES if word.startswith(starts)), None) or pattern.article(word)


def inflect(lemma: str, word_class: str) -> dict[str, str]:
    """The lemma's form for each inflected tag. A comparative that needs "more" is left out."""
    listed = _FORMS.get((lemma, word_class))
    forms = {}
    for column, tag in enumerate(INFLECTED[word_class]):
        guess = _by_pattern(lemma, tag)
        if listed is not None:
            known = listed[column] or (listed[0] if tag == "VBN" else [])
            if tag == "VBN" and listed[0][:1] == [guess]:
                known = [guess, *known]  # the dictionary lists only "learnt", and only where it differs
            # The dictionary gives most nouns an uncountable "plural" too, which must not excuse Pattern.
            right = guess in known and (guess != lemma or known[0] == lemma or tag != "NNS")
            common = right and word_frequency(guess, "en") * 10 >= word_frequency(known[0], "en")
            guess = guess if common else known[0] if known else ""
        elif word_class in "ar" and not word_frequency(guess, "en"):
            guess = ""
        if guess and " " not in guess:
            forms[tag] = guess
    return forms


def _by_pattern(lemma: str, tag: str) -> str:
    if tag in _TENSES:
        prefix, hyphen, verb = lemma.rpartition("-")
        # Pattern first reduces a verb to what it takes for the lemma: "found" would become "find".
        if pattern.lemma(verb) != verb:
            return prefix + hyphen + _regular(verb, tag)
        return prefix + hyphen + (pattern.conjugate(verb, _TENSES[tag]) or _regular(verb, tag))
    if tag != "NNS":
        return pattern.comparative(lemma) if tag.endswith("R") else pattern.superlative(lemma)
    plural = pattern.pluralize(lemma, classical=False)
    if plural == lemma + "s" and lemma.endswith("s"):  # "campuss"
        return lemma + "es" if lemma.endswith(("ss", "us", "as", "is")) else lemma
    return plural


def _regular(verb: str, tag: str) -> str:
    stem = verb[:-1] + "i" if verb[-1] == "y" and verb[-2:-1] not in "aeiou" else verb
    if tag == "VBZ":
        return stem + "es" if stem != verb or verb.endswith(("s", "x", "z", "ch", "sh")) else verb + "s"
    if tag == "VBG":
        return (verb if verb.endswith("ee") else verb.removesuffix("e")) + "ing"
    return stem.removesuffix("e") + "ed"
