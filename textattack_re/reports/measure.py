"""Measures each success of a run, and keeps the result in its folder."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rapidfuzz.distance import Levenshtein

from textattack_re.core.errors import InputError, log, reject_unused
from textattack_re.core.example import Example, align
from textattack_re.core.files import PathLike, check_version, read_json, write_json
from textattack_re.core.progress import track
from textattack_re.core.record import SUCCESS
from textattack_re.engine.run_folder import MEASUREMENTS, Run
from textattack_re.formats.opennre import from_row
from textattack_re.language.networks import running_on
from textattack_re.language.tagging import tag
from textattack_re.language.vectors import SMALL_ENCODER
from textattack_re.measures import syntax, text_metrics
from textattack_re.measures.judge import JudgeLike, as_judge
from textattack_re.reports.judging import VALIDITY, new_verdicts, recorded_verdicts

FORMAT_VERSION = 1
_CHUNK = 32
_MAX_REMEMBERED = 20_000
_PARTS = {
    "NN": "noun",
    "VB": "verb",
    "JJ": "adjective",
    "RB": "adverb",
    "IN": "preposition",
    "TO": "preposition",
    "DT": "determiner",
}

Pairs = Sequence[tuple[Example, Example]]
Measure = Callable[[Pairs], list[dict[str, Any]]]


@dataclass(frozen=True)
class Tools:
    """None means the tool that a run was last measured with, or else the default."""

    perplexity_model: str | None = None
    similarity_model: str | None = None
    languagetool: str | None = None
    spacy_model: PathLike | None = None
    text_metrics: bool = True
    device: str | None = None
    judge: bool | JudgeLike | None = None

    def __post_init__(self) -> None:
        if not self.text_metrics:
            reject_unused(
                "with --no-text-metrics",
                perplexity_model=self.perplexity_model,
                similarity_model=self.similarity_model,
                languagetool=self.languagetool,
            )


def plain(example: Example) -> str:
    return " ".join(example.texts)


def _read(run: Run) -> dict[str, Any]:
    path = run.folder / MEASUREMENTS
    return check_version(read_json(path), path, "measurements", FORMAT_VERSION)["kinds"] if path.exists() else {}


def _write(run: Run, kinds: dict[str, Any]) -> None:
    write_json(run.folder / MEASUREMENTS, {"format_version": FORMAT_VERSION, "kinds": kinds})


def known_measurements(run: Run) -> dict[str, Any]:
    """What the run's folder holds already. Verdicts in its records come first, for its summary rests on them."""
    recorded = recorded_verdicts(run)
    return _read(run) | ({VALIDITY: recorded} if recorded else {})


