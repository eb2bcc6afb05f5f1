"""Flags that several commands share."""

from textattack_re.cli.flags.common import given
from textattack_re.cli.flags.data import add_data, open_data
from textattack_re.cli.flags.model import SCORING, add_model, open_model, open_models
from textattack_re.cli.flags.recipe import EDITS, SEARCH, WORKERS, add_edits, add_limits, add_search, add_workers
from textattack_re.cli.flags.text_metrics import add_text_metrics, text_tools

__all__ = [
    "EDITS",
    "SCORING",
    "SEARCH",
    "WORKERS",
    "add_data",
    "add_edits",
    "add_limits",
    "add_model",
    "add_search",
    "add_text_metrics",
    "add_workers",
    "given",
    "open_data",
    "open_model",
    "open_models",
    "text_tools",
]
