"""Other ways to write the same words. Each function gives None where it has nothing to change."""

from dataclasses import replace

from textattack_re.core.example import Edit, Example
from textattack_re.edits.protection import entity_positions
from textattack_re.language.words import match_case

_BEFORE_NOT = frozenset("is are was were has have had do does did could would should".split())
_PRONOUNS = frozenset("i you he she it we they".split())
_SHORT = {"am": "'m", "are": "'re", "will": "'ll", "is": "'s"}
_LONG = {"'m": "am", "'re": "are", "'ll": "will", "'ve": "have"}
_STRAIGHT = {"“": '"', "”": '"', "``": '"', "''": '"', "’s": "'s", "n’t": "n't"}
_CURLY = {"'s": "’s", "n't": "n’t"}
_CLOSE_SET = frozenset([*",.;:!?)%", "'s", "n't"])


def final_stop(example: Example) -> Example | None:
    """Without its full stop, or with one if it had none."""
    count, last = len(example.tokens), example.tokens[-1]
    if last[-1:].isalnum():
        return example.apply([Edit(count, count, (".",))])
    if last != "." or count < 2 or count - 1 in entity_positions(example):
        return None
    return example.apply([Edit(count - 1, count, ())])


def quotes(example: Example) -> Example | None:
    """Curly quotes and apostrophes for straight ones, or the reverse."""
    locked, edits, is_open = entity_positions(example), [], False
    free = [(i, token) for i, token in enumerate(example.tokens) if i not in locked]
    are_paired = example.tokens.count('"') % 2 == 0 and all(example.tokens[i] != '"' for i in locked)
    for position, token in free:
        new = _STRAIGHT.get(token) or _CURLY.get(token)
        if token == '"' and are_paired:
            new, is_open = "”" if is_open else "“", not is_open
        if new:
            edits.append(Edit(position, position + 1, (new,)))
    return example.apply(edits) if edits else None


def contractions(example: Example) -> Example | None:
    """The first "is not" as "isn't", "they're" as "they are", and so on."""
    locked, words = entity_positions(example), [token.lower().replace("’", "'") for token in example.tokens]
    for position in range(1, len(words) - 1):
        before, word = words[position - 1 : position + 1]
        if position in locked or position - 1 in locked or not words[position + 1].isalpha():
            continue
        if before in _BEFORE_NOT and word in ("not", "n't") and words[position + 1] not in _PRONOUNS | {"only"}:
            new = "n't" if word == "not" else "not"
        elif before in _PRONOUNS and (word in _SHORT or word in _LONG):
            new = _SHORT.get(word) or _LONG[word]
        else:
            continue
        pair = (example.tokens[position - 1], match_case(new, example.tokens[position]))
        gaps = ("" if "'" in new else " ",) if example.gaps else None
        return example.apply([Edit(position - 1, position + 1, pair, gaps)])
    return None


def punctuation_spacing(example: Example) -> Example | None:
    """Punctuation set apart, as tokenised corpora have it, or set close if it was apart."""
    tokens, gaps = example.tokens, list(example.spacing)
    places = [i for i in _free_gaps(example) if tokens[i] in _CLOSE_SET or tokens[i - 1] == "("]
    # Not inside "3.5" or "1,000", where a tokeniser has split them.
    places = [i for i in places if not (tokens[i - 1][-1:].isdigit() and "".join(tokens[i + 1 : i + 2])[:1].isdigit())]
    new = "" if all(gaps[place] for place in places) else " "
    for place in places:
        gaps[place] = new
    return replace(example, gaps=tuple(gaps)) if places else None


def white_space(example: Example) -> Example | None:
    """A double space between the entities, and a line break at the end."""
    gaps = list(example.spacing)
    start = min((entity.end for entity in example.entities), default=0)
    place = next((i for i in _free_gaps(example) if i >= start and gaps[i] == " "), None)
    if place is None:
        return None
    gaps[place], gaps[-1] = "  ", gaps[-1] + "\n"
    return replace(example, gaps=tuple(gaps))


def _free_gaps(example: Example) -> list[int]:
    inside = {i for span in (*example.entities, *example.mentions) for i in range(span.start + 1, span.end)}
    return [i for i in range(1, len(example.tokens)) if i not in inside and i != example.pair_start]
