"""Scores for all labels, from the alternatives that a server lists for each token of one reply."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from textattack_re.victims.replies import LabelMatcher, squash

Token = tuple[str, Mapping[str, float]]  # the one that was chosen, and the log-probabilities in its place


def label_scores(label: str, tokens: Sequence[Token], matcher: LabelMatcher) -> np.ndarray:
    """Follows the tokens that spell `label`. An alternative's probability goes to the labels that it would lead to.

    What the server does not list is shared among the other labels. The label that the reply names stays on top.
    """
    own, scores = matcher.labels.index(label), np.zeros(len(matcher.labels))
    spellings = list(map(squash, matcher.labels))
    mentions = [each for each in matcher.mentions("".join(token for token, _ in tokens)) if each.label == label]
    starts_with_it = bool(tokens) and own in _labels_after("", squash(tokens[0][0]), spellings)
    position, spelled, reached, unlisted = 0, "", 1.0, 0.0
    for chosen, alternatives in tokens if mentions or starts_with_it else ():
        position += len(chosen)
        if mentions and position <= mentions[0].start:
            continue
        unlisted += reached * max(0, 1 - sum(map(math.exp, alternatives.values())))
        for other, logprob in alternatives.items():
            if other != chosen and (led_to := _labels_after(spelled, squash(other), spellings)):
                scores[led_to] += reached * math.exp(logprob) / len(led_to)
        is_past = spelled == spellings[own]  # the token after the label tells it from a longer one
        reached *= math.exp(alternatives[chosen])
        spelled += squash(chosen)
        if is_past or not any(other.startswith(spelled) and other != spelled for other in spellings):
            break
    scores[np.arange(len(scores)) != own] += unlisted / (len(scores) - 1)
    scores[own] += reached
    scores[own] = max(scores[own], 1.001 * np.delete(scores, own).max(), 1e-300)
    return scores / scores.sum()


def _labels_after(spelled: str, more: str, spellings: Sequence[str]) -> list[int]:
    if not more:  # punctuation, or the end
        return [number for number, spelling in enumerate(spellings) if spelled and spelling == spelled]
    return [number for number, spelling in enumerate(spellings) if spelling.startswith(spelled + more)]
