"""Looks for the most natural sentence that fools the model."""

from textattack_re.core.recipe import Recipe, register_recipe


@register_recipe("re-natural")
def natural() -> Recipe:
    """examples that read as English and keep their meaning"""
    from textattack_re.edits.natural import NaturalWords
    from textattack_re.edits.naturalness import Natural

    return Recipe(NaturalWords(), "natural", [Natural()])
