"""Which WordNet senses and words are never offered. Only the lexicon's build process imports this."""

import re
from typing import Any

from textattack_re.core.files import package_folder

_USAGES = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01"}
_GLOSS = re.compile(
    r"\b(offensive|derogatory|disparaging|vulgar|obscene|pejorative|insulting) (term|name|slang|word|expression)"
    r"|\((offensive|vulgar|derogatory|ethnic slur)|ethnic slur|have sexual intercourse|slang for sexual"
)
# Slurs and obscenities that neither the word list nor WordNet's labels mark.
_MORE = (
    "eff bonk hump negress negroid mulatto quadroon octoroon blackamoor coloured colored gypsy gipsy gyp jew jewess "
    "squaw half-breed halfbreed half-caste midget cripple spastic mongol mongolism mongoloid retardation hottentot "
    "kaffir kafir sodomite sodomize sodomise harlot strumpet trollop slattern faggoting fagot pickaninny piccaninny"
)
_STEM = re.compile(
    r"fuck|shit(?!ta)|cunt|nigg(?!l)|whore|^slut|bitch|prickteas|cocksuck|fornicat|^ball-b(?:uster|reaker)"
)
# Everyday words that the list, which was made for chat rooms, also holds.
_HARMLESS = (
    "kill god pot weed organ oral fat stroke strip thrust slave slope screw hemp opium vodka virgin womb urine rum "
    "murder erect facial sniper shrimp"
)


def is_offensive_sense(synset: Any) -> bool:
    return any(usage.name() in _USAGES for usage in synset.usage_domains()) or bool(_GLOSS.search(synset.definition()))


def listed_words() -> set[str]:
    listed = (package_folder("better_profanity") / "profanity_wordlist.txt").read_text(encoding="utf-8")
    return {*map(str.strip, listed.lower().splitlines()), *_MORE.split()} - set(_HARMLESS.split())


def has_offensive_stem(word: str) -> bool:
    return bool(_STEM.search(word))
