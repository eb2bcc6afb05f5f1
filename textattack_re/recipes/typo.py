"""The typos of RobEn (Jones et al. 2020). Unlike there, entities, numbers and negation stay."""

from textattack_re.core.recipe import Recipe, register_recipe
from textattack_re.edits.typos import Typos


@register_recipe("re-typo")
def typo() -> Recipe:
    """RobEn's typos, outside the entities"""
    return Recipe(Typos(), "fast")
