"""An augmenter for little data. A model learns that the words which link two entities decide, and the rest does not."""

from textattack_re.core.recipe import Recipe, register_recipe


@register_recipe("re-recombine")
def recombine() -> Recipe:
    """for augmenting little data: names and clauses from your other sentences"""
    from textattack_re.edits.recombine import Recombination

    return Recipe(Recombination(), "fast")
