"""A server that speaks OpenAI's chat protocol, through the official client."""

import os
import threading
from typing import Any
from urllib.parse import urlsplit

import msgspec
import openai

from textattack_re.core.errors import ExampleError, InputError, Outage, first_line, log
from textattack_re.core.record import MODEL_RAISED

_LONGEST_DUMMY_KEY = 10
_RETRIES = 5  # the client waits as Retry-After says, or else twice as long each time
_REFUSALS = (400, 413, 422)  # of one request, where other errors are the server's or the account's
_LENGTHS = ("max_tokens", "max_completion_tokens")  # more servers know the first; OpenAI's reasoning models refuse it
_UNLIKELY = -20.0  # alternatives below this log-probability are not worth keeping


class _Token(msgspec.Struct):
    token: str
    logprob: float | None = None
    top_logprobs: "list[_Token] | None" = None


class _Logprobs(msgspec.Struct):
    content: list[_Token] | None = None


class _Part(msgspec.Struct):
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None


class _Choice(msgspec.Struct):
    message: _Message | None = None
    delta: _Message | None = None
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class Chat:
    def __init__(self, base_url: str, model: str, max_reply_tokens: int, timeout: float) -> None:
        self.address, self._model = _checked_address(base_url), model
        self.settings = {"temperature": 0, "max_tokens": max_reply_tokens, "logprobs": True, "top_logprobs": 20}
        self._accepted: dict[str, Any] | None = None
        self._answered = 0
        self._first_request = threading.Lock()
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("OPENAI_API_KEY holds a line break or a character that no key has")
        # Text goes only to the address: no redirect is followed, and no proxy sees it unencrypted.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=self.address.startswith("https"))
        self._client = openai.OpenAI(
            api_key=self._key or "none", base_url=self.address, timeout=timeout, max_retries=_RETRIES, http_client=http
        )

    def ask(self, messages: Any) -> dict[str, Any]:
        """The reply's `text`, whether it was `cut` off, and its `tokens`, each with its alternatives."""
        try:
            with self._first_request:
                if self._accepted is None:
                    return self._negotiate(messages)
            return self._wait_for_turn(messages, self._accepted)
        except openai.OpenAIError as error:
            raise self._explain(error) from None  # the cause might hold the key

    def _wait_for_turn(self, messages: Any, settings: dict[str, Any]) -> dict[str, Any]:
        """A rate limit is no outage for as long as other requests get through."""
        while True:
            answered = self._answered
            try:
                return self._request(messages, settings)
            except openai.RateLimitError:
                if self._answered == answered:
                    raise

    def _negotiate(self, messages: Any) -> dict[str, Any]:
        """Servers differ in the settings that they refuse, so the first request goes without those that they name."""
        settings: dict[str, Any] = dict(self.settings)
        while True:
            try:
                reply = self._request(messages, settings)
            except openai.APIStatusError as error:
                if error.status_code not in (*_REFUSALS, 403) or (fewer := _without_refused(settings, error)) is None:
                    raise
                settings = fewer
            else:
                sent = {*settings, *(_LENGTHS if "max_completion_tokens" in settings else ())}
                if dropped := [name for name in self.settings if name not in sent]:
                    log.info("the server refuses %s, so requests go without", " and ".join(dropped))
                self._accepted = settings
                return reply

    def _request(self, messages: Any, settings: dict[str, Any]) -> dict[str, Any]:
        create = self._client.chat.completions.with_raw_response.create
        response = create(model=self._model, messages=messages, **settings)
        bodies = [response.text]
        if "event-stream" in response.headers.get("content-type", ""):  # `transformers serve` streams unasked
            events = [line[5:].strip() for line in response.text.split("\n") if line.startswith("data:")]
            bodies = [event for event in events if event != "[DONE]"]
        try:
            choices = [choice for body in bodies for choice in msgspec.json.decode(body, type=_Completion).choices[:1]]
        except msgspec.DecodeError:
            choices = []
        if not choices:
            raise Outage(f"{self.address} answered with no chat completion: {self._redacted(response.text)[:200]!r}")
        self._answered += 1
        tokens = [token for choice in choices if choice.logprobs for token in choice.logprobs.content or ()]
        text = "".join(map(_text_of, choices))
        return {
            # Local servers are given keys such as "none", which may be a label too.
            "text": self._redacted(text) if len(self._key) > _LONGEST_DUMMY_KEY else text,
            "cut": choices[-1].finish_reason == "length",
            "tokens": [[token.token, _alternatives(token)] for token in tokens],
        }

    def _explain(self, error: openai.OpenAIError) -> Exception:
        cause, status = self._redacted(first_line(error))[:300], getattr(error, "status_code", 0)
        if status in _REFUSALS:
            return ExampleError(MODEL_RAISED + cause)
        if status in (401, 403):
            state = "the key in OPENAI_API_KEY was refused" if self._key else "OPENAI_API_KEY is not set"
            return InputError(f"{self.address}: {state} ({cause})")
        if status in (404, 405):
            return InputError(f"{self.address}: check the model's name, and that --base-url ends as in /v1 ({cause})")
        if 300 <= status < 400:
            return InputError(f"{self.address} redirects elsewhere, and text goes only to the --base-url that you name")
        if status == 429:
            return Outage(f"{self.address} limits the rate ({cause}); the same command resumes, or lower --concurrency")
        if isinstance(error, openai.APITimeoutError):
            return Outage(
                f"{self.address} is not answering in time; the same command resumes, "
                "and a slow server needs a longer --timeout or a lower --concurrency"
            )
        return Outage(f"{self.address} is not answering ({cause}); once it is back, the same command resumes")

    def _redacted(self, text: str) -> str:
        return text.replace(self._key, "[the key]") if self._key else text


def _checked_address(base_url: str) -> str:
    try:
        parts = urlsplit(base_url.strip())
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise InputError("--base-url must be an address such as http://localhost:8080/v1")
    if parts.username or parts.password or parts.query:
        raise InputError("--base-url is stored with the run, so it takes no password or query; set OPENAI_API_KEY")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


def _without_refused(settings: dict[str, Any], error: Exception) -> dict[str, Any] | None:
    """The next settings to try. If the error names none, log-probabilities are the likeliest cause."""
    named = [name for name in ("temperature", *_LENGTHS) if name in settings and name in str(error)]
    if named == ["max_tokens"] and "max_completion_tokens" in str(error):
        return {"max_completion_tokens" if name == "max_tokens" else name: value for name, value in settings.items()}
    if not named and "logprobs" not in settings:
        return None
    if not named and "top_logprobs" in str(error) and settings["top_logprobs"] > 5:
        return settings | {"top_logprobs": 5}
    return {name: value for name, value in settings.items() if name not in (named or ("logprobs", "top_logprobs"))}


def _text_of(choice: _Choice) -> str:
    content = (choice.message or choice.delta or _Message()).content or ""
    return content if isinstance(content, str) else "".join(part.text for part in content)


def _alternatives(token: _Token) -> dict[str, float]:
    others = (other for other in token.top_logprobs or () if other.token != token.token)
    likely = {other.token: other.logprob for other in others if other.logprob is not None and other.logprob > _UNLIKELY}
    return likely | {token.token: token.logprob or 0.0}
