"""Other names of the same type and role, to see whether a model has only memorised names."""

from textattack_re.core.recipe import Recipe, register_recipe


@register_recipe("re-entity-swap")
def entity_swap() -> Recipe:
    """swaps the entities for other names from your data"""
    from textattack_re.edits.names import EntityNames

    return Recipe(EntityNames(), "fast")
