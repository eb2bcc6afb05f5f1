"""Relation extraction as entailment (Sainz et al. 2021): the sentence is the premise, each relation a hypothesis."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from textattack_re.core.errors import ExampleError, InputError, log
from textattack_re.core.example import Example
from textattack_re.core.goal import no_relation_label
from textattack_re.language.networks import quietly
from textattack_re.language.vectors import encodable
from textattack_re.victims.calls import Calls, digest
from textattack_re.victims.hypotheses import hypothesis
from textattack_re.victims.loader import is_a, register_loader
from textattack_re.victims.model import Model
from textattack_re.victims.prompts import Prompt, ZeroShot, entity_names, fill

_THRESHOLD = 0.5
_PAIRS_AT_ONCE = 32


@register_loader("nli")
def load(
    name: str,
    labels: Sequence[str] | None = None,
    label_descriptions: Mapping[str, str] | None = None,
    threshold: float | None = None,
    no_cache: bool = False,
    device: Any = None,
) -> Model:
    """A Hugging Face entailment model, with one hypothesis for each relation."""
    with quietly():
        from transformers import AutoModelForSequenceClassification

    from textattack_re.victims import pretrained
    from textattack_re.victims.network import pick_device

    place = pick_device(device)
    model, tokenizer = pretrained.fetch_trained(AutoModelForSequenceClassification, name, "classifier")
    revision = pretrained.revision(name, model.config)
    calls = Calls(["nli", revision], not no_cache)
    victim = Entailment(model.to(place), tokenizer, labels, label_descriptions or {}, threshold, calls)
    return Model(victim, hash=digest(revision, label_descriptions), identified=True)


@register_loader("zero-shot", matches=is_a("ZeroShotClassificationPipeline"))
def adapt(
    pipeline: Any,
    labels: Sequence[str] | None = None,
    label_descriptions: Mapping[str, str] | None = None,
    threshold: float | None = None,
) -> Model:
    """A live zero-shot-classification pipeline, used as under nli:."""
    calls = Calls(None, on_disk=False)  # nothing identifies live weights
    victim = Entailment(pipeline.model, pipeline.tokenizer, labels, label_descriptions or {}, threshold, calls)
    return Model(victim, hash=digest(label_descriptions))


class Entailment(ZeroShot):
    """The no-relation label scores the threshold, so it wins where no hypothesis is entailed more strongly."""

    batch_size = 8

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        labels: Sequence[str] | None,
        descriptions: Mapping[str, str],
        threshold: float | None,
        calls: Calls,
    ) -> None:
        from textattack_re.victims.pretrained import position_limit

        super().__init__(labels, Prompt(descriptions=descriptions))
        self.model, self.tokenizer, self.threshold, self.calls = model.eval(), tokenizer, threshold, calls
        self._limit = min(tokenizer.model_max_length, position_limit(model))
        outputs = model.config.id2label
        entailed = [number for number, name in outputs.items() if name.lower().startswith("entail")]
        if len(entailed) != 1:
            raise InputError(
                f"an entailment model has an output called entailment, and this has {list(outputs.values())}"
            )
        self._entailed = entailed[0]

    def to(self, device: Any) -> None:
        self.model.to(device)

    def labels_for(self, data: Iterable[Example], no_relation: str | None) -> list[str]:
        labels = super().labels_for(data, no_relation)
        nothing = no_relation_label(labels, no_relation)
        if bare := [label for label in labels if label != nothing and not self.prompt.descriptions.get(label)]:
            log.info("without a description, a hypothesis reads like: %s", hypothesis(bare[0], None, True))
        return labels

    def __call__(self, examples: list[Example]) -> np.ndarray:
        nothing = no_relation_label(self.labels, self.no_relation)
        if nothing is None and self.threshold is not None:
            raise InputError("--threshold needs a no-relation label; name it with --no-relation-label")
        relations = [label for label in self.labels if label != nothing]
        questions = [[encodable(example.text), self._hypotheses(example, relations)] for example in examples]
        scores = np.array(self.calls.replies(questions, lambda question: self._entailment(*question)))
        if nothing is not None:
            scores = np.insert(scores, self.labels.index(nothing), self.threshold or _THRESHOLD, axis=1)
        return scores / scores.sum(axis=1, keepdims=True)

    def _hypotheses(self, example: Example, relations: list[str]) -> list[str]:
        names = entity_names(example)
        return [fill(hypothesis(label, self.prompt.descriptions.get(label), bool(names)), names) for label in relations]

    def _entailment(self, premise: str, hypotheses: list[str]) -> list[float]:
        """Against all other outputs: a neutral sentence states no relation either."""
        import torch

        found = []
        for start in range(0, len(hypotheses), _PAIRS_AT_ONCE):
            chunk = hypotheses[start : start + _PAIRS_AT_ONCE]
            inputs = self.tokenizer(
                [premise] * len(chunk),
                chunk,
                padding=True,
                split_special_tokens=True,
                return_tensors="pt",
                verbose=False,
            )
            if (length := inputs["input_ids"].shape[1]) > self._limit:
                raise ExampleError(f"with a hypothesis it has {length} word pieces, and the model reads {self._limit}")
            with torch.inference_mode():
                logits = self.model(**inputs.to(self.model.device)).logits
            found += logits.cpu().double().softmax(dim=1)[:, self._entailed].tolist()
        return found
