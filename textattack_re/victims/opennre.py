"""OpenNRE's `SoftmaxNN`: live objects, checkpoints and pretrained names."""

import http.client
import logging
import os
import urllib.request
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from textattack_re.core.errors import ExampleError, InputError, first_line, import_extra, log, reject_unused
from textattack_re.core.example import Example
from textattack_re.core.files import atomic, read_json
from textattack_re.victims.network import Network, log_odds_gradient
from textattack_re.victims.pieces import Pieces
from textattack_re.victims.window import crop, window

_ENCODER = "sentence_encoder."
_BERT = "google-bert/bert-base-uncased"


class OpenNre(Network):
    """Batches what `SoftmaxNN.infer` does for one example."""

    batch_size = 32

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.labels = [model.id2rel[number] for number in range(model.num_class)]
        self._pieces = Pieces(model.sentence_encoder.tokenizer) if hasattr(model.sentence_encoder, "bert") else None

    def _window(self, example: Example) -> tuple[int, int]:
        limit = self.model.sentence_encoder.max_length
        sizes = [len(self._pieces[token]) if self._pieces is not None else 1 for token in example.tokens]
        specials = 5 if self._pieces is not None else 0  # [CLS] and four markers
        if sum(sizes[: max(entity.end for entity in example.entities)]) + specials <= limit:
            return 0, len(sizes)  # OpenNRE's own truncation keeps both entities, so the prediction stays its own
        return window(example, sizes, limit - specials - bool(specials))

    def _item(self, example: Example) -> dict[str, Any]:
        if not example.entities:
            raise ExampleError("an OpenNRE model needs two entities")
        example = crop(example, *self._window(example))
        spans = example.character_spans() if example.gaps else [entity[:2] for entity in example.entities]
        sentence = {"text": example.text} if example.gaps else {"token": list(example.tokens)}
        return {**sentence, "h": {"pos": spans[0]}, "t": {"pos": spans[1]}}

    def prepare(self, examples: Sequence[Example]) -> tuple[np.ndarray, ...]:
        rows = [self.model.sentence_encoder.tokenize(self._item(example)) for example in examples]
        columns = [
            torch.nn.utils.rnn.pad_sequence([tensor[0] for tensor in column], batch_first=True).numpy()
            for column in zip(*rows, strict=True)
        ]
        if self._pieces is not None:  # BERT ignores its padding, so most of that can go
            width = columns[1].sum(axis=1).max()
            columns[:2] = [np.ascontiguousarray(column[:, :width]) for column in columns[:2]]
        return tuple(columns)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.model.eval()(*inputs)

    def _embedding(self) -> Any:
        encoder = self.model.sentence_encoder
        return encoder.word_embedding if self._pieces is None else encoder.bert.get_input_embeddings()

    def word_gradients(self, example: Example, label: int) -> np.ndarray:
        start, end = self._window(example)
        by_tokens = replace(crop(example, start, end), gaps=None)
        by_input = log_odds_gradient(self._embedding(), lambda: self.logits([by_tokens]), label)
        by_word = np.zeros((len(example.tokens), by_input.shape[1]), np.float32)
        masked = self.model.sentence_encoder.mask_entity and self._pieces is not None
        cursor = int(self._pieces is not None)
        for position, token in enumerate(by_tokens.tokens):
            size = 1
            if self._pieces is not None:
                edges = [edge for entity in by_tokens.entities for edge in entity[: 1 if masked else 2]]
                cursor += edges.count(position)
                hidden = masked and any(entity.start <= position < entity.end for entity in by_tokens.entities)
                size = 0 if hidden else len(self._pieces[token])
            by_word[start + position] = by_input[cursor : cursor + size].sum(axis=0)
            cursor += size
        return by_word

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        if self._pieces is not None:
            return self._pieces.mean_vectors(words, self._embedding())
        ids = self.model.sentence_encoder.token2id
        rows = [ids.get(word.lower(), ids["[UNK]"]) for word in words]
        return self._embedding().weight[rows].detach().float().cpu().numpy()


