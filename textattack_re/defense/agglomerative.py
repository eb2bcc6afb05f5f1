"""RobEn's agglomerative clusters: merge linked clusters while γ·fidelity loss + (1−γ)·instability falls."""

import heapq
import math
from collections.abc import Iterable

import numpy as np

from textattack_re.core.progress import track
from textattack_re.defense.graph import Graph
from textattack_re.language.words import STOP_WORDS

_VECTORISE_FROM = 24  # words; below that, numpy's overhead is the larger cost


class _Cluster:
    __slots__ = ("content", "loss", "mass", "members", "neighbours", "reached_by", "squares", "version", "weights")

    def __init__(self, word: int, frequency: float, content: float) -> None:
        self.members = [word]
        self.weights = np.array([frequency])
        self.content = content  # its share of all content-word tokens
        self.mass, self.squares, self.loss = frequency, frequency**2, 0.0
        self.reached_by: set[int] = set()  # positions in `Graph.reach`
        self.neighbours: set[int] = set()
        self.version = 0


def _joint_loss(first: _Cluster, second: _Cluster) -> float:
    """Σ f·sqrt(1 − 2p + Σp²): the weighted distance from each word's one-hot vector to the centroid."""
    mass = first.mass + second.mass
    constant, slope = 1 + (first.squares + second.squares) / mass**2, 2 / mass
    loss = 0.0
    for weights in (first.weights, second.weights):
        if len(weights) < _VECTORISE_FROM:
            loss += sum([f * math.sqrt(max(constant - slope * f, 0)) for f in weights.tolist()])
        else:
            loss += float(weights @ np.sqrt(np.maximum(constant - slope * weights, 0)))
    return loss


class _Merger:
    def __init__(self, graph: Graph, gamma: float, max_share: float) -> None:
        self.gamma, self.max_share = gamma, max_share
        content = graph.frequency * [word not in STOP_WORDS for word in graph.words]
        shares = zip(graph.frequency.tolist(), (content / (content.sum() or 1)).tolist(), strict=True)
        self.use_weight = [weight for weight, _ in graph.reach]
        self.clusters = {word: _Cluster(word, *share) for word, share in enumerate(shares)}
        for use, (_, words) in enumerate(graph.reach):
            self.clusters[words[0]].neighbours.update(words[1:])
            for word in words:
                self.clusters[word].reached_by.add(use)
            for word in words[1:]:
                self.clusters[word].neighbours.add(words[0])
        self.heap: list[tuple[float, int, int, int]] = []

    def offer(self, key: int, others: Iterable[int]) -> None:
        """Queue the merges that would lower the objective."""
        first = self.clusters[key]
        for other in others:
            second = self.clusters[other]
            if first.content + second.content > self.max_share + 1e-9:
                continue
            steadier = math.fsum(map(self.use_weight.__getitem__, first.reached_by & second.reached_by))
            change = self.gamma * (_joint_loss(first, second) - first.loss - second.loss) - (1 - self.gamma) * steadier
            if change < 0:
                heapq.heappush(self.heap, (change, key, other, first.version + second.version))

    def merge(self, key: int, other: int) -> None:
        if len(self.clusters[key].members) < len(self.clusters[other].members):
            key, other = other, key
        kept, gone = self.clusters[key], self.clusters.pop(other)
        kept.loss = _joint_loss(kept, gone)
        kept.members += gone.members
        kept.weights = np.concatenate([kept.weights, gone.weights])
        kept.content += gone.content
        kept.mass += gone.mass
        kept.squares += gone.squares
        kept.reached_by |= gone.reached_by
        kept.version += 1
        gone.neighbours.discard(key)
        kept.neighbours.discard(other)
        for neighbour in gone.neighbours:
            self.clusters[neighbour].neighbours.discard(other)
            self.clusters[neighbour].neighbours.add(key)
        # Merges already queued with `kept` are valued again when their turn comes.
        self.offer(key, gone.neighbours - kept.neighbours)
        kept.neighbours |= gone.neighbours

    def sweep(self) -> bool:
        """Merge until the queue is empty. A merge can make another worthwhile unseen, so sweeps repeat."""
        for key, cluster in track(self.clusters.items(), "valuing merges"):
            self.offer(key, (other for other in cluster.neighbours if other > key))
        any_merge = bool(self.heap)
        while self.heap:
            _, key, other, version = heapq.heappop(self.heap)
            if key in self.clusters and other in self.clusters:
                if version == self.clusters[key].version + self.clusters[other].version:
                    self.merge(key, other)
                else:
                    self.offer(key, [other])
        return any_merge


def agglomerate(graph: Graph, gamma: float, max_share: float = 1.0) -> list[int]:
    """For each word, the commonest word of its cluster. No merge of two linked clusters would improve the result.

    A word in a large cluster has lost all its fidelity, so large clusters merge almost free of cost and the objective
    alone ends in one. `max_share` stops that: no merge may gather more than that share of the content-word tokens.
    """
    merger = _Merger(graph, gamma, max_share)
    while merger.sweep():
        pass
    representatives = np.zeros(len(graph.words), int)
    for cluster in merger.clusters.values():
        representatives[cluster.members] = min(cluster.members)
    return representatives.tolist()
