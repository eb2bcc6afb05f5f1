"""Connected components, as in RobEn and in Farishta's extension to synonyms."""

import ast

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from textattack_re.core.files import package_folder
from textattack_re.defense.graph import Graph


def components(graph: Graph) -> list[int]:
    """For each word, the commonest word of its component."""
    edges = np.array([(words[0], other) for _, words in graph.reach for other in words[1:]], int).reshape(-1, 2)
    size = len(graph.words)
    _, labels = connected_components(
        coo_array((np.ones(len(edges), bool), tuple(edges.T)), (size, size)), directed=False
    )
    return np.unique(labels, return_index=True)[1][labels].tolist()


def textfooler_stop_words() -> frozenset[str]:
    """The list lives inside a function of TextAttack's recipe, so it is read from the source."""
    source = (package_folder("textattack") / "attack_recipes" / "textfooler_jin_2019.py").read_text(encoding="utf-8")
    lists = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.List))
    return frozenset(ast.literal_eval(max(lists, key=lambda node: len(node.elts))))
