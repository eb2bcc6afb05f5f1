"""Tells the words that belong to a fixed expression."""

from textattack_re.language import lexicon

_PARTICLES = frozenset(["up", "down", "out", "off", "away", "back", "apart", "aside", "forth"])


def is_fixed(tokens: tuple[str, ...], position: int, word_tag: str) -> bool:
    """Whether the word is part of a phrasal verb or of an expression that WordNet lists."""
    lower = [token.lower() for token in tokens[max(0, position - 2) : position + 3]]
    here, is_verb = min(position, 2), word_tag.startswith("V")
    before, after = lower[:here], lower[here + 1 :]
    if is_verb and after[:1] and after[0] in _PARTICLES:
        return True
    for name in dict.fromkeys([lower[here], *lexicon.lemmas_of(lower[here], word_tag)]):
        if is_verb and after[1:] and after[1] in _PARTICLES and lexicon.is_phrase(name, after[1]):  # "set it up"
            return True
        for left, right in ((1, 0), (0, 1), (1, 1), (2, 0), (0, 2)):
            if (
                left <= len(before)
                and right <= len(after)
                and lexicon.is_phrase(*before[len(before) - left :], name, *after[:right])
            ):
                return True
    verbs = lexicon.lemmas_of(before[-1], "VBD") if before else []
    return any(lexicon.is_phrase(verb, lower[here]) for verb in verbs)  # "took place"
