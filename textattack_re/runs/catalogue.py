"""Every recipe's name and parts. It imports little, because `list` reads it."""

from typing import NamedTuple


class Recipe(NamedTuple):
    edits: str  # synonyms, deep (with hyponyms of hyponyms), strict, typos or names
    word_classes: str
    search: str
    description: str


RECIPES = {
    "re-fast": Recipe("deep", "NVJR", "fast", "the default: few queries and few edits, from scores alone"),
    "re-strict": Recipe("strict", "NVJR", "fast", "only substitutions that a reader would accept"),
    "re-gradient": Recipe("deep", "NVJR", "gradient", "ranks candidates by the model's gradient"),
    "re-hard-label": Recipe("deep", "NVJR", "hard-label", "sees only the predicted label"),
    "re-typo": Recipe("typos", "", "fast", "RobEn's typos, outside the entities"),
    "re-entity-swap": Recipe("names", "", "fast", "swaps the entities for other names from your data"),
    "re-worst-case": Recipe("deep", "NVJR", "worst-case", "several searches in turn; exhaustive where it can be"),
    "re-cluster-aware": Recipe("synonyms", "NV", "cluster-aware", "knows the clusters of a defended model"),
    "jiang-nv": Recipe("synonyms", "NV", "greedy", "Jiang et al.: nouns and verbs"),
    "jiang-nvr": Recipe("synonyms", "NVR", "greedy", "Jiang et al.: nouns, verbs and adverbs"),
    "jiang-nvj": Recipe("synonyms", "NVJ", "greedy", "Jiang et al.: nouns, verbs and adjectives"),
    "jiang-nvjr": Recipe("synonyms", "NVJR", "greedy", "Jiang et al.: all four word classes"),
}

# TextAttack's recipes for English classification.
BUILT_IN = (
    *(
        "a2t",
        "alzantot",
        "bad-characters",
        "bae",
        "bert-attack",
        "checklist",
        "clare",
        "deepwordbug",
        "faster-alzantot",
    ),
    *("hotflip", "iga", "input-reduction", "kuleshov", "leap", "pruthi", "pso", "pwws", "textbugger", "textfooler"),
)

_NEED_VECTORS = ("a2t", "alzantot", "faster-alzantot", "hotflip", "iga", "kuleshov", "textbugger", "textfooler")
_NEED_ENCODER = ("a2t", "bae", "bert-attack", "clare", "textbugger", "textfooler")
ENUMERATING = ("exhaustive", "worst-case", "cluster-aware")


def takes(recipe: str, option: str, search: str | None = None) -> bool:
    """Whether an option of `attack` has an effect on a recipe."""
    ours = RECIPES.get(recipe)
    applies = {
        "word_vectors": recipe in _NEED_VECTORS,
        "sentence_encoder": recipe in _NEED_ENCODER,
        **dict.fromkeys(("word_classes", "forbidden_words", "tagger"), ours and ours.word_classes),
        **dict.fromkeys(("search", "engine"), ours),
        "max_combinations": ours and (search or ours.search) in ENUMERATING,
        "protected_words": recipe != "re-entity-swap",
    }
    return bool(applies.get(option, True))
