"""The edits of jiang-nv, by an attacker who knows the defence."""

from textattack_re.core.recipe import Recipe, register_recipe
from textattack_re.edits.synonyms import Synonyms


@register_recipe("re-cluster-aware")
def cluster_aware() -> Recipe:
    """knows the clusters of a defended model"""
    return Recipe(Synonyms("NV"), "cluster-aware")
