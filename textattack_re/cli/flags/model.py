"""The flags that say how to load and score a model."""

from argparse import ArgumentParser, Namespace
from typing import Any

from textattack_re.cli.flags.common import given

MODEL = ("clusters", "labels", "entity_marking", "base", "max_length", "device")
SCORING = ("num_examples", "no_relation_label")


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
