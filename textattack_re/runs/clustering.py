"""Builds clusters from the user's data, and describes them."""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from textattack_re.data.dataset import as_dataset, census
from textattack_re.data.example import Example
from textattack_re.data.markers import mark
from textattack_re.defense.agglomerative import agglomerate
from textattack_re.defense.clusters import Clusters
from textattack_re.defense.components import components, plain_synonyms, textfooler_stop_words
from textattack_re.defense.graph import Graph, Links, build_graph, count_uses
from textattack_re.errors import InputError, log, reject_unused, require_at_least, require_share, unknown
from textattack_re.language.synonyms import Synonyms
from textattack_re.language.vectors import encoder_vectors
from textattack_re.language.words import STOP_WORDS
from textattack_re.runs.catalogue import RECIPES
from textattack_re.runs.recipes import edit_source
from textattack_re.runs.settings import Settings

METHODS = ("agglomerative", "components")
LINKS = ("synonyms", "typos", "both")
_DEFAULT_AGAINST = ("re-strict", "re-typo")
_TYPO_GAMMA = 0.3  # RobEn's
_STRICT_GAMMA, _STRICT_MAX_SHARE = 0.8, 0.02
_WIDE_GAMMA = 0.1  # against all synonyms and hyponyms, only hiding most words gives a certificate
# The recipes of TextAttack whose edits can be listed in advance.
_BUILT_IN_EDITS = {"pwws": "wordnet", "leap": "wordnet", "pruthi": "typos"}
_COLLAPSE_SHARE = 0.5


def build_clusters(
    data: Any,
    *,
    method: str = "agglomerative",
    against: Sequence[str] | str = (),
    links: str | None = None,
    gamma: float | None = None,
    max_cluster_share: float | None = None,
    synonyms_per_sense: int | None = None,
    exclude_stop_words: bool = False,
    min_similarity: float | None = None,
    vocabulary_size: int = 100_000,
) -> Clusters:
    """Cluster the words of `data` and the commonest English words.

    Words are linked by the edits of the recipes in `against`, or by `links`: WordNet's uninflected synonyms, RobEn's
    typos, or both. With neither, agglomerative clusters are against re-strict and re-typo, and components use synonyms.
    """
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if links is not None and links not in LINKS:
        raise unknown("kind of links", links, LINKS)
    require_share(gamma=gamma, min_similarity=min_similarity, max_cluster_share=max_cluster_share)
    require_at_least(1e-9, max_cluster_share=max_cluster_share)
    require_at_least(1, synonyms_per_sense=synonyms_per_sense)
    require_at_least(0, vocabulary_size=vocabulary_size)
    against = [against] if isinstance(against, str) else list(against)
    if against:
        reject_unused("with --against", links=links, synonyms_per_sense=synonyms_per_sense)
    elif links is None and method == "agglomerative" and synonyms_per_sense is None:
        against = list(_DEFAULT_AGAINST)
    else:
        links = links or "synonyms"
    word_links, kinds = _links(against, links, synonyms_per_sense)
    if word_links is None:
        reject_unused(
            "with typos alone",
            synonyms_per_sense=synonyms_per_sense,
            min_similarity=min_similarity,
            exclude_stop_words=exclude_stop_words,
        )
    elif min_similarity is not None:
        word_links = functools.partial(_similar_only, word_links, min_similarity)
    if method == "components":
        reject_unused("with --method components", gamma=gamma, max_cluster_share=max_cluster_share)
    is_wide = bool(against) and not kinds <= {"strict", "typos"}
    max_share = max_cluster_share or (1.0 if is_wide or word_links is None else _STRICT_MAX_SHARE)
    link_weight = 1.0
    if method == "agglomerative" and gamma is None:
        gamma = _WIDE_GAMMA if is_wide else _STRICT_GAMMA
        if "typos" in kinds:  # one objective, in which each kind of link counts as at its own γ
            gamma, link_weight = _TYPO_GAMMA, (1 / gamma - 1) / (1 / _TYPO_GAMMA - 1)

    dataset = as_dataset(data)
    found = census(dataset, labelled=False)
    log.info("linking words")
    leave_out = textfooler_stop_words() if exclude_stop_words else ()
    graph = build_graph(count_uses(dataset), vocabulary_size, word_links, "typos" in kinds, leave_out, link_weight)
    log.info("clustering %s words", f"{len(graph.words):,}")
    settings = {
        "method": method,
        "against": against,
        "links": links,
        "gamma": gamma,
        "link_weight": link_weight,
        "max_cluster_share": None if gamma is None else max_share,
        "synonyms_per_sense": synonyms_per_sense,
        "exclude_stop_words": exclude_stop_words,
        "min_similarity": min_similarity,
        "data_hash": found.hash,
    }
    representatives = components(graph) if gamma is None else agglomerate(graph, gamma, max_share)
    if against and word_links:
        representatives = _join_articles(graph, representatives)
    return Clusters(graph.words, representatives, "typos" in kinds, settings)


def _links(against: Sequence[str], links: str | None, per_sense: int | None) -> tuple[Links | None, set[str]]:
    if not against:
        kinds = {"synonyms", "typos"} if links == "both" else {str(links)}
        return (lambda word, _: plain_synonyms(word, per_sense)) if "synonyms" in kinds else None, kinds
    if "re-entity-swap" in against:
        raise InputError("clusters leave the entities alone, so they cannot defend against re-entity-swap")
    ours = [name for name in against if name not in _BUILT_IN_EDITS]
    sources = [source for name in ours if isinstance(source := edit_source(Settings(name)), Synonyms)]
    kinds = {_BUILT_IN_EDITS.get(name) or RECIPES[name].edits for name in against}

    def replacements(word: str, tag: str) -> Iterator[str]:
        for source in (source for source in sources if source.allows(word, tag)):
            yield from (option.form for option in source.possible(word, tag))
        if "wordnet" in kinds:
            yield from plain_synonyms(word, None)

    return replacements if kinds != {"typos"} else None, kinds


def _similar_only(links: Links, threshold: float, word: str, tag: str) -> list[str]:
    vectors = encoder_vectors().unit([word, *(others := list(links(word, tag)))])
    return [
        other for other, similarity in zip(others, vectors[1:] @ vectors[0], strict=True) if similarity >= threshold
    ]


def _join_articles(graph: Graph, representatives: list[int]) -> list[int]:
    """An edit can turn "a" into "an", and the two mean the same."""
    joined = {representatives[graph.words.index(word)] for word in ("a", "an") if word in graph.words}
    return [min(joined) if number in joined else number for number in representatives]


def describe(clusters: Clusters, examples: Iterable[Example]) -> dict[str, Any]:
    """Cluster sizes, and how much of the examples' content words, outside the entities, the largest cluster holds."""
    examples = iter(examples)
    first = next(examples)
    tokens = Counter[str]()
    for uses in (count_uses([first]), count_uses(examples)):
        for (word, _), count in uses.items():
            tokens[clusters.encode_word(word)] += count * (word not in STOP_WORDS)
    sizes = clusters.sizes()
    largest, count = max(tokens.items(), key=lambda item: item[1], default=("", 0))
    share = count / max(tokens.total(), 1)
    collapse = f"the clusters have collapsed: {share:.0%} of the content words become {largest!r}"
    return {
        "words": sizes.total(),
        "clusters": len(sizes),
        "single_words": sum(size == 1 for size in sizes.values()),
        "largest_clusters": sizes.most_common(5),
        "largest_token_share": share,
        "sample": [mark(first), mark(clusters.encode(first))],
        "warnings": [collapse] if share > _COLLAPSE_SHARE else [],
    }
