"""The vocabulary, its frequencies, and the words that an attacker can reach from each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from wordfreq import get_frequency_dict

from textattack_re.core.example import Example
from textattack_re.core.progress import track
from textattack_re.edits.protection import editable_positions
from textattack_re.edits.typos import all_typos, never_typed, takes_typos
from textattack_re.language import lexicon
from textattack_re.language.tagging import tag
from textattack_re.language.words import STOP_WORDS, is_plain

Replacements = Callable[[str, str], Iterable[str]]  # from a word and its tag to the words that may replace it

_GENERAL_SHARE = 0.3  # of all frequency; the rest comes from the user's data
_RARE_SHARE = 0.5  # of the rarest word's frequency, for a word that only an attack would write


@dataclass
class Graph:
    words: list[str]  # commonest first
    frequency: np.ndarray
    reach: list[tuple[float, list[int]]]  # how often a word is used in one way, and [the word, all that it can become]


def count_uses(examples: Iterable[Example]) -> Counter[tuple[str, str]]:
    """How often each lower-case word has each tag, outside the entities."""
    uses: Counter[tuple[str, str]] = Counter()
    for example in examples:
        tags, locked = tag(example.tokens), {i for entity in example.entities for i in range(entity.start, entity.end)}
        uses.update((example.tokens[i].lower(), tags[i]) for i in editable_positions(example, locked))
    return uses


def build_graph(
    uses: Counter[tuple[str, str]],
    size: int,
    links: Replacements | None,
    typos: bool,
    leave_out: Collection[str] = (),
    link_weight: float = 1.0,
) -> Graph:
    """`link_weight` says how much instability under `links` counts, beside instability under typos."""
    weights: dict[tuple[str, str], float] = defaultdict(float)
    general = [item for item in get_frequency_dict("en").items() if is_plain(item[0])][:size]
    for word, frequency in track(general, "listing words"):
        for word_tag, share in _likely_tags(word).items() if links else [("", 1.0)]:
            weights[word, word_tag] += _GENERAL_SHARE * frequency * share
    total = uses.total()
    for (word, word_tag), count in uses.items():
        weights[word, word_tag if links else ""] += (1 - _GENERAL_SHARE) * count / total

    frequencies: dict[str, float] = defaultdict(float)
    for (word, _), weight in weights.items():
        frequencies[word] += weight
    targets = {
        use: [w for w in links(*use) if w not in leave_out]
        for use in track(weights, "linking words")
        if links and use[0] not in leave_out
    }
    rarest = _RARE_SHARE * min(frequencies.values(), default=1.0)
    for word in (word for found in targets.values() for word in found):
        frequencies.setdefault(word, rarest)

    words = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    number = {word: position for position, word in enumerate(words)}
    reach = [
        (link_weight * weights[use], [number[use[0]], *map(number.__getitem__, found)])
        for use, found in targets.items()
    ]
    if typos:
        reach += [(frequencies[words[own]], [own, *others]) for own, others in _typo_reach(words).items()]
    reach = [(weight, distinct) for weight, reached in reach if len(distinct := list(dict.fromkeys(reached))) > 1]
    return Graph(words, np.array([frequencies[word] for word in words]), reach)


def _likely_tags(word: str) -> dict[str, float]:
    """How a word that the user's data lacks would be tagged, judged by WordNet's sense counts."""
    counts = {}
    for word_tag, word_class in () if word in STOP_WORDS else lexicon.CLASS_OF_TAG.items():
        for name in lexicon.lemmas_of(word, word_tag) if word_tag != "VBP" else ():
            if lexicon.inflected(name, word_tag) == word:
                counts[word_tag] = 1 + sum(count for _, count in lexicon.senses(word_class, name))
    return {word_tag: count / sum(counts.values()) for word_tag, count in counts.items()} or {"": 1.0}


def _typo_reach(words: Sequence[str]) -> dict[int, list[int]]:
    """For each word, the words that its typos are read as. Typos keep both end letters, so each such group is apart."""
    groups = defaultdict(list)
    for number, word in enumerate(words):
        if takes_typos(word):
            groups[word[0], word[-1]].append(number)
    reach, excluded = {}, never_typed()
    for members in track(groups.values(), "linking typos"):
        owner = {words[number]: number for number in members}
        for number in members:  # commonest first, so the first to claim a string owns it
            reach[number] = sorted(
                {owner.setdefault(typo, number) for typo in all_typos(words[number]) if typo not in excluded}
            )
    return reach
