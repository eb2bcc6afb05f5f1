from collections.abc import Mapping, Sequence
from typing import Any

from textattack_re.core.errors import InputError, log
from textattack_re.core.example import Example
from textattack_re.victims.calls import Calls, digest
from textattack_re.victims.loader import register_loader
from textattack_re.victims.logprobs import label_scores
from textattack_re.victims.marking import check_marking
from textattack_re.victims.model import Model
from textattack_re.victims.prompts import Prompt, ZeroShot
from textattack_re.victims.replies import LabelMatcher, warn_of_abstention


@register_loader("openai")
def load(
    name: str,
    base_url: str | None = None,
    labels: Sequence[str] | None = None,
    label_descriptions: Mapping[str, str] | None = None,
    prompt: str | None = None,
    prompt_examples: Sequence[Example] = (),
    entity_marking: str | None = None,
    no_cache: bool = False,
    concurrency: int = 8,
    timeout: float = 60,
    max_reply_tokens: int = 256,
) -> Model:
    """A model behind any server that speaks OpenAI's chat protocol, at --base-url."""
    if base_url is None:
        raise InputError(
            f"openai:{name} needs --base-url, such as http://localhost:8080/v1 or https://api.openai.com/v1"
        )
    from textattack_re.victims.chat import Chat

    chat = Chat(base_url, name, max_reply_tokens, timeout)
    question = Prompt(prompt, label_descriptions or {}, prompt_examples, check_marking(entity_marking, default="none"))
    identity = [chat.address, name, chat.settings]
    victim = Served(labels, question, chat, Calls(identity, not no_cache, concurrency))
    # Other weights can stand behind the same name tomorrow, so the model is not `identified`.
    return Model(victim, hash=digest(identity, question.hash), batch_size=4 * concurrency, uses_gpu=False)


class Served(ZeroShot):
    def __init__(self, labels: Sequence[str] | None, prompt: Prompt, chat: Any, calls: Calls) -> None:
        super().__init__(labels, prompt)
        self.chat, self.calls = chat, calls
        self.gives_only_labels = True
        self._has_asked = self._has_abstained = False

    def __call__(self, examples: list[Example]) -> list[Any]:
        return self._answers(examples, attempt=1)

    def ask_again(self, examples: list[Example]) -> list[Any]:
        """Second replies, which are kept apart from the first."""
        return self._answers(examples, attempt=2)

    def _answers(self, examples: list[Example], attempt: int) -> list[Any]:
        questions = [[self.prompt.messages(example, self.labels), attempt] for example in examples]
        replies = self.calls.replies(questions, lambda question: self.chat.ask(question[0]))
        if not self._has_asked and not self.calls.made:
            log.info("%s", InputError("stored replies are used; if the model behind that name is new, pass --no-cache"))
        self._has_asked = True
        if any(min(alternatives.values()) < 0 for reply in replies for _, alternatives in reply["tokens"]):
            self.gives_only_labels = False
        matcher = LabelMatcher(self.labels)
        labels = [self._label(reply, matcher) for reply in replies]
        if self.gives_only_labels:
            return labels
        pairs = zip(labels, replies, strict=True)
        return [None if label is None else label_scores(label, reply["tokens"], matcher) for label, reply in pairs]

    def _label(self, reply: dict[str, Any], matcher: LabelMatcher) -> str | None:
        label = matcher.label(reply["text"])
        if label is None and not self._has_abstained:
            self._has_abstained = True
            warn_of_abstention(reply["text"])
            if reply["cut"]:
                log.warning(
                    "%s", InputError("that reply was cut off; raise --max-reply-tokens for a model that reasons")
                )
        return label
