"""The flags that say how to load and score a model."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from textattack_re.cli.flags.common import given
from textattack_re.cli.flags.data import open_data

MODEL = ("clusters", "labels", "entity_marking", "base", "max_length", "device", "max_calls")
ZERO_SHOT = ("base_url", "prompt", "label_descriptions", "prompt_examples", "examples_per_label", "threshold")
CALLS = ("no_cache", "concurrency", "timeout", "max_reply_tokens")
SCORING = ("num_examples", "no_relation_label")


def add_model(parser: ArgumentParser, several: bool = False) -> None:
    add = parser.add_argument_group("model").add_argument
    kinds = (
        "a folder from `train`, a Hugging Face name or folder, an OpenNRE checkpoint or name, file.py:name, "
        "openai:NAME, prompt:NAME, nli:NAME or flair:FILE"
    )
    add("--model", required=True, metavar="M", help=kinds, **({"nargs": "+", "action": "extend"} if several else {}))
    add("--clusters", metavar="F", help="put the defence in front of the model")
    add("--labels", metavar="F", help="a JSON list or rel2id file that names the model's outputs")
    add(
        "--entity-marking",
        metavar="HOW",
        help="for a text model: tags, bracketed-tags, brackets, glyphs, typed, masks or none "
        "(default: the markers added to its tokenizer, or else tags; none in a prompt)",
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
    add("--max-calls", type=int, metavar="N", help="stop before asking the model about more than N new examples")
    _add_zero_shot(parser)
    add = parser.add_argument_group("scoring").add_argument
    add("--num-examples", "-n", type=int, metavar="N", help="take only the first N examples")
    add(
        "--no-relation-label",
        metavar="LABEL",
        help="the label that F1 leaves out (default: no_relation, Other, NA and the like)",
    )


def _add_zero_shot(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("prompted and zero-shot models").add_argument
    add("--base-url", metavar="URL", help="for openai:, such as http://localhost:8080/v1; a key goes in OPENAI_API_KEY")
    add("--prompt", metavar="F", help="the last user message, with {text}, {head}, {tail} and {labels} to fill in")
    add("--label-descriptions", metavar="F", help='JSON such as {"Work_For": "{head} works for {tail}."}')
    add("--prompt-examples", metavar="F", help="labelled data to show in the prompt; not the data under test")
    add("--examples-per-label", type=int, metavar="N", help="how many of those (default: 1)")
    add("--threshold", type=float, metavar="P", help="for nli:, the entailment that a relation needs (default: 0.5)")
    add("--no-cache", action="store_true", help="neither read nor write stored replies")
    add("--concurrency", type=int, metavar="N", help="the most requests at once (default: 8)")
    add("--timeout", type=float, metavar="SECONDS", help="when a request is given up and tried again (default: 60)")
    add("--max-reply-tokens", type=int, metavar="N", help="default: 256; a model that reasons first needs more")


def open_model(flags: Namespace) -> Any:
    return open_models(flags, [flags.model])[0]


def open_models(flags: Namespace, names: Sequence[str]) -> list[Any]:
    """A flag goes to those of the models that take it."""
    from textattack_re.victims.load import load_models

    options = given(flags, *MODEL, *ZERO_SHOT, *CALLS) | {"batch_size": flags.model_batch_size}
    if flags.prompt_examples:
        options["prompt_examples"] = open_data(flags, flags.prompt_examples, split=None)
    return load_models(names, options)
