"""Searches over a set of edits, by name."""

from textattack_re.search.ensembles import certificate, cluster_aware, worst_case
from textattack_re.search.fast import fast
from textattack_re.search.gradient import gradient
from textattack_re.search.greedy import greedy
from textattack_re.search.hard_label import hard_label
from textattack_re.search.problem import Search

SEARCHES: dict[str, Search] = {
    "greedy": greedy,
    "fast": fast,
    "gradient": gradient,
    "hard-label": hard_label,
    "exhaustive": certificate,
    "worst-case": worst_case,
    "cluster-aware": cluster_aware,
}
