"""Other names of the same type and role, to see whether a model has only memorised names."""

from textattack_re.core.recipe import Recipe, register_recipe
from textattack_re.edits.names import EntityNames


@register_recipe("re-entity-swap")
def entity_swap() -> Recipe:
    """swaps the entities for other names from your data"""
    return Recipe(EntityNames(), "fast")
