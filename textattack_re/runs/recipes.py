"""Builds a recipe's edits and search from the user's settings."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textattack_re.data.example import EditSet, Example, Sites
from textattack_re.data.tokenize import from_text
from textattack_re.defense.clusters import Clusters
from textattack_re.errors import CannotRun, InputError, reject_unused, unknown
from textattack_re.language.names import EntityNames
from textattack_re.language.source import EditSource, Union, group
from textattack_re.language.strict import Strict
from textattack_re.language.synonyms import Synonyms
from textattack_re.language.tagging import load_tagger
from textattack_re.language.typos import Typos
from textattack_re.language.words import FORBIDDEN
from textattack_re.runs.catalogue import BUILT_IN, ENUMERATING, RECIPES
from textattack_re.runs.settings import Settings
from textattack_re.search import SEARCHES
from textattack_re.search.goal import Aim, Scores
from textattack_re.search.problem import MAX_COMBINATIONS, Problem
from textattack_re.search.supervise import Outcome, supervise
from textattack_re.victims.model import Model


def require_listed_edits(name: str) -> None:
    if name in BUILT_IN:
        raise InputError(f"{name} does not list its edits in advance; here, choose from: {', '.join(RECIPES)}")


def edit_source(settings: Settings, examples: Iterable[Example] = ()) -> EditSource:
    """The edits of a recipe, or of several joined by "+". Entity swaps take their names from `examples`."""
    names = settings.recipe.split("+")
    for name in names:
        require_listed_edits(name)
    sources = [_source(name, settings, examples) for name in names]
    return sources[0] if len(sources) == 1 else Union(sources)


def for_enumeration(source: EditSource, clusters: Clusters | None) -> Union:
    """The same reachable encodings, without listing the hundreds of typos that share each."""
    sources = source.sources if isinstance(source, Union) else [source]
    return Union(replace(s, encode=clusters.encode_word) if clusters and isinstance(s, Typos) else s for s in sources)


def _source(name: str, settings: Settings, examples: Iterable[Example]) -> EditSource:
    recipe, protected = RECIPES[name], frozenset(settings.protected_words)
    if recipe.edits == "names":
        return EntityNames(examples, settings.random_seed)
    if recipe.edits == "typos":
        return Typos(protected)
    load_tagger(tagger := settings.tagger or "packaged")
    forbidden = frozenset(FORBIDDEN if settings.forbidden_words is None else settings.forbidden_words)
    kind = Strict if recipe.edits == "strict" else Synonyms
    return kind(settings.word_classes or recipe.word_classes, forbidden, protected, tagger, deep=recipe.edits == "deep")


@dataclass(frozen=True)
class SearchPlan:
    """A search by name, with its limits."""

    name: str
    seed: int
    max_edits: int | None = None
    max_combinations: int | None = None

    def __post_init__(self) -> None:
        if self.name not in SEARCHES:
            raise unknown("search", self.name, SEARCHES)
        if self.name not in ENUMERATING:
            reject_unused(f"with the {self.name} search", max_combinations=self.max_combinations)

    @classmethod
    def of(cls, settings: Settings) -> "SearchPlan":
        name = settings.search or RECIPES[settings.recipe.split("+")[0]].search
        return cls(name, settings.random_seed, settings.max_edits, settings.max_combinations)

    def check(self, model: Model | None, clusters: Clusters | None) -> None:
        """`model` is None for a TextAttack wrapper that is not ours."""
        if self.name == "gradient":
            if model is None:
                raise CannotRun("the gradient search needs a Hugging Face model or a RelationModelWrapper")
            model.require_gradients("the gradient search")
        if self.name == "cluster-aware" and clusters is None:
            raise CannotRun("the cluster-aware search needs a defended model; pass --clusters, or use re-worst-case")

    def problem(
        self, example: Example, sites: Sites, aim: Aim, probabilities: np.ndarray, model: Model | None
    ) -> Problem:
        labels, clusters = (model.labels, model.clusters) if model else ((), None)
        cap = self.max_combinations or MAX_COMBINATIONS
        return Problem(example, sites, aim, probabilities, labels, self.seed, self.max_edits, cap, model, clusters)


def start_search(
    plan: SearchPlan, source: EditSource, problem: Problem, budget: float
) -> Generator[list[EditSet], Scores, Outcome]:
    """A supervised search in which the source's check on whole sentences applies, as a TextAttack constraint would."""
    if not source.checks_sentences:
        return supervise(SEARCHES[plan.name], problem, budget)

    def allowed(batch: Sequence[EditSet]) -> list[bool]:
        return source.accepts(problem.example, [problem.example.apply(edits) for edits in batch])

    singles = [(edit,) for site in problem.sites for edit in site]
    sites = group(edit for (edit,), ok in zip(singles, allowed(singles), strict=True) if ok)
    return supervise(SEARCHES[plan.name], replace(problem, sites=sites), budget, allowed)


def substitutes(text: str, start: int, end: int, recipe: str = "re-fast") -> list[str]:
    """The inflected words that a recipe would try in place of `text[start:end]`."""
    if not 0 <= start < end <= len(text):
        raise InputError(f"[{start}, {end}) is empty or out of range for {len(text)} characters")
    source, example = edit_source(Settings(recipe)), from_text(text, breaks=(start, end))
    if (start, end) not in (offsets := example.offsets()):
        raise InputError(f"{text[start:end]!r} is not one word")
    edits = source.edits_at(example, offsets.index((start, end)))
    accepted = source.accepts(example, [example.apply([edit]) for edit in edits])
    return [edit.new[-1] for edit, ok in zip(edits, accepted, strict=True) if ok]
