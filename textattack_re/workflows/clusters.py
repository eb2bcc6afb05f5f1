"""Builds the clusters that defend a model."""

from collections.abc import Sequence
from typing import Any

from textattack_re.core.checked import Count, Natural, PositiveShare, Share, checked
from textattack_re.core.edits import Links
from textattack_re.core.errors import InputError, reject_unused, unknown
from textattack_re.core.settings import Settings
from textattack_re.defense.build import Options, build
from textattack_re.defense.clusters import Clusters
from textattack_re.engine.plan import Plan, make_plan
from textattack_re.formats.dataset import as_dataset
from textattack_re.language.lexicon import plain_synonyms

METHODS = ("agglomerative", "components")
LINKS = ("synonyms", "typos", "both")
_DEFAULT_AGAINST = ("re-strict", "re-typo")


@checked
def build_clusters(
    data: Any,
    *,
    method: str = "agglomerative",
    against: str | Sequence[str] = (),
    links: str | None = None,
    gamma: Share | None = None,
    max_cluster_share: PositiveShare | None = None,
    synonyms_per_sense: Count | None = None,
    exclude_stop_words: bool = False,
    min_similarity: Share | None = None,
    vocabulary_size: Natural = 100_000,
) -> Clusters:
    """Cluster the words of `data` and the commonest English words.

    Words are linked by the edits of the recipes in `against`, or by `links`: WordNet's uninflected synonyms, RobEn's
    typos, or both. With neither, agglomerative clusters are against re-strict and re-typo, and components use synonyms.
    """
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if links is not None and links not in LINKS:
        raise unknown("kind of links", links, LINKS)
    against = [against] if isinstance(against, str) else list(against)
    if against:
        reject_unused("with --against", links=links, synonyms_per_sense=synonyms_per_sense)
    elif links is None and method == "agglomerative" and synonyms_per_sense is None:
        against = list(_DEFAULT_AGAINST)
    else:
        links = links or "synonyms"
    if against:
        sources = [source for name in against for source in _links_of(name)]
    else:
        synonyms = None if links == "typos" else lambda word, _: plain_synonyms(word, synonyms_per_sense)
        sources = [Links(synonyms, typos=links != "synonyms")]
    if not any(source.replacements for source in sources):
        reject_unused(
            "with typos alone",
            synonyms_per_sense=synonyms_per_sense,
            min_similarity=min_similarity,
            exclude_stop_words=exclude_stop_words,
        )
    if method == "components":
        reject_unused("with --method components", gamma=gamma, max_cluster_share=max_cluster_share)
    options = Options(
        method=method,
        against=against,
        links=links,
        gamma=gamma,
        max_cluster_share=max_cluster_share,
        synonyms_per_sense=synonyms_per_sense,
        exclude_stop_words=exclude_stop_words,
        min_similarity=min_similarity,
    )
    return build(as_dataset(data), sources, options, vocabulary_size)


def _links_of(recipe: str) -> list[Links]:
    plan = make_plan(recipe, Settings())
    if isinstance(plan, Plan) and plan.edits_entities:
        raise InputError(f"clusters leave the entities alone, so they cannot defend against {recipe}")
    found = [part.edits.links() for part in plan.parts] if isinstance(plan, Plan) else [plan.recipe.links]
    if None in found:
        raise InputError(
            f"{recipe} does not list its edits in advance, word by word, so clusters cannot be built on it"
        )
    return [links for links in found if links]
