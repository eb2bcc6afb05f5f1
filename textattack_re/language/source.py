"""An edit source lists what may change in a sentence. Attacks, augmentation and certificates all ask the same one."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence

from textattack_re.data.example import Edit, Example, Sites


class EditSource(ABC):
    edits_entities = False

    @abstractmethod
    def sites(self, example: Example) -> Sites: ...

    def edits_at(self, example: Example, position: int) -> list[Edit]:
        return next((site for site in self.sites(example) if site[0].end == position + 1), [])

    def accepts(self, original: Example, candidates: Sequence[Example]) -> list[bool]:
        """A check on whole sentences, for what no single edit can show."""
        return [True] * len(candidates)

    @property
    def checks_sentences(self) -> bool:
        return type(self).accepts is not EditSource.accepts


class Union(EditSource):
    """Each position takes an edit from any of the sources. Their checks on whole sentences do not apply."""

    def __init__(self, sources: Iterable[EditSource]) -> None:
        self.sources = list(sources)
        self.edits_entities = any(source.edits_entities for source in self.sources)

    def sites(self, example: Example) -> Sites:
        return group(edit for source in self.sources for site in source.sites(example) for edit in site)


def group(edits: Iterable[Edit]) -> Sites:
    """Edits that end at the same token are alternatives, whether or not they take the article before it along."""
    sites: dict[int, dict[Edit, None]] = defaultdict(dict)
    for edit in edits:
        sites[edit.end][edit] = None
    return [list(sites[end]) for end in sorted(sites)]
