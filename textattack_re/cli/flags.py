"""Flags that several commands share. An absent flag is None, so each default lives in the function that it reaches."""

from argparse import ArgumentParser, Namespace
from typing import Any

from textattack_re.runs.settings import DEFAULT_SEED

DATA = ("format", "text_column", "pair_column", "label_column", "split", "skip_invalid")
MODEL = ("clusters", "labels", "entity_marking", "base", "max_length", "device")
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
SCORING = ("num_examples", "no_relation_label")
WORKERS = ("workers", "ray_address")


def given(flags: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(flags, name)) is not None}


def add_data(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("data").add_argument
    add(
        "--data", required=True, metavar="F", help="a file, or a Hugging Face data set's folder or name[:configuration]"
    )
    add("--format", help="override the detected format; see `list formats`")
    add("--text-column", metavar="NAME", help="the column or field with the text")
    add("--pair-column", metavar="NAME", help="the one with a pair's second text")
    add("--label-column", metavar="NAME", help="the one with the label")
    add("--split", help="the split of a Hugging Face data set")
    add("--skip-invalid", action="store_true", help="record bad rows and go on")


def open_data(flags: Namespace, source: str | None = None, **overrides: Any) -> Any:
    from textattack_re.data.dataset import Dataset

    return Dataset(source or flags.data, **given(flags, *DATA) | overrides)


def add_model(parser: ArgumentParser, several: bool = False) -> None:
    add = parser.add_argument_group("model").add_argument
    kinds = "a folder from `train`, a Hugging Face name or folder, an OpenNRE checkpoint or name, or file.py:name"
    add("--model", required=True, metavar="M", help=kinds, **({"nargs": "+", "action": "extend"} if several else {}))
    add("--clusters", metavar="F", help="put the defence in front of the model")
    add("--labels", metavar="F", help="a JSON list or rel2id file that names the model's outputs")
    add(
        "--entity-marking",
        metavar="HOW",
        help="for a text model: tags (default), bracketed-tags, brackets, glyphs, typed, masks or none",
    )
    add("--base", help="for an OpenNRE checkpoint: its BERT model, or a CNN's word2id file")
    add(
        "--max-length",
        type=int,
        metavar="N",
        help="for an OpenNRE or Hugging Face model: the word pieces that it reads",
    )
    add("--device", help="default: cuda or mps if present, else cpu")
    add("--model-batch-size", type=int, metavar="N", help="the most examples in one call to the model")
    add = parser.add_argument_group("scoring").add_argument
    add("--num-examples", "-n", type=int, metavar="N", help="take only the first N examples")
    add(
        "--no-relation-label",
        metavar="LABEL",
        help="the label that F1 leaves out (default: no_relation, Other, NA and the like)",
    )


def open_model(flags: Namespace, name: str | None = None) -> Any:
    from textattack_re.victims.load import load_model

    return load_model(name or flags.model, batch_size=flags.model_batch_size, **given(flags, *MODEL))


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


def add_text_metrics(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("text metrics").add_argument
    add("--perplexity-model", metavar="NAME", help="default: openai-community/gpt2")
    add(
        "--similarity-model",
        metavar="NAME",
        help="a sentence-transformers model (default: MiniLM), or USE's URL or folder",
    )
    add("--languagetool", metavar="URL", help='a LanguageTool server, or "local" (default: Harper, offline)')
    add("--spacy-model", metavar="NAME", help="a spaCy model or folder, for the dependency analysis")
    add("--no-text-metrics", action="store_true", help="leave out perplexity, similarity and grammar")


def text_tools(flags: Namespace) -> dict[str, Any]:
    return given(flags, "perplexity_model", "similarity_model", "languagetool", "spacy_model") | {
        "text_metrics": not flags.no_text_metrics
    }
