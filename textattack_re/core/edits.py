"""The contract of a kind of edit. Attacks, augmentation, training and certificates all ask the same one."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

from textattack_re.core.example import Edit, Example, Sites


class Links(NamedTuple):
    """What a kind of edit does to a word, whatever its sentence. Clusters are built from that."""

    replacements: Callable[[str, str], Iterable[str]] | None = None  # from a lower-case word and its tag
    typos: bool = False
    is_wide: bool = False  # so many that only hiding most words gives a certificate


@dataclass(frozen=True)
class Edits(ABC):
    """Called with an example, it gives the single edits. It protects the entities, unless it `edits_entities`."""

    edits_entities: ClassVar[bool] = False
    keeps_meaning: ClassVar[bool] = True  # whether that is the aim, so that a judge of wording has something to say
    needs_data: ClassVar[bool] = False  # it must be given the data set, by `fitted`
    is_slow: ClassVar[bool] = False  # listing runs a neural network, so few examples are worked on at once
    usual_variants: ClassVar[int] = 2  # how many of each example `augment` writes, unless told
    options: ClassVar[tuple[str, ...]] = ()  # its fields that the flags of the same names set

    def __call__(self, example: Example) -> Iterator[Edit]:
        return (edit for site in self.sites(example) for edit in site)

    @abstractmethod
    def sites(self, example: Example) -> Sites:
        """The edits as `group` would arrange them."""

    def edits_at(self, example: Example, position: int) -> list[Edit]:
        """Those that replace the word at `position`."""
        return [edit for edit in self(example) if edit.start <= position == edit.end - 1 and edit.new]

    def configured(self, **options: Any) -> Self:
        return replace(self, **{name: options[name] for name in self.options if options.get(name) is not None})

    def fitted(self, examples: Iterable[Example], seed: int) -> Self:
        return self

    def for_encoder(self, encode_word: Callable[[str], str]) -> Self:
        """Edits that reach the same encodings, and may be fewer."""
        return self

    def for_training(self) -> Self:
        """These edits or more, listed quickly enough for every sentence of a training set."""
        return self

    def links(self) -> Links | None:
        """None where a word's replacements depend on its sentence."""
        return None


def group(edits: Iterable[Edit]) -> Sites:
    """Replacements that end at the same token are alternatives, and so are insertions at the same place.

    Edits of different sites combine, unless they overlap.
    """
    sites: dict[tuple[int, bool], dict[Edit, None]] = defaultdict(dict)
    for edit in edits:
        sites[edit.end, edit.start == edit.end][edit] = None
    return [list(sites[place]) for place in sorted(sites)]
