"""Builds clusters from the user's data, and describes them."""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from textattack_re.core.edits import Links
from textattack_re.core.errors import log
from textattack_re.core.example import Example
from textattack_re.defense.agglomerative import agglomerate
from textattack_re.defense.clusters import Clusters
from textattack_re.defense.components import components, textfooler_stop_words
from textattack_re.defense.graph import Graph, Replacements, build_graph, count_uses
from textattack_re.formats.dataset import Dataset, census
from textattack_re.formats.markers import mark
from textattack_re.language.vectors import encoder_vectors
from textattack_re.language.words import STOP_WORDS

_TYPO_GAMMA = 0.3  # RobEn's
_STRICT_GAMMA, _STRICT_MAX_SHARE = 0.8, 0.02
_WIDE_GAMMA = 0.1  # against all synonyms and hyponyms, only hiding most words gives a certificate
_COLLAPSE_SHARE = 0.5


@dataclass(frozen=True)
class Options:
    """The arguments of `build_clusters`, which the clusters' file records."""

    method: str
    against: list[str]
    links: str | None
    gamma: float | None
    max_cluster_share: float | None
    synonyms_per_sense: int | None
    exclude_stop_words: bool
    min_similarity: float | None


def build(data: Dataset, sources: Sequence[Links], options: Options, vocabulary_size: int) -> Clusters:
    has_typos, is_wide = any(source.typos for source in sources), any(source.is_wide for source in sources)
    replacements = _all_replacements(sources, options.min_similarity)
    max_share = options.max_cluster_share or (1.0 if is_wide or replacements is None else _STRICT_MAX_SHARE)
    gamma, link_weight = options.gamma, 1.0
    if options.method == "agglomerative" and gamma is None:
        gamma = _WIDE_GAMMA if is_wide else _STRICT_GAMMA
        if has_typos:  # one objective, in which each kind of link counts as at its own γ
            gamma, link_weight = _TYPO_GAMMA, (1 / gamma - 1) / (1 / _TYPO_GAMMA - 1)

    found = census(data, labelled=False)
    leave_out = textfooler_stop_words() if options.exclude_stop_words else ()
    graph = build_graph(count_uses(data), vocabulary_size, replacements, has_typos, leave_out, link_weight)
    log.info("clustering %s words", f"{len(graph.words):,}")
    representatives = components(graph) if gamma is None else agglomerate(graph, gamma, max_share)
    if options.against and replacements:
        representatives = _join_articles(graph, representatives)
    settings = {
        "method": options.method,
        "against": options.against,
        "links": options.links,
        "gamma": gamma,
        "link_weight": link_weight,
        "max_cluster_share": None if gamma is None else max_share,
        "synonyms_per_sense": options.synonyms_per_sense,
        "exclude_stop_words": options.exclude_stop_words,
        "min_similarity": options.min_similarity,
        "data_hash": found.hash,
    }
    return Clusters(graph.words, representatives, has_typos, settings)


def _all_replacements(sources: Sequence[Links], min_similarity: float | None) -> Replacements | None:
    functions = [source.replacements for source in sources if source.replacements]
    if not functions:
        return None

    def replacements(word: str, tag: str) -> list[str]:
        return [other for function in functions for other in function(word, tag)]

    return replacements if min_similarity is None else functools.partial(_similar_only, replacements, min_similarity)


def _similar_only(links: Replacements, threshold: float, word: str, tag: str) -> list[str]:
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
