"""What a user can set for an attack. It imports little, because `--help` reads it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from textattack_re.errors import InputError, reject_unused, require_at_least, unknown
from textattack_re.runs.catalogue import BUILT_IN, RECIPES, takes

DEFAULT_SEED = 765  # TextAttack's, so that all three ways to run agree


@dataclass(frozen=True)
class Settings:
    recipe: str = "re-fast"
    goal: str = "untargeted"
    target_label: str | None = None
    no_relation_label: str | None = None
    query_budget: int | None = None
    random_seed: int = DEFAULT_SEED
    word_classes: str | None = None
    search: str | None = None
    max_edits: int | None = None
    max_combinations: int | None = None
    forbidden_words: Sequence[str] | None = None
    protected_words: Sequence[str] = ()
    tagger: str | None = None
    word_vectors: str | None = None
    sentence_encoder: str | None = None

    def __post_init__(self) -> None:
        for recipe in self.recipe.split("+"):
            if recipe not in RECIPES and recipe not in BUILT_IN:
                raise unknown("recipe", recipe, [*RECIPES, *BUILT_IN])
        require_at_least(
            1, query_budget=self.query_budget, max_edits=self.max_edits, max_combinations=self.max_combinations
        )
        require_at_least(0, random_seed=self.random_seed)
        if self.word_classes is not None:
            if not self.word_classes or not set(self.word_classes.upper()) <= set("NVJR"):
                raise InputError(f"--word-classes takes letters from NVJR, not {self.word_classes!r}")
            object.__setattr__(self, "word_classes", self.word_classes.upper())
        for name in ("forbidden_words", "protected_words"):
            if isinstance(words := getattr(self, name), str):
                raise InputError(f"{name} must be a list of words, not one string")
            if words is not None:
                object.__setattr__(self, name, tuple(sorted({word.lower() for word in words})))
        for field in fields(self):
            if not any(takes(recipe, field.name, self.search) for recipe in self.recipe.split("+")):
                reject_unused(f"with {self.recipe}", **{field.name: getattr(self, field.name)})

    @classmethod
    def of(cls, **options: Any) -> "Settings":
        names = [field.name for field in fields(cls)]
        for name in options:
            if name not in names:
                raise unknown("setting", name, names)
        return cls(**options)
