"""Closed lists of words, and letter case."""

import functools
import re
from pathlib import Path

# The linking and auxiliary verbs that Jiang et al. leave alone, matched by lemma.
FORBIDDEN = tuple(
    """
    be have will feel look smell sound taste seem appear get become turn grow make come go fall run remain keep stay
    continue stand rest lie hold more most
    """.split()
)
NEGATIONS = frozenset(
    """
    barely cannot hardly n't neither never no nobody non none nor not nothing nowhere nt n’t scarcely without
    """.split()
)
NUMBERS = frozenset(
    """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
    trillion dozen half once twice thrice first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth
    fiftieth sixtieth seventieth eightieth ninetieth hundredth thousandth millionth tens hundreds thousands millions
    billions dozens twenties thirties forties fifties sixties seventies eighties nineties
    """.split()
)
STOP_WORDS = frozenset(Path(__file__).with_name("stopwords.txt").read_text().split())

_FIXED = NEGATIONS | NUMBERS
_PLAIN = re.compile(r"[a-z]+(?:-[a-z]+)*")


@functools.lru_cache(1 << 16)
def is_plain(lower: str) -> bool:
    """Whether a lower-case word may be edited, offered or encoded: English letters only, and no number or negation."""
    return bool(_PLAIN.fullmatch(lower)) and _FIXED.isdisjoint(lower.split("-"))


def match_case(word: str, model: str) -> str:
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