def _import() -> Any:
    root = logging.getLogger()
    level, handlers, has_home = root.level, root.handlers[:], "HOME" in os.environ
    os.environ.setdefault("HOME", os.path.expanduser("~"))
    try:
        return import_extra("opennre", "opennre")
    finally:  # importing it needs HOME, which Windows lacks, and configures the root logger
        root.setLevel(level)
        root.handlers[:] = handlers
        if not has_home:
            del os.environ["HOME"]


def pretrained_files(name: str) -> tuple[Path, Path, str]:
    """Checkpoint, labels and base of a pretrained name, from OpenNRE's folder. What is missing there is downloaded."""
    root, corpus = Path(os.path.expanduser("~/.opennre")), name.partition("_")[0]
    checkpoint = _download(root, f"pretrain/nre/{name}.pth.tar")
    labels = _download(root, f"benchmark/{corpus}/{corpus}_rel2id.json")
    if "cnn" in name:
        return checkpoint, labels, str(_download(root, "pretrain/glove/glove.6B.50d_word2id.json"))
    bert = root / "pretrain/bert-base-uncased"
    has_weights = (bert / "model.safetensors").exists() or (bert / "pytorch_model.bin").exists()
    return checkpoint, labels, str(bert) if has_weights and (bert / "vocab.txt").exists() else _BERT


def _download(root: Path, file: str) -> Path:
    """OpenNRE's own download needs wget, and takes an empty folder or half a file for a finished one."""
    path = root / file
    if path.exists() and path.stat().st_size:
        return path
    address = f"{_import().pretrain.root_url}opennre/{file}"
    log.info("downloading %s", address)
    try:
        with atomic(path) as temporary:
            urllib.request.urlretrieve(address, temporary)
    except (OSError, http.client.HTTPException) as error:
        raise InputError(
            f"could not download {address} ({first_line(error)}); try again, or put that file at {path}"
        ) from error
    return path


def from_checkpoint(
    path: Path, labels: Sequence[str], base: str | None, max_length: int | None, masked: bool
) -> OpenNre:
    opennre = _import()
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)["state_dict"]
        state = {key.removeprefix("module."): value for key, value in state.items() if not key.endswith("position_ids")}
        classes, width = state["fc.weight"].shape
    except Exception as error:
        raise InputError(
            f"{path}: not an OpenNRE checkpoint that loads without running code ({type(error).__name__}); "
            "if its download broke off, delete it"
        ) from error
    if classes != len(labels):
        raise InputError(f"{path} has {classes} outputs, but {len(labels)} labels were given")
    try:
        with torch.random.fork_rng(devices=[]):
            if f"{_ENCODER}conv.weight" in state:
                reject_unused("with a CNN checkpoint, which holds its own", max_length=max_length)
                encoder = _convolutional(opennre, state, base, masked)
            else:
                kind = (
                    opennre.encoder.BERTEntityEncoder
                    if f"{_ENCODER}linear.weight" in state
                    else opennre.encoder.BERTEncoder
                )
                encoder = kind(max_length or 128, base or _BERT, mask_entity=masked)
                encoder.hidden_size = width  # OpenNRE assumes 768
                if hasattr(encoder, "linear"):
                    encoder.linear = torch.nn.Linear(width, width)
            model = opennre.model.SoftmaxNN(encoder, classes, {label: number for number, label in enumerate(labels)})
        model.load_state_dict(state)
    except (OSError, RuntimeError, KeyError) as error:
        raise InputError(f"{path} does not fit --base {base or '(the default)'}: {first_line(error)}") from error
    return OpenNre(model)


def _convolutional(opennre: Any, state: dict[str, Any], base: str | None, masked: bool) -> Any:
    if base is None:
        raise InputError("a CNN or PCNN checkpoint holds no vocabulary; name its word2id JSON file with --base")
    filters, _, kernel = state[f"{_ENCODER}conv.weight"].shape
    positions, position_size = state[f"{_ENCODER}pos1_embedding.weight"].shape
    kind = opennre.encoder.PCNNEncoder if f"{_ENCODER}mask_embedding.weight" in state else opennre.encoder.CNNEncoder
    return kind(
        read_json(base),
        max_length=positions // 2,
        hidden_size=filters,
        word_size=state[f"{_ENCODER}word_embedding.weight"].shape[1],
        position_size=position_size,
        kernel_size=kernel,
        padding_size=kernel // 2,
        mask_entity=masked,
    )
