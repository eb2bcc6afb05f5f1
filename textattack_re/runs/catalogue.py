"""Every recipe's name and parts. It imports little, because `list` reads it."""

from typing import NamedTuple


class Recipe(NamedTuple):
    edits: str  # synonyms, strict, typos or names
    word_classes: str
    search: str
    description: str


RECIPES = {
    "re-fast": Recipe("synonyms", "NVJR", "fast", "the default: few queries and few edits, from scores alone"),
    "re-strict": Recipe("strict", "NVJR", "fast", "only substitutions that a reader would accept"),
    "re-gradient": Recipe("synonyms", "NVJR", "gradient", "ranks candidates by the model's gradient"),
    "re-hard-label": Recipe("synonyms", "NVJR", "hard-label", "sees only the predicted label"),
    "re-typo": Recipe("typos", "", "fast", "RobEn's typos, outside the entities"),
    "re-entity-swap": Recipe("names", "", "fast", "swaps the entities for other names from your data"),
    "re-worst-case": Recipe("synonyms", "NVJR", "worst-case", "several searches in turn; exhaustive where it can be"),
    "re-cluster-aware": Recipe("synonyms", "NV", "cluster-aware", "knows the clusters of a defended model"),
    "jiang-nv": Recipe("synonyms", "NV", "greedy", "Jiang et al.: nouns and verbs"),
    "jiang-nvr": Recipe("synonyms", "NVR", "greedy", "Jiang et al.: nouns, verbs and adverbs"),
    "jiang-nvj": Recipe("synonyms", "NVJ", "greedy", "Jiang et al.: nouns, verbs and adjectives"),
    "jiang-nvjr": Recipe("synonyms", "NVJR", "greedy", "Jiang et al.: all four word classes"),
}

# TextAttack's recipes for English classification.
BUILT_IN = (
    *("a2t", "alzantot", "bad-characters", "bae", "bert-attack", "checklist", "clare", "deepwordbug", "faster-alzantot"),
    *("hotflip", "iga", "input-reduction", "kuleshov", "leap", "pruthi", "pso", "pwws", "textbugger", "textfooler"),
)
