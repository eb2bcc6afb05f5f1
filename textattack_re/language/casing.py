"""Tells text in capitals or in Headline Case, where a capital letter does not mark a name."""

from collections.abc import Sequence

_SMALL = frozenset(
    "a an the and but or nor for so yet as at by in of on to up via per vs from with into onto over than".split()
)
_LEAST_WORDS = 3
_SHARE_IN_CAPITALS = 0.6  # names may keep their own case


def hides_names(tokens: Sequence[str]) -> bool:
    words = [token for token in tokens if len(token) > 1 and token.isalpha()]
    if any(word.islower() and word not in _SMALL for word in words):
        return False
    if sum(map(str.isupper, words)) >= max(_LEAST_WORDS - 1, _SHARE_IN_CAPITALS * len(words)):
        return True
    return sum(word[0].isupper() for word in words) >= _LEAST_WORDS


def is_capitalised_inside(tokens: Sequence[str], position: int) -> bool:
    """Whether a capital marks the word as a name or part of one, as in "a French composer"."""
    is_first = not position or tokens[position - 1][-1:] in '.!?:"“`('
    return tokens[position][:1].isupper() and not is_first and not hides_names(tokens)
