"""Model wrappers: any of our models for TextAttack, and the defence around any of TextAttack's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from textattack.models.wrappers import HuggingFaceModelWrapper, ModelWrapper
from textattack.shared import AttackedText

from textattack_re.core.checked import arguments_of
from textattack_re.core.example import MAX_TOKENS, Example
from textattack_re.core.files import PathLike
from textattack_re.defense.clusters import Clusters
from textattack_re.ta.text import Input, MarkedText, columns_of, to_attacked_text, to_example, to_input, word_positions
from textattack_re.victims.load import load_model
from textattack_re.victims.model import Model


class _ReadsExamples(ModelWrapper):
    _reference: Example | None = None

    def _read(self, text: Input) -> Example:
        """An attack asks about its original first, and the edited texts that follow are read like it."""
        if all(isinstance(column, MarkedText) for column in columns_of(text)):
            self._reference = to_example(text)
        return to_example(text, self._reference)


class _Placement(torch.nn.Module):
    """`Attack.cuda_()` and `cpu_()` move the modules that they find in a wrapper, and this one moves our model."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model

    def to(self, device: Any) -> "_Placement":
        if self._model.uses_gpu:
            self._model.to(device)
        return self

    def cpu(self) -> "_Placement":
        return self.to("cpu")


class RelationModelWrapper(_ReadsExamples):
    """Anything that `load_model` takes, with its options, as a model for texts marked ⟦head⟧ and ⟪tail⟫."""

    max_length = MAX_TOKENS  # A2T asks; long sentences are windowed by the model itself

    @arguments_of(load_model)
    def __init__(self, model: Any, **options: Any) -> None:
        self.model = model if isinstance(model, Model) and not options else load_model(model, **options)
        self.labels = self.model.labels
        self._placement = _Placement(self.model)

    def __call__(self, text_input_list: Sequence[Input]) -> torch.Tensor:
        return torch.from_numpy(self.model([self._read(text) for text in text_input_list]))

    def _words(self, text: Input) -> tuple[Example, AttackedText]:
        example = self._read(text)
        return example, to_attacked_text(example)

    def _tokenize(self, inputs: Sequence[Input]) -> list[list[str]]:
        return [self._words(text)[1].words for text in inputs]

    def get_grad(self, text_input: Input) -> dict[str, Any]:
        """The direction in which the loss of the predicted label rises, for each of TextAttack's words."""
        example, text = self._words(text_input)
        by_token = self.model.word_gradients(example, int(self.model([example]).argmax()))
        return {
            "ids": text.words,
            "gradient": np.stack([-by_token[tokens].sum(axis=0) for tokens in word_positions(text, example)]),
        }


class ClusterDefense(_ReadsExamples):
    """Encodes each text, pair or marked sentence before `model_wrapper` sees it. Attacks see the raw text."""

    def __init__(self, model_wrapper: ModelWrapper, clusters: Clusters | PathLike) -> None:
        self.wrapped, self.model = model_wrapper, model_wrapper.model
        self.clusters = clusters if isinstance(clusters, Clusters) else Clusters.load(clusters)
        self.labels = getattr(model_wrapper, "labels", None)

    def __call__(self, text_input_list: Sequence[Input]) -> Any:
        return self.wrapped([to_input(self.clusters.encode(self._read(text))) for text in text_input_list])


def model_behind(wrapper: ModelWrapper) -> Model | None:
    """Our view of a wrapper, which gives a search label names and gradients. Queries still go through the wrapper."""
    if isinstance(wrapper, RelationModelWrapper):
        return wrapper.model
    if isinstance(wrapper, HuggingFaceModelWrapper):
        return load_model(wrapper, entity_marking="glyphs")
    if isinstance(wrapper, ClusterDefense) and (inner := model_behind(wrapper.wrapped)):
        return load_model(inner, clusters=wrapper.clusters)
    return None
