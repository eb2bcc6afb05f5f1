"""Denies the relation between the entities, with any negative wording."""

import functools
import re

from textattack_re.core.example import Edit, Example
from textattack_re.edits.protection import entity_positions
from textattack_re.language import lexicon
from textattack_re.language.links import BE, HAVE, Link, find_link
from textattack_re.language.sentence import Sentence, read

_NOT = re.compile(r"(.*?) ?(\bnot\b|n't)(.*)")
_OF_TIME = re.compile(r"\b(never|ever|at no)\b")
_OF_DEGREE = re.compile(r"\bno (way|means|sense)\b")
_POINTS_BACK = frozenset(["there", "where", "thereby", "respectively", "but"])


def denied(example: Example, wording: str) -> Example | None:
    """`wording` is an adverbial, such as "never", "n't" or "certainly not", or one like "falsely held to be".

    None if there is no safe place for it.
    """
    found = _deniable(example)
    text = found and _denial(*found, wording)
    if not found or not text:
        return None
    sentence, link = found
    # In two steps, so that a new comma is set close to the word before it.
    inserted = example.apply([sentence.edit(link.start, link.start, text)])
    shift = len(inserted.tokens) - len(example.tokens)
    return inserted.apply([Edit(link.start + shift, link.end + shift, ())]) if link.end > link.start else inserted


def denied_as_a_whole(example: Example, opening: str) -> Example | None:
    """With words such as "Nobody believes that" before a sentence that says nothing else."""
    found = _deniable(example)
    if not found or not found[1].is_main_clause:
        return None
    sentence = found[0]
    if not {"CC", ",", ";", ":", "WDT", "WP"}.isdisjoint(sentence.tags[sentence.first.end : sentence.end]):
        return None
    edit = sentence.preceded_by(opening)
    return example.apply([edit]) if edit else None


@functools.lru_cache(8)
def _deniable(example: Example) -> tuple[Sentence, Link] | None:
    """Not if an entity comes up again, for the text may then state the relation twice."""
    sentence = read(example)
    if not sentence or len(entity_positions(example)) > sum(end - start for start, end, _ in example.entities):
        return None
    link = find_link(sentence)
    return (sentence, link) if link and not _builds_on_it(sentence) else None


def _builds_on_it(sentence: Sentence) -> bool:
    """Whether what follows takes the relation for granted, as in "and died there" or ", rising to captain"."""
    end = sentence.second.end
    goes_on = any(
        sentence.word(i) == "," and sentence.tag(i + 1) == "VBG" for i in range(end, min(end + 3, sentence.end))
    )
    return goes_on or not _POINTS_BACK.isdisjoint(sentence.words[end:])


def _denial(sentence: Sentence, link: Link, wording: str) -> str | None:
    """What takes the place of the link."""
    # Adverbs go: "was not fatally shot" would deny only the adverb.
    verbs = [sentence.word(i) for i in range(link.start, link.end) if sentence.tag(i) != "RB"]
    if not _suits(sentence, link, verbs, wording):
        return None
    if link.form == "verb":
        return _denied_verb(verbs, sentence.tag(link.end - 1), wording)
    if link.form == "participle":
        return " ".join([wording, *verbs])
    clause = f"{'who' if link.is_of_a_person else 'which'} {_after_auxiliary('is', wording)}"
    if link.form == "apposition":
        return clause if sentence.tag(link.start) == "DT" else f"{clause} the"
    return f", {clause} {'in' if link.form == 'place' else 'from'}"


def _suits(sentence: Sentence, link: Link, verbs: list[str], wording: str) -> bool:
    """Nobody writes "is never in Ohio", or "in no way stirs the tea"."""
    is_verb = link.form == "verb"
    if _OF_TIME.search(wording):
        is_past = is_verb and (verbs[0] in HAVE | {"was", "were"} or sentence.tag(link.end - 1) == "VBD")
        is_dated = "born" in verbs or "CD" in sentence.tags[link.end : sentence.end]
        return is_past and not is_dated and not verbs[-1].endswith("ing") and verbs not in (["has"], ["have"])
    if _OF_DEGREE.search(wording):
        follows_be = link.form == "apposition" or (is_verb and verbs[-1] in BE)
        return sentence.word(link.end) in (("a", "an") if follows_be else ("by",))
    if wording.endswith(" to be"):
        return verbs[0] in BE if is_verb else sentence.tag(link.start) != "VBG"
    return link.form != "participle" or "n't" not in wording


def _after_auxiliary(auxiliary: str, wording: str) -> str:
    if "n't" not in wording:
        return f"{auxiliary} {wording}"
    before, _, after = wording.partition("n't")
    return f"{before}{'wo' if auxiliary == 'will' else auxiliary}n't{after}"


def _denied_verb(verbs: list[str], tag: str, wording: str) -> str | None:
    """`tag` is that of the last verb."""
    if len(verbs) > 1 or verbs[0] in BE:
        return " ".join([_after_auxiliary(verbs[0], wording), *verbs[1:]])
    parts = _NOT.fullmatch(wording)
    if not parts:
        return f"{wording} {verbs[0]}"
    tag = {"VBN": "VBD", "VB": "VBP"}.get(tag, tag)
    lemmas = ["have"] if verbs[0] in HAVE else lexicon.lemmas_of(verbs[0], tag) if tag.startswith("VB") else []
    if not lemmas:
        return None
    auxiliary = {"VBD": "did", "VBZ": "does", "VBP": "do"}[tag]
    return f"{parts[1]} {_after_auxiliary(auxiliary, parts[2] + parts[3])} {lemmas[0]}".strip()
