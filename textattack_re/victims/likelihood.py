"""How likely a local language model finds each label, as its whole reply to a prompt."""

import copy
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import torch

from textattack_re.core.errors import ExampleError
from textattack_re.language.networks import quietly
from textattack_re.victims import pretrained
from textattack_re.victims.network import pick_device
from textattack_re.victims.prompts import Messages

with quietly():
    from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM
    from transformers.cache_utils import DynamicCache

_LABELS_AT_ONCE = 16  # each needs a copy of what the model computed for the prompt


def load_language_model(name: str, device: Any) -> tuple["LanguageModel", str]:
    """The model, and what identifies its weights."""
    place = pick_device(device)
    config = pretrained.read_config(name, f"{name}: not a model folder, nor a Hugging Face model")
    kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    model, tokenizer = pretrained.fetch_trained(kind, name, "language model")
    reader = SequenceToSequence if config.is_encoder_decoder else Causal
    return reader(model.to(place).eval(), tokenizer), pretrained.revision(name, model.config)


class LanguageModel(ABC):
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        self._limit = pretrained.position_limit(model)
        added = (token.content for token in tokenizer.added_tokens_decoder.values() if token.special)
        self._special = re.compile("|".join(map(re.escape, {*added, *tokenizer.all_special_tokens})) or "(?!)")

    @abstractmethod
    def encode(self, messages: Messages, labels: Sequence[str]) -> tuple[list[int], list[list[int]]]:
        """The prompt, and each label with the token that ends a reply. That tells a label from a longer one."""

    @abstractmethod
    def read(self, prompt: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
        """Read the prompt once. The function gives the logits for each token of a batch of replies."""

    @torch.inference_mode()
    def likelihoods(self, messages: Messages, labels: Sequence[str]) -> list[float]:
        # A space keeps a sentence's "</s>" from being taken for the token.
        inert = [m | {"content": self._special.sub(lambda t: f"{t[0][0]} {t[0][1:]}", m["content"])} for m in messages]
        prompt, replies = self.encode(inert, labels)
        if (length := len(prompt) + max(map(len, replies))) > self._limit:
            raise ExampleError(f"the prompt has {length} word pieces, and the model reads {self._limit}")
        logits_of, found = self.read(torch.tensor([prompt], device=self.model.device)), []
        for start in range(0, len(replies), _LABELS_AT_ONCE):
            chunk = replies[start : start + _LABELS_AT_ONCE]
            ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, chunk)), batch_first=True).to(
                self.model.device
            )
            each = logits_of(ids).float().log_softmax(dim=2).gather(2, ids[:, :, None])[:, :, 0]
            found += [float(row[: len(reply)].sum()) for row, reply in zip(each, chunk, strict=True)]
        return found

    def _pieces(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False, verbose=False)


def _as_text(messages: Messages, cue: str) -> str:
    """A conversation, for a model that knows no turns."""
    return "".join(f"{m['content'].rstrip()}{cue}" if m["role"] == "user" else f" {m['content']}\n\n" for m in messages)


class SequenceToSequence(LanguageModel):
    def encode(self, messages: Messages, labels: Sequence[str]) -> tuple[list[int], list[list[int]]]:
        prompt = self.tokenizer.encode(_as_text(messages, ""), verbose=False)
        return prompt, self.tokenizer(text_target=list(labels))["input_ids"]

    def read(self, prompt: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
        states = self.model.get_encoder()(input_ids=prompt)[0]
        return lambda ids: self.model(encoder_outputs=(states.expand(len(ids), -1, -1),), labels=ids).logits


class Causal(LanguageModel):
    def encode(self, messages: Messages, labels: Sequence[str]) -> tuple[list[int], list[list[int]]]:
        if self.tokenizer.chat_template:
            template = self.tokenizer.apply_chat_template
            text = template(messages, tokenize=False, add_generation_prompt=True, enable_thinking=False)
            answered = template([*messages, {"role": "assistant", "content": "@@"}], tokenize=False)
            ending = self._special.search(answered.rpartition("@@")[2])
            prompt, gap, end = self._pieces(text), "", ending[0] if ending else "\n"
        else:
            is_cued = messages[-1]["content"].rstrip().endswith(":")
            text = _as_text(messages, "" if is_cued else "\nAnswer:")
            prompt, gap, end = self.tokenizer.encode(text, verbose=False), " ", "\n"
            prompt = prompt[:-1] if prompt[-1] == self.tokenizer.eos_token_id else prompt
        # A label is spelled as it would be after the prompt, which for some tokenizers differs from its spelling alone.
        tail = text[-16:]
        before = self._pieces(tail)
        replies = [self._pieces(tail + gap + label + end) for label in labels]
        if any(reply[: len(before)] != before for reply in replies):
            return prompt, [self._pieces(gap + label + end) for label in labels]
        return prompt, [reply[len(before) :] for reply in replies]

    def read(self, prompt: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
        past = getattr(self.model.base_model(input_ids=prompt[:, :-1], use_cache=True), "past_key_values", None)

        def logits_of(ids: torch.Tensor) -> torch.Tensor:
            whole = torch.cat([prompt.expand(len(ids), -1), ids[:, :-1]], dim=1)
            if not isinstance(past, DynamicCache):  # a recurrent model reads the prompt again
                return self.model(input_ids=whole).logits[:, -ids.shape[1] :]
            own = copy.deepcopy(past)
            own.batch_repeat_interleave(len(ids))
            return self.model(input_ids=whole[:, -ids.shape[1] :], past_key_values=own).logits

        return logits_of
