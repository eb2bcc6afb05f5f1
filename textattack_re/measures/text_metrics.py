"""The tools that measure a text: perplexity, similarity and grammar. Each comes with the name that tables show."""

import functools
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np

from textattack_re.core.errors import QUIET_TENSORFLOW, InputError, first_line, import_extra
from textattack_re.language.context import sentence_model
from textattack_re.language.networks import quietly
from textattack_re.language.vectors import encodable

GPT2 = "openai-community/gpt2"
_BATCH = 8
# Tokenised text trips these at every turn, and they say nothing of grammar.
_NOT_GRAMMAR = frozenset(
    {"Spelling", "Punctuation", "Formatting", "Capitalization", "Readability", "Style", "Regionalism"}
)
_NOT_GRAMMAR_IN_LANGUAGETOOL = frozenset({"TYPOS", "TYPOGRAPHY", "PUNCTUATION", "CASING", "STYLE"})

Checker = Callable[[str], Counter[str]]  # errors by rule


@functools.lru_cache(1)
def _language_model(name: str, device: str | None) -> tuple[Any, Any]:
    with quietly():
        from transformers import AutoModelForCausalLM, AutoTokenizer

    from textattack_re.victims.network import pick_device

    try:
        model, tokenizer = AutoModelForCausalLM.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(f"the perplexity model {name} cannot be loaded: {first_line(error)}") from error
    return model.to(pick_device(device)).eval(), tokenizer


def perplexities(texts: Sequence[str], name: str = GPT2, device: str | None = None) -> list[float]:
    """Of each text after a start token, so that its first word counts too."""
    import torch

    model, tokenizer = _language_model(name, device)
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    limit = model.config.max_position_embeddings
    rows = [
        [start, *tokenizer.encode(encodable(text), add_special_tokens=False, verbose=False)][:limit] for text in texts
    ]
    order, found = sorted(range(len(rows)), key=lambda i: len(rows[i])), [math.nan] * len(rows)
    for offset in range(0, len(order), _BATCH):
        batch = order[offset : offset + _BATCH]
        # Padding comes last, where a causal model cannot see it.
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(rows[i]) for i in batch], batch_first=True).to(model.device)
        with torch.inference_mode():
            logits = model(ids, attention_mask=torch.ones_like(ids)).logits
        for row, i in enumerate(batch):
            size = len(rows[i])
            found[i] = torch.nn.functional.cross_entropy(logits[row, : size - 1], ids[row, 1:size]).exp().item()
    return found


def import_tensorflow_hub() -> ModuleType:
    with quietly(), patch.dict(os.environ, QUIET_TENSORFLOW | os.environ):
        return import_extra("tensorflow_hub", "use")


@functools.lru_cache(2)
def sentence_encoder(name: str) -> tuple[str, Callable[[Sequence[str]], np.ndarray]]:
    """A URL or a SavedModel folder goes to TensorFlow Hub, as the Universal Sentence Encoder needs."""
    if not name.startswith(("http://", "https://")) and not Path(name, "saved_model.pb").exists():
        sentence_model(name)  # a wrong name should fail now; it is asked for again, since the device may change
        return name.rstrip("/").rpartition("/")[2], lambda texts: sentence_model(name).encode(
            list(map(encodable, texts)), show_progress_bar=False
        )
    hub = import_tensorflow_hub()
    try:
        saved = hub.load(name)
    except Exception as error:
        raise InputError(f"TensorFlow Hub cannot load {name}: {first_line(error)}") from error

    def encode(texts: Sequence[str]) -> np.ndarray:
        output = saved(list(map(encodable, texts)))
        return (output["outputs"] if isinstance(output, dict) else output).numpy()

    return "TF Hub " + "/".join(name.rstrip("/").split("/")[-2 if "://" in name else -1 :]), encode


def cosines(firsts: Sequence[str], seconds: Sequence[str], name: str) -> list[float]:
    left, right = np.split(sentence_encoder(name)[1]([*firsts, *seconds]), 2)
    norms = np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1)
    return ((left * right).sum(axis=1) / np.maximum(norms, 1e-12)).tolist()


@contextmanager
def grammar_checker(languagetool: str | None) -> Iterator[tuple[str, Checker]]:
    """Harper, which is offline, unless the user names a LanguageTool server or asks for a local one."""
    if languagetool is None:
        yield "Harper", _harper()
        return
    client = import_extra("language_tool_python", "languagetool")
    with _languagetool_errors(languagetool):
        tool = client.LanguageTool("en-US", remote_server=None if languagetool == "local" else languagetool)

    def check(text: str) -> Counter[str]:
        with _languagetool_errors(languagetool):
            matches = tool.check(encodable(text))
        return Counter(match.rule_id for match in matches if match.category not in _NOT_GRAMMAR_IN_LANGUAGETOOL)

    with tool:
        yield "LanguageTool", check


def _harper() -> Checker:
    import harper

    linter = harper.Linter()

    def check(text: str) -> Counter[str]:
        lints = linter.lint(encodable(text), language=harper.Language.PLAINTEXT)
        return Counter(lint.lint_kind for lint in lints if lint.lint_kind not in _NOT_GRAMMAR)

    return check


@contextmanager
def _languagetool_errors(choice: str) -> Iterator[None]:
    """The client raises all sorts: for Java alone ModuleNotFoundError, SystemError and SystemExit."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise InputError(f"--languagetool {choice}: {first_line(error)}") from error
