"""Tells words of opposite meaning. A masked model finds them as fitting as synonyms."""

import functools

from textattack_re.language import lexicon

_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "non-", "de", "anti", "anti-", "mis", "counter")
_OPPOSED_AFFIXES = (
    *(("over", "under"), ("up", "down"), ("hyper", "hypo"), ("pre", "post"), ("pro", "anti"), ("inter", "intra")),
    *(("in", "out"), ("in", "ex"), ("im", "ex"), ("en", "dis"), ("en", "de"), ("micro", "macro"), ("endo", "exo")),
)
_LEAST_STEM = 3
# WordNet pairs only a few of these. Each on the left opposes each on the right.
_POLES = (
    (
        """increase raise rise grow gain boost enhance elevate strengthen promote stimulate activate induce trigger
        cause accelerate amplify augment potentiate facilitate expand enable allow permit encourage upregulate
        up-regulate activation stimulation induction elevation enhancement promotion activator agonist inducer""",
        """decrease lower fall drop decline reduce diminish lessen weaken inhibit suppress repress block prevent stop
        slow attenuate abolish impair hinder limit restrict shrink cure downregulate down-regulate inactivate
        inhibition suppression reduction repression blockade prevention loss inhibitor antagonist blocker""",
    ),
    ("improve help alleviate relieve ameliorate protect heal", "worsen harm aggravate exacerbate damage hurt"),
    ("begin start open launch found establish create build", "end finish close stop cease dissolve destroy demolish"),
    ("enter join arrive add insert put include", "leave exit depart quit remove extract exclude"),
    ("buy purchase acquire receive import borrow take", "sell send give export lend donate"),
    ("win beat defeat succeed", "lose fail"),
    ("bear birth", "die death"),
    ("big large huge great major vast enormous", "small little tiny minor slight"),
    ("new modern recent current young", "old ancient former previous"),
    ("first initial early", "last final late"),
    ("many numerous", "few"),
    ("in into inside within", "out outside"),
    ("to into toward towards", "from"),
    ("above over atop", "below under beneath underneath"),
    ("after follow", "before precede"),
    ("for with", "against without"),
)
_SIDES = [(frozenset(left.split()), frozenset(right.split())) for left, right in _POLES]


@functools.lru_cache(1 << 14)
def _names(word: str) -> frozenset[str]:
    return frozenset([word, *(base for word_class in "nva" for base in lexicon.bases(word, word_class))])


@functools.lru_cache(1 << 14)
def _senses(word: str) -> frozenset[tuple[str, int]]:
    return frozenset(
        (kind, offset) for kind in lexicon.CLASSES for name in _names(word) for offset, _ in lexicon.senses(kind, name)
    )


@functools.lru_cache(1 << 14)
def _opposed(word: str) -> tuple[frozenset[tuple[str, int]], frozenset[tuple[str, int]]]:
    """The senses that oppose one of the word's, and those just below them: "reduce" is a way to decrease."""
    direct = frozenset((kind, other) for kind, offset in _senses(word) for other in lexicon.opposites(kind, offset))
    # An adjective such as "huge" has its antonyms through the one that it is similar to.
    heads = {head for kind, offset in _senses(word) if kind == "a" for head in lexicon.synset(kind, offset).narrower}
    near = direct | {("a", other) for head in heads for other in lexicon.opposites("a", head)}
    return direct, near | {(kind, other) for kind, offset in near for other in lexicon.synset(kind, offset).narrower}


def _negates(plain: str, other: str) -> bool:
    if len(plain) >= _LEAST_STEM and other.endswith(plain) and other.removesuffix(plain) in _PREFIXES:
        return True
    if other.endswith("less") and plain.endswith("ful"):
        return plain.removesuffix("ful") == other.removesuffix("less")
    return any(
        plain.startswith(left) and len(stem := plain.removeprefix(left)) >= _LEAST_STEM and other == right + stem
        for left, right in _OPPOSED_AFFIXES
    )


@functools.lru_cache(1 << 16)
def are_opposed(first: str, second: str) -> bool:
    """For two lower-case words in any form, whatever their word class."""
    orders = ((first, second), (second, first))
    for one, other in orders:
        if _opposed(one)[0] & _senses(other) or any(
            left & _names(one) and right & _names(other) for left, right in _SIDES
        ):
            return True
    if _senses(first) & _senses(second):  # synonyms, such as "flammable" and "inflammable"
        return False
    return any(_negates(one, other) or _opposed(one)[1] & _senses(other) for one, other in orders)
