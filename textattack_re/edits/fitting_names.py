"""Gives an entity another name of its own kind: a woman's for a woman's, a city for a city, a crate for a box."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from textattack_re.core.edits import Edits
from textattack_re.core.example import Edit, Entity, Example, Sites, in_order, overlap
from textattack_re.edits.protection import is_placeholder
from textattack_re.language import lexicon
from textattack_re.language.abbreviations import article_of
from textattack_re.language.name_kinds import other_names
from textattack_re.language.sentence import Sentence, is_listed, read

_OFFERED = 8  # names for each entity


def renamed(example: Example, rng: random.Random) -> Example | None:
    """With another name for each entity that has a known kind, wherever the text repeats it."""
    sentence = read(example)
    if not sentence or _has_aliases(sentence):
        return None
    edits: list[Edit] = []
    for entity in example.entities:
        for name in _names(sentence, entity, rng)[:1]:
            new = _renaming(sentence, entity, name)
            is_taken = any(set(name) & set(edit.new) for edit in edits)
            if not is_taken and not overlap(in_order(edits + new)):
                edits += new
    return example.apply(edits) if edits else None


def _has_aliases(sentence: Sentence) -> bool:
    """A mention such as "the U.S." for "United States" would keep the old name."""
    known = {word for start, end, _ in sentence.example.entities for word in sentence.words[start:end]}
    return any(not known.issuperset(sentence.words[start:end]) for start, end, _ in sentence.example.mentions)


def _names(sentence: Sentence, entity: Entity, rng: random.Random) -> list[tuple[str, ...]]:
    old = sentence.tokens[entity.start : entity.end]
    if any(map(is_placeholder, old)) or sentence.splits_a_name(entity.start) or sentence.splits_a_name(entity.end):
        return []
    words = set(sentence.words)
    names = dict.fromkeys(other_names(sentence, entity, rng, _OFFERED))
    return [name for name in names if name != old and words.isdisjoint(new.lower() for new in set(name) - set(old))]


def _renaming(sentence: Sentence, entity: Entity, name: tuple[str, ...]) -> list[Edit]:
    """No edits if the name recurs in a way that they could not follow."""
    old = sentence.words[entity.start : entity.end]
    outside = [i for i, word in enumerate(sentence.words) if word in old and not entity.start <= i < entity.end]
    if len(name) != len(old):
        changes = [] if old[-1] in map(sentence.word, outside) else [Edit(entity.start, entity.end, name)]
        return changes + _articles(sentence, changes)
    new_words = {word: new for word, new in zip(old, name, strict=True) if word != new.lower()}
    repeats = [i for i in outside if sentence.word(i) in new_words and not _is_a_namesake(sentence, i, old)]
    other = sentence.second if entity == sentence.first else sentence.first
    if (outside and not sentence.is_name(entity)) or any(other.start <= i < other.end for i in repeats):
        return []
    changes = [Edit(i, i + 1, (new,)) for i, new in enumerate(name, entity.start) if new != sentence.tokens[i]]
    changes += [Edit(i, i + 1, (new_words[sentence.word(i)],)) for i in repeats]
    return changes + _articles(sentence, changes)


def _is_a_namesake(sentence: Sentence, position: int, name: Sequence[str]) -> bool:
    """Another John is another person, unless the surname follows. Nor is a hill Mr Hill."""
    if sentence.tokens[position].islower() and not sentence.is_lower_case:
        return is_listed(sentence.word(position))
    following = sentence.word(position + 1)
    return sentence.word(position) != name[-1] and sentence.tag(position + 1) == "NNP" and following not in name


def _articles(sentence: Sentence, changes: Sequence[Edit]) -> list[Edit]:
    edits = []
    for start, _, new, _ in changes:
        is_in_a_name = any(span.start < start <= span.end for span in sentence.spans)
        if sentence.word(start - 1) in ("a", "an") and not is_in_a_name:
            old, article = sentence.tokens[start - 1], _article(new[0])
            edits.append(Edit(start - 1, start, (article.capitalize() if old[0] == "A" else article,)))
    return edits


def _article(word: str) -> str:
    if entry := lexicon.lemma("n", word.lower()) or lexicon.lemma("a", word.lower()):
        return entry.article
    if word.isupper() and len(word) > 1:
        return article_of(word)
    return "an" if word[0].lower() in "aeiou" else "a"


@dataclass(frozen=True)
class FittingNames(Edits):
    """As single edits, so only for a name that the text has once, and that needs no other article."""

    edits_entities = True
    keeps_meaning = False

    seed: int = 0

    def fitted(self, examples: Iterable[Example], seed: int) -> Self:
        return replace(self, seed=seed)

    def sites(self, example: Example) -> Sites:
        sentence = read(example)
        if not sentence or _has_aliases(sentence):
            return []
        rng, sites, taken = random.Random(f"{self.seed} {example.fingerprint}"), [], set[tuple[str, ...]]()
        for entity in (sentence.first, sentence.second):
            names = [name for name in _names(sentence, entity, rng) if name not in taken]
            names = [name for name in names if _stays_inside(sentence, entity, name)]
            taken.update(names)
            gaps = example.spacing[entity.start + 1 : entity.end] if example.gaps else None
            fits = entity.end - entity.start
            sites.append([Edit(entity.start, entity.end, name, gaps if len(name) == fits else None) for name in names])
        return list(filter(None, sites))


def _stays_inside(sentence: Sentence, entity: Entity, name: tuple[str, ...]) -> bool:
    edits = _renaming(sentence, entity, name)
    outside = [edit for edit in edits if not entity.start <= edit.start < entity.end]
    return bool(edits) and all(edit.new == sentence.tokens[edit.start : edit.end] for edit in outside)
