"""What a user can set for a recipe. A run folder stores it. It imports little, because `--help` reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from textattack_re.core.checked import Count, Natural
from textattack_re.core.errors import InputError

DEFAULT_SEED = 765  # TextAttack's, so that all three ways to run agree


@dataclass(frozen=True)
class Settings:
    """None leaves the choice to the recipe."""

    goal: str | None = None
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
        if self.word_classes is not None:
            if not self.word_classes or not set(self.word_classes.upper()) <= set("NVJR"):
                raise InputError(f"--word-classes takes letters from NVJR, not {self.word_classes!r}")
            object.__setattr__(self, "word_classes", self.word_classes.upper())
        if self.forbidden_words is not None:
            object.__setattr__(self, "forbidden_words", _sorted_lower(self.forbidden_words))
        object.__setattr__(self, "protected_words", _sorted_lower(self.protected_words or ()))


def _sorted_lower(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({word.lower() for word in words}))


class SettingOptions(TypedDict, total=False):
    """The same as keyword arguments, for the TextAttack classes."""

    goal: str | None
    target_label: str | None
    no_relation_label: str | None
    query_budget: Count | None
    random_seed: Natural
    word_classes: str | None
    search: str | None
    max_edits: Count | None
    max_combinations: Count | None
    forbidden_words: Sequence[str] | None
    protected_words: Sequence[str] | None
    tagger: str | None
    word_vectors: str | None
    sentence_encoder: str | None
