"""Jiang et al., "Misleading Relation Classifiers by Substituting Words in Texts".

Unlike their program, it changes a preceding article to fit, and never keeps a substitution that helps the model.
"""

from textattack_re.core.recipe import Recipe, register_recipe
from textattack_re.edits.synonyms import Synonyms


@register_recipe("jiang-nv")
def nouns_and_verbs() -> Recipe:
    """Jiang et al.: nouns and verbs"""
    return Recipe(Synonyms("NV"), "greedy")


@register_recipe("jiang-nvr")
def with_adverbs() -> Recipe:
    """Jiang et al.: nouns, verbs and adverbs"""
    return Recipe(Synonyms("NVR"), "greedy")


@register_recipe("jiang-nvj")
def with_adjectives() -> Recipe:
    """Jiang et al.: nouns, verbs and adjectives"""
    return Recipe(Synonyms("NVJ"), "greedy")


@register_recipe("jiang-nvjr")
def all_word_classes() -> Recipe:
    """Jiang et al.: all four word classes"""
    return Recipe(Synonyms("NVJR"), "greedy")
