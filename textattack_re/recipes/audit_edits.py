"""The edits of those checks of the audit under which a model must keep its answer, as attacks."""

from textattack_re.core.recipe import Recipe, register_recipe


@register_recipe("re-aside")
def aside() -> Recipe:
    """adds irrelevant remarks before, between and after the entities"""
    from textattack_re.edits.asides import Asides
    from textattack_re.measures.wordings import ASIDES

    return Recipe(Asides(ASIDES))


@register_recipe("re-names")
def names() -> Recipe:
    """gives the entities other names of the same kind"""
    from textattack_re.edits.fitting_names import FittingNames

    return Recipe(FittingNames())


@register_recipe("re-slip")
def slip() -> Recipe:
    """the typos that people make, outside the entities"""
    from textattack_re.edits.slips import Slips

    return Recipe(Slips(), "fast")
