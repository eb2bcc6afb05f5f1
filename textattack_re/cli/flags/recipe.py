"""The flags that adjust a recipe, and spread its work."""

from argparse import ArgumentParser

from textattack_re.core.settings import DEFAULT_SEED

EDITS = ("word_classes", "forbidden_words", "protected_words", "tagger", "random_seed")
SEARCH = (
    "goal",
    "target_label",
    "query_budget",
    "search",
    "max_edits",
    "max_combinations",
    "word_vectors",
    "sentence_encoder",
    "engine",
)
WORKERS = ("workers", "ray_address")


def add_edits(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("edits").add_argument
    add("--word-classes", metavar="NVJR", help="any of nouns (N), verbs (V), adjectives (J) and adverbs (R)")
    add(
        "--forbidden-words",
        nargs="*",
        metavar="LEMMA",
        help="replace the list of linking and auxiliary verbs that stay",
    )
    add("--protected-words", nargs="+", metavar="WORD", help="more words that never change")
    add("--tagger", help="packaged (default), or nltk for NLTK's own data")
    add("--random-seed", type=int, metavar="S", help=f"default: {DEFAULT_SEED}")


def add_limits(parser: ArgumentParser) -> None:
    parser.add_argument("--max-edits", type=int, metavar="N", help="change at most N positions")
    parser.add_argument(
        "--max-combinations", type=int, metavar="N", help="enumerate at most N combinations (default: 10000)"
    )


def add_search(parser: ArgumentParser) -> None:
    add_limits(parser)
    add = parser.add_argument_group("search").add_argument
    add("--query-budget", "-q", type=int, metavar="Q", help="the most queries for one example")
    add("--search", help="greedy, fast, gradient, hard-label, exhaustive, worst-case or cluster-aware")
    add("--goal", help="untargeted (default), to-no-relation, from-no-relation or reverse")
    add("--target-label", metavar="LABEL", help="aim at this label")
    add("--engine", help="what steers the search: fp32 (default), bf16, int8, onnx, onnx-int8, or auto to measure them")
    add("--word-vectors", metavar="F", help="GloVe or word2vec text that stands in for a TextAttack recipe's vectors")
    add("--sentence-encoder", metavar="NAME", help="a sentence-transformers model, or a TensorFlow Hub URL or folder")


def add_workers(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("workers (the ray extra)").add_argument
    add("--workers", type=int, metavar="N", help="processes to spread the work over")
    add("--ray-address", metavar="HOST:PORT", help="run them on this Ray cluster")
