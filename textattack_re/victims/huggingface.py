"""Any Hugging Face sequence classifier, with the scores that it gives each sentence alone."""

import inspect
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from textattack_re.core.errors import InputError
from textattack_re.core.example import Example
from textattack_re.core.goal import no_relation_label
from textattack_re.language.vectors import encodable
from textattack_re.victims import pretrained
from textattack_re.victims.labels import labels_in, name_placeholders, placeholders, with_no_relation
from textattack_re.victims.marking import Marking, render
from textattack_re.victims.network import Network, log_odds_gradient
from textattack_re.victims.pieces import Pieces
from textattack_re.victims.window import crop, window

_NO_LIMIT = 1 << 30
_TRIAL = ("Ann left Rome.", "Bo, who had worked for Zed in Oslo for many years, founded a firm of his own in the end.")


class HuggingFace(Network):
    """One logit is the second of two labels. A multi-label model says "no relation" where all scores are below 0.5."""

    batch_size = 64

    def __init__(
        self, model: Any, tokenizer: Any, labels: Sequence[str] | None, marking: Marking, max_length: int | None
    ) -> None:
        super().__init__()
        self.model, self.tokenizer, self.marking = model, tokenizer, marking
        self._outputs = model.config.num_labels
        self.labels = list(labels or (model.config.id2label[i] for i in range(self._outputs)))
        if self._outputs == 1 and len(self.labels) == 1:
            self.labels = placeholders(2) if self.labels == placeholders(1) else ["no_relation", *self.labels]
        if len(self.labels) != max(self._outputs, 2):
            raise InputError(f"the model has {self._outputs} outputs, but --labels names {len(self.labels)}")
        self.multi_label = self._outputs > 1 and model.config.problem_type == "multi_label_classification"
        self.max_length = max_length or min(tokenizer.model_max_length, pretrained.position_limit(model))
        self.pieces = Pieces(tokenizer)
        trial = self._encode(self._trial())
        self._inputs = list(trial)
        self._unread = {"attention_mask"} - {*tokenizer.model_input_names, *inspect.signature(model.forward).parameters}
        if model.config.pad_token_id is None:  # a decoder classifies from the last piece that is not this one
            spare = (tokenizer.pad_token_id, tokenizer.eos_token_id, tokenizer.unk_token_id, 0, 1)
            model.config.pad_token_id = next(i for i in spare if i not in (None, trial["input_ids"][0][-1]))

    def labels_for(self, data: Iterable[Example], no_relation: str | None) -> list[str]:
        labels = name_placeholders(self.labels, data)
        if "entailment" in map(str.lower, labels) and set(labels).isdisjoint(labels_in(data)):
            raise InputError("the data has none of this entailment model's labels; to ask it about them, use nli:NAME")
        if self._outputs == 1 and labels[0] == "no_relation":
            others = [label for label in labels_in(data) if label != labels[1]]
            return [others[0] if len(others) == 1 else no_relation or no_relation_label(others) or labels[0], labels[1]]
        return with_no_relation(labels[: self._outputs], data, no_relation) if self.multi_label else labels

    def _encode(self, examples: Sequence[Example]) -> Any:
        """Lists of ids and so on, not yet padded."""
        rendered = [render(example, self.marking) for example in examples]
        texts = [(text,) if isinstance(text, str) else text for text in rendered]
        columns = [list(map(encodable, column)) for column in zip(*texts, strict=True)]
        # An example with entities is cut by `_fitted`, which keeps them.
        has_entities = any(example.entities for example in examples)
        cut = {} if has_entities else {"truncation": True, "max_length": min(self.max_length, _NO_LIMIT)}
        return self.tokenizer(*columns, return_attention_mask=True, verbose=False, **cut)

    def _rows(self, examples: Sequence[Example]) -> list[dict[str, Any]]:
        encoded, rows = self._encode(examples), []
        for number, example in enumerate(examples):
            row = {name: encoded[name][number] for name in self._inputs}
            rows.append(row if len(row["input_ids"]) <= self.max_length else self._fitted(example))
        return rows

    def _fitted(self, example: Example) -> dict[str, Any]:
        """Markers and spacing take pieces too, so the window shrinks until the real input fits."""
        sizes = [len(self.pieces[token]) for token in example.tokens]
        room = min(self.max_length, sum(sizes)) - 1
        while True:
            encoded = self._encode([crop(example, *window(example, sizes, room))])
            if (excess := len(encoded["input_ids"][0]) - self.max_length) <= 0:
                return {name: encoded[name][0] for name in self._inputs}
            room -= excess

    def _padded(self, rows: Sequence[dict[str, Any]], side: str | None) -> tuple[np.ndarray, ...]:
        columns = []
        for name in self._inputs:
            width = max(len(row[name]) for row in rows)
            padding = [self.model.config.pad_token_id if name == "input_ids" else 0]
            extra = [padding * (width - len(row[name])) for row in rows]
            pairs = zip((row[name] for row in rows), extra, strict=True)
            columns.append(np.array([more + own if side == "left" else own + more for own, more in pairs]))
        return tuple(columns)

    def _run(self, rows: Sequence[dict[str, Any]], side: str | None) -> torch.Tensor:
        device = next(self.parameters()).device
        tensors = [torch.from_numpy(array).to(device) for array in self._padded(rows, side)]
        return self.without_padding(tensors, tensors[self._inputs.index("attention_mask")])

    def _trial(self) -> list[Example]:
        return [Example(tuple(text.split())) for text in _TRIAL]

    @cached_property
    def _side(self) -> str | None:
        """Where padding leaves the scores as they are: on the right for most, the left for XLNet, nowhere for FNet."""
        device, rows = next(self.parameters()).device, self._rows(self._trial())
        with torch.no_grad():
            alone = self._run(rows[:1], None)[0]
            tolerance = max(1e-5, 4 * torch.finfo(alone.dtype).eps) * max(1, float(alone.abs().max()))
            for side in ("right", "left"):
                padded = self.forward(*(torch.from_numpy(array).to(device) for array in self._padded(rows, side)))
                if (padded[0] - alone).abs().max() <= tolerance:
                    return side
        return None

    def prepare(self, examples: Sequence[Example]) -> tuple[np.ndarray, ...]:
        return self._padded(self._rows(examples), self._side if len(examples) > 1 else None)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        named = dict(zip(self._inputs, inputs, strict=True))
        logits = self.model(**{name: tensor for name, tensor in named.items() if name not in self._unread}).logits
        if self._outputs == 1:
            return torch.nn.functional.pad(logits, (1, 0))
        return torch.nn.functional.pad(logits, (0, len(self.labels) - self._outputs))

    def probabilities(self, logits: torch.Tensor) -> torch.Tensor:
        return logits.sigmoid() if self.multi_label else logits.softmax(dim=1)

    def predict(self, examples: Sequence[Example]) -> torch.Tensor:
        rows = self._rows(examples)
        if self._side:
            return self._run(rows, self._side)
        by_length: dict[int, list[int]] = {}
        for number, row in enumerate(rows):
            by_length.setdefault(len(row["input_ids"]), []).append(number)
        logits = torch.cat([self._run([rows[number] for number in group], None) for group in by_length.values()])
        return logits[np.argsort(np.concatenate(list(by_length.values())))]

    def word_gradients(self, example: Example, label: int) -> np.ndarray:
        reader = self.model
        if self.model.config.is_encoder_decoder:
            reader = next(part for name, part in self.model.named_modules() if name.endswith("encoder"))
        by_piece = log_odds_gradient(reader.get_input_embeddings(), lambda: self.logits([example]), label)
        by_word = np.zeros((len(example.tokens), by_piece.shape[1]), np.float32)
        ids, cursor = self._rows([example])[0]["input_ids"], 0
        for position, token in enumerate(example.tokens):
            wanted = self.pieces[token]
            # Markers lie between the words, so each word's pieces are looked for a short way ahead.
            start = next((i for i in range(cursor, cursor + 16) if ids[i : i + len(wanted)] == wanted), None)
            if start is not None:
                cursor = start + len(wanted)
                by_word[position] = by_piece[start:cursor].sum(axis=0)
        return by_word

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        return self.pieces.mean_vectors(words, self.model.get_input_embeddings())
