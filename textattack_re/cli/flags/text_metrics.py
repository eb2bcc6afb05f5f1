"""The flags that `compare` and `report` share."""

from argparse import ArgumentParser, Namespace
from typing import Any

from textattack_re.cli.flags.common import given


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
    add("--judge", nargs="?", const=True, metavar="FILE.py:NAME", help="the judge of valid success (default: ours)")
    add(
        "--no-text-metrics", action="store_true", help="leave out perplexity, similarity, grammar and the default judge"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace files that are not an earlier report's")


def text_tools(flags: Namespace) -> dict[str, Any]:
    tools = given(flags, "perplexity_model", "similarity_model", "languagetool", "spacy_model", "judge", "device")
    return tools | {"text_metrics": not flags.no_text_metrics, "overwrite": flags.overwrite}
