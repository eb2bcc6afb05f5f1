"""The edits of jiang-nvjr and a further level of hyponyms, under searches that need far fewer queries.

The further level makes up for the proper nouns and auxiliaries that PWWS edits and these do not.
"""

from textattack_re.core.recipe import Recipe, register_recipe
from textattack_re.edits.synonyms import Synonyms


@register_recipe("re-fast")
def fast() -> Recipe:
    """the default: few queries and few edits, from scores alone"""
    return Recipe(Synonyms(deep=True), "fast")


@register_recipe("re-gradient")
def gradient() -> Recipe:
    """ranks candidates by the model's gradient"""
    return Recipe(Synonyms(deep=True), "gradient")


@register_recipe("re-hard-label")
def hard_label() -> Recipe:
    """sees only the predicted label"""
    return Recipe(Synonyms(deep=True), "hard-label")


@register_recipe("re-worst-case")
def worst_case() -> Recipe:
    """several searches in turn; exhaustive where it can be"""
    return Recipe(Synonyms(deep=True), "worst-case")
