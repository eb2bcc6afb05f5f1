"""WordNet's neighbours that a reader is expected to accept, in sentences that stay close to the original."""

from textattack_re.core.recipe import Recipe, register_recipe


@register_recipe("re-strict")
def strict() -> Recipe:
    """only substitutions that a reader would accept"""
    from textattack_re.edits.similarity import Similarity
    from textattack_re.edits.strict import Strict

    return Recipe(Strict(), "fast", [Similarity()])
