"""An annotated document, the same for every format. Spans count characters, end excluded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from textattack_re.core.errors import ExampleError
from textattack_re.formats.names import Span, same_name

NO_RELATION = "no_relation"
UNTYPED = "Entity"  # written where a format demands a type and the data has none


class Concept(NamedTuple):
    """An entity. Any of its `mentions` can stand in an example, and its `aliases` are only protected."""

    type: str | None
    mentions: Sequence[Span]
    aliases: Sequence[Span] = ()


class Relation(NamedTuple):
    head: str  # the id of an entity
    tail: str
    label: str


class LeftOut(NamedTuple):
    """An annotation that gives no example. With a `label`, it is a relation that recall misses."""

    cause: str
    label: str | None = None


@dataclass
class Document:
    text: str
    id: str = ""
    entities: dict[str, Concept] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    tokens: list[Span] | None = None  # None where the format does not give them, and so for the sentences
    sentence_starts: Sequence[int] | None = None
    passage_starts: Sequence[int] = ()
    is_undirected: bool = False
    is_complete: bool = True  # whether a pair without a relation is known to have none
    is_labelled: bool = True  # a test file may withhold the relations, and its pairs then have no label
    other_spans: list[Span] = field(default_factory=list)  # annotated, but not as entities
    left_out: list[LeftOut] = field(default_factory=list)
    doubtful_pairs: set[tuple[str, str]] = field(default_factory=set)  # linked by what was left out, so not unrelated
    extras: set[str] = field(default_factory=set)  # names what else the record holds, which `convert` loses

    @classmethod
    def of_tokens(cls, sentences: Iterable[Sequence[str]]) -> "Document":
        words: list[str] = []
        tokens, sentence_starts, position = [], [], 0
        for sentence in sentences:
            sentence_starts.append(position)
            words += sentence
            for word in sentence:
                tokens.append((position, position + len(word)))
                position += len(word) + 1
        return cls(" ".join(words), tokens=tokens, sentence_starts=sentence_starts)

    def token_span(self, start: int, end: int) -> Span:
        """The characters of the tokens from `start` to before `end`."""
        tokens = self.tokens or []
        if not 0 <= start < end <= len(tokens):
            raise ExampleError(f"the span [{start}, {end}) is empty or out of range for {len(tokens)} tokens")
        return tokens[start][0], tokens[end - 1][1]

    def span(self, start: int, end: int, name: str | None = None) -> Span:
        """A span of characters, checked against the text and against the `name` that the file gives it."""
        if not 0 <= start < end <= len(self.text):
            raise ExampleError(f"the span [{start}, {end}) is empty or out of range for {len(self.text)} characters")
        words = self.text[start:end]
        if name and name != words and not same_name(name, words):
            raise ExampleError(f"the name {name!r:.60} contradicts its span [{start}, {end}), which is {words!r:.60}")
        if not words.strip():
            raise ExampleError(f"the span [{start}, {end}) holds only white space")
        return start, end

    def add_entity(self, identifier: object, type: str | None, *mentions: Span) -> None:
        if str(identifier) in self.entities:
            raise ExampleError(f"two entities have the id {identifier!r:.60}")
        self.entities[str(identifier)] = Concept(type, sorted(set(mentions)))

    def relate(self, head: object, tail: object, label: object) -> None:
        """Add a relation between entities that must exist."""
        for identifier in (head, tail):
            if str(identifier) not in self.entities:
                raise ExampleError(f"the relation {label!r:.60} names the entity {identifier!r:.60}, which is missing")
        if label is None or not str(label).strip():
            self.left_out.append(LeftOut("no label"))
            self.doubt([(str(head), str(tail))])
        else:
            self.relations.append(Relation(str(head), str(tail), str(label).strip()))

    def relate_if_mentioned(self, head: str, tail: str, label: str) -> None:
        """For formats whose relations join concepts or names, which the text need not mention."""
        if head in self.entities and tail in self.entities:
            self.relate(head, tail, label)
        else:
            self.left_out.append(LeftOut("an entity that the text does not mention", label))

    def doubt(self, pairs: Iterable[tuple[str, str]]) -> None:
        for first, second in pairs:
            self.doubtful_pairs |= {(first, second), (second, first)}

    def link(self, identifiers: Iterable[str], spans: Iterable[Span] = ()) -> None:
        """Note that these entities and `spans` are mentions of the same thing."""
        members = [identifier for identifier in identifiers if identifier in self.entities]
        group = sorted({*spans, *(span for member in members for span in self.entities[member].mentions)})
        for member in members:
            known = self.entities[member].aliases
            self.entities[member] = self.entities[member]._replace(aliases=[*known, *group] if known else group)

    def annotated_spans(self) -> Iterator[Span]:
        yield from self.other_spans
        for entity in self.entities.values():
            yield from entity.mentions

    def words(self, span: Span) -> str:
        return self.text[span[0] : span[1]]
