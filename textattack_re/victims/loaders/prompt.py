from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from textattack_re.core.example import Example
from textattack_re.victims.calls import Calls, digest
from textattack_re.victims.choices import Choices
from textattack_re.victims.loader import register_loader
from textattack_re.victims.marking import check_marking
from textattack_re.victims.model import Model
from textattack_re.victims.prompts import ZeroShot


@register_loader("prompt")
def load(
    name: str,
    labels: Sequence[str] | None = None,
    label_descriptions: Mapping[str, str] | None = None,
    prompt: str | None = None,
    prompt_examples: Sequence[Example] = (),
    entity_marking: str | None = None,
    no_cache: bool = False,
    device: Any = None,
) -> Model:
    """A local Hugging Face causal or sequence-to-sequence model, scored by the likelihood of each label."""
    from textattack_re.victims.likelihood import load_language_model

    marking = check_marking(entity_marking, default="none")
    question = Choices(prompt, label_descriptions or {}, prompt_examples, marking)
    language_model, revision = load_language_model(name, device)
    victim = Prompted(labels, question, language_model, Calls(["prompt", revision], not no_cache))
    return Model(victim, hash=digest(revision, question.hash), identified=True)


class Prompted(ZeroShot):
    prompt: Choices
    batch_size = 4  # they are scored one by one, so this only keeps records coming

    def __init__(self, labels: Sequence[str] | None, prompt: Choices, language_model: Any, calls: Calls) -> None:
        super().__init__(labels, prompt)
        self.language_model, self.calls = language_model, calls

    def to(self, device: Any) -> None:
        self.language_model.model.to(device)

    def __call__(self, examples: list[Example]) -> np.ndarray:
        prompt = replace(self.prompt, no_relation=self.no_relation)
        questions = [[prompt.messages(each, self.labels), prompt.answers(each, self.labels)] for each in examples]
        scores = np.array(self.calls.replies(questions, lambda question: self.language_model.likelihoods(*question)))
        scores = np.exp(scores - scores.max(axis=1, keepdims=True))
        return scores / scores.sum(axis=1, keepdims=True)
