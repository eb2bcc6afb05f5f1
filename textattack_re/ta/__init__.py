"""The attacks and the defence as TextAttack parts. Importing this imports TextAttack."""

from textattack_re.ta import environment  # noqa: F401

# isort: split
from textattack_re.ta.augmenter import RelationAugmenter
from textattack_re.ta.built_in import protect_entities
from textattack_re.ta.constraints import (
    EntitiesUnchanged,
    EntityModification,
    SentenceSimilarity,
    WordClassModification,
)
from textattack_re.ta.dataset import RelationDataset
from textattack_re.ta.goal import RelationGoal
from textattack_re.ta.judge import Validity
from textattack_re.ta.recipes import (
    JiangNV,
    JiangNVJ,
    JiangNVJR,
    JiangNVR,
    REClusterAware,
    REEntitySwap,
    REFast,
    REGradient,
    REHardLabel,
    RENatural,
    RERecombine,
    REStrict,
    RETypo,
    REWorstCase,
    attack_recipe,
)
from textattack_re.ta.search import RelationSearch
from textattack_re.ta.transformation import RelationTransformation
from textattack_re.ta.wrappers import ClusterDefense, RelationModelWrapper

__all__ = [
    "ClusterDefense",
    "EntitiesUnchanged",
    "EntityModification",
    "JiangNV",
    "JiangNVJ",
    "JiangNVJR",
    "JiangNVR",
    "REClusterAware",
    "REEntitySwap",
    "REFast",
    "REGradient",
    "REHardLabel",
    "RENatural",
    "RERecombine",
    "REStrict",
    "RETypo",
    "REWorstCase",
    "RelationAugmenter",
    "RelationDataset",
    "RelationGoal",
    "RelationModelWrapper",
    "RelationSearch",
    "RelationTransformation",
    "SentenceSimilarity",
    "Validity",
    "WordClassModification",
    "attack_recipe",
    "protect_entities",
]