class Measurer(ExitStack):
    """Loads each tool once, when a run first needs it."""

    def __init__(self, tools: Tools) -> None:
        super().__init__()
        self._chosen: dict[str, str | None] = {"edits": None}
        if tools.text_metrics:
            self._chosen |= {
                "perplexity": tools.perplexity_model,
                "similarity": tools.similarity_model,
                "grammar": tools.languagetool,
            }
        if tools.spacy_model:
            self._chosen["syntax"] = str(tools.spacy_model)
        self._tools, self._device = tools, tools.device
        self._judge = as_judge(None if tools.judge is None or isinstance(tools.judge, bool) else tools.judge)
        self._loaded: dict[str, tuple[str, Measure]] = {}

    def start(self) -> None:
        """Load the tools that the user named, so that a bad one fails before any long work."""
        if self._device:
            from textattack_re.victims.network import pick_device

            self.enter_context(running_on(pick_device(self._device)))
        for kind, choice in self._chosen.items():
            if choice:
                self._tool(kind)

    def _tool(self, kind: str) -> tuple[str, Measure]:
        if kind not in self._loaded:
            self._loaded[kind] = getattr(self, f"_{kind}")(self._chosen[kind])
        return self._loaded[kind]

    def __call__(self, run: Run) -> dict[str, Any]:
        """For each kind of measurement: the tool's name, and one row for each success, in order."""
        stored = _read(run)
        for kind, choice in self._chosen.items():
            if kind in stored and choice in (None, stored[kind]["choice"]):
                continue
            try:
                name, measure = self._tool(kind)
            except InputError as error:
                if choice:
                    raise
                log.warning("%s was not measured: %s", kind, error)
                continue
            measured = (row for chunk in _successes(run) for row in measure(chunk))
            rows = list(track(measured, f"measuring {kind}", run.summary["successes"]))
            stored[kind] = {"tool": name, "choice": choice, "rows": rows}
            _write(run, stored)
        known = known_measurements(run)
        if self._needs_judging(known.get(VALIDITY)) and (verdicts := self._judge_run(run)):
            known[VALIDITY] = verdicts
            _write(run, stored | {VALIDITY: verdicts})
        return known

    def _needs_judging(self, known: dict[str, Any] | None) -> bool:
        is_current = known is not None and self._judge.hash is not None and known["choice"] == self._judge.hash
        if self._tools.judge is not None:
            return bool(self._tools.judge) and not is_current
        is_ours_but_older = known is not None and known["choice"] is not None and not is_current
        return self._tools.text_metrics and (known is None or is_ours_but_older)

    def _judge_run(self, run: Run) -> dict[str, Any] | None:
        successes = (record for record in run.records() if record["status"] == SUCCESS)
        try:
            return new_verdicts(run, self._judge, track(successes, "judging", run.summary["successes"]))
        except InputError as error:
            if self._tools.judge:
                raise
            log.warning("%s was not measured: %s", VALIDITY, error)
            return None

    def _edits(self, _: None) -> tuple[str, Measure]:
        def describe(original: Example, perturbed: Example) -> dict[str, Any]:
            tags = tag(original.tokens)
            changed = [tags[i] for edit in align(original, perturbed) for i in range(edit.start, edit.end)]
            return {
                "distance": Levenshtein.distance(plain(original), plain(perturbed)),
                "parts": [_PARTS.get(t[:2], "other") for t in changed],
            }

        return "RapidFuzz", lambda pairs: [describe(*pair) for pair in pairs]

    def _perplexity(self, choice: str | None) -> tuple[str, Measure]:
        name = choice or text_metrics.GPT2
        text_metrics.perplexities([], name, self._device)
        both = _remembering(lambda texts: text_metrics.perplexities(texts, name, self._device))
        return name.rstrip("/").rpartition("/")[2], lambda pairs: [
            {"before": old, "after": new} for old, new in both(pairs)
        ]

    def _similarity(self, choice: str | None) -> tuple[str, Measure]:
        name = choice or SMALL_ENCODER

        def measure(pairs: Pairs) -> list[dict[str, Any]]:
            firsts, seconds = ([plain(example) for example in side] for side in zip(*pairs, strict=True))
            return [{"cosine": cosine} for cosine in text_metrics.cosines(firsts, seconds, name)]

        return text_metrics.sentence_encoder(name)[0], measure

    def _grammar(self, choice: str | None) -> tuple[str, Measure]:
        name, check = self.enter_context(text_metrics.grammar_checker(choice))
        both = _remembering(lambda texts: list(map(check, texts)))
        return name, lambda pairs: [{"new_errors": (new - old).total()} for old, new in both(pairs)]

    def _syntax(self, choice: str) -> tuple[str, Measure]:
        name, parser = syntax.load_parser(choice)
        return name, lambda pairs: [syntax.compare_parses(parser, *pair) for pair in pairs]


def _remembering(measure: Callable[[list[str]], list[Any]]) -> Callable[[Pairs], list[tuple[Any, Any]]]:
    """Every attack starts from the same originals, so a text is measured once."""
    known: dict[str, Any] = {}

    def both(pairs: Pairs) -> list[tuple[Any, Any]]:
        if len(known) > _MAX_REMEMBERED:
            known.clear()
        texts = [(plain(original), plain(perturbed)) for original, perturbed in pairs]
        fresh = [text for text in dict.fromkeys(text for pair in texts for text in pair) if text not in known]
        known.update(zip(fresh, measure(fresh), strict=True))
        return [(known[old], known[new]) for old, new in texts]

    return both


def _successes(run: Run) -> Iterator[Pairs]:
    pairs = ((from_row(r["original"]), from_row(r["perturbed"])) for r in run.records() if r["status"] == SUCCESS)
    return iter(lambda: list(islice(pairs, _CHUNK)), [])
