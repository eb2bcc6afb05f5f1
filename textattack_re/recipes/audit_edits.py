"""The edits of those checks of the audit under which a model must keep its answer, as attacks."""

from textattack_re.core.recipe import Recipe, register_recipe
from textattack_re.edits.asides import Asides
from textattack_re.edits.fitting_names import FittingNames
from textattack_re.edits.slips import Slips
from textattack_re.measures.wordings import ASIDES


@register_recipe("re-aside")
def aside() -> Recipe:
    """adds irrelevant remarks before, between and after the entities"""
    return Recipe(Asides(ASIDES))


@register_recipe("re-names")
def names() -> Recipe:
    """gives the entities other names of the same kind"""
    return Recipe(FittingNames())


@register_recipe("re-slip")
def slip() -> Recipe:
    """the typos that people make, outside the entities"""
    return Recipe(Slips(), "fast")
