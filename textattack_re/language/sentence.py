"""An example with two entities, as the edits that must stay grammatical see it."""

import functools

from textattack_re.core.example import Edit, Entity, Example
from textattack_re.formats.tokenize import from_text
from textattack_re.language import lexicon
from textattack_re.language.casing import hides_names
from textattack_re.language.name_lists import name_class
from textattack_re.language.tagging import tag
from textattack_re.language.words import STOP_WORDS

QUOTES = frozenset(['"', "'", "`", "``", "''", "“", "”", "‘", "’"])
STOPS = frozenset(".!?")
NOUNS = frozenset(["NN", "NNS", "NNP", "NNPS"])
FINITE = frozenset(["VBD", "VBZ", "VBP", "MD"])
MODIFIERS = NOUNS | {"JJ", "JJR", "JJS", "CD"}
DETERMINERS = frozenset(["DT", "PDT", "PRP$"])
_TITLES = frozenset("mr mrs ms dr prof st mt gen gov sen rep rev lt col sgt capt jr sr no vs etc inc co corp".split())


class Sentence:
    """`first` and `second` are the entities in the order of the text. `words` are the tokens in lower case."""

    def __init__(self, example: Example) -> None:
        self.example, self.tokens = example, example.tokens
        self.first, self.second = sorted(example.entities, key=lambda entity: entity.start)
        self.words = [token.lower() for token in self.tokens]
        self.spans = (*example.entities, *example.mentions)
        self.is_lower_case = list(self.tokens) == self.words
        self.capitals_mark_names = not self.is_lower_case and not self._is_all_capitals_or_a_headline()

    def _is_all_capitals_or_a_headline(self) -> bool:
        return hides_names(self.tokens) and (self._is_shouted or not STOP_WORDS.isdisjoint(self.words))

    @functools.cached_property
    def _is_shouted(self) -> bool:
        return self.example.text.isupper()

    @functools.cached_property
    def tags(self) -> list[str]:
        """Penn Treebank tags, mended by what the entities give away."""
        tags = list(tag(self.tokens))
        for start, end, _ in self.spans:
            tags[start:end] = [each if each in NOUNS else "NN" for each in tags[start:end]]
        for position, word in enumerate(self.words):
            if word in QUOTES and tags[position] != "POS":
                tags[position] = '"'
            elif not any(map(str.isalnum, word)) and tags[position] != "POS":
                tags[position] = word
        # The tagger takes "causes" in "smoke causes the fire" for a noun.
        after = self.first.end
        if tags[after] == "NNS" and after + 1 < len(tags) and FINITE.isdisjoint(tags):
            is_verb = any(lexicon.inflected(base, "VBZ") for base in lexicon.bases(self.words[after], "v"))
            tags[after] = "VBZ" if is_verb and tags[after - 1] != "NNS" and self.word(after + 1) != "of" else "NNS"
        return tags

    def word(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def tag(self, position: int) -> str:
        return self.tags[position] if 0 <= position < len(self.words) else ""

    def is_stop(self, position: int) -> bool:
        """Whether this token ends a sentence, and not an abbreviation."""
        if self.word(position) not in STOPS or self.splits_a_name(position + 1):
            return False
        if not any(map(str.isalnum, "".join(self.words[position + 1 : position + 4]))):
            return True
        before = self.word(position - 1)
        return len(before) > 1 and before not in _TITLES and not self.tokens[position + 1][:1].isdigit()

    @functools.cached_property
    def start(self) -> int:
        """Where the sentence with the first entity starts, since a text may have several."""
        return next((i + 1 for i in range(self.first.start - 1, -1, -1) if self.is_stop(i)), 0)

    @functools.cached_property
    def end(self) -> int:
        """The stop of the sentence with the second entity, or else the end of the text."""
        return next((i for i in range(self.second.end, len(self.words)) if self.is_stop(i)), len(self.words))

    def splits_a_name(self, place: int) -> bool:
        """Whether words put before this token would land inside an entity, a mention or a word."""
        if any(span.start < place < span.end for span in self.spans):
            return True
        if not 0 < place < len(self.words):
            return False
        edges = self.words[place - 1][-1:] + self.words[place][:1]
        return not self.example.spacing[place] and edges.replace("-", "a").replace("/", "a").isalnum()

    def is_name(self, entity: Entity) -> bool:
        """A proper name, as opposed to a common noun."""
        words = self.words[entity.start : entity.end]
        has_capital = [token != token.lower() for token in self.tokens[entity.start : entity.end]]
        if self.capitals_mark_names and (any(has_capital[1:]) or not has_capital[0] or not self.opens(entity.start)):
            return any(has_capital)
        if name_class(" ".join(words)) or name_class(words[0]):
            return True
        return not is_listed(words[-1])

    def opens(self, position: int) -> bool:
        """Whether a capital here may only be that of a sentence's start."""
        return position == 0 or self.is_stop(position - 1) or (position == 1 and self.word(0) in QUOTES)

    def phrase_start(self, entity: Entity) -> int:
        """Where the noun phrase around an entity starts."""
        position = entity.start
        while self.tag(position - 1) in MODIFIERS | {"POS", '"', "-"}:
            position -= 1
        while self.tag(position - 1) in DETERMINERS:
            position -= 1
        return position

    def edit(self, start: int, end: int, text: str) -> Edit:
        """Puts `text` in place of these tokens, in the letter case of the corpus."""
        new = from_text(text.lower() if self.is_lower_case else text.upper() if self._is_shouted else text)
        return Edit(start, end, new.tokens, new.spacing[1:-1] if self.example.gaps else None)

    def preceded_by(self, text: str) -> Edit | None:
        """Starts the sentence with `text`. Its first word loses its capital, unless that is a name's."""
        start, token = self.start, self.tokens[self.start]
        if not token[:1].isalpha():
            return None
        entity = next((span for span in self.spans if span.start == start), None)
        if entity:
            return self.edit(start, start, text) if token.islower() or self.is_name(entity) else None
        if token.islower() or token == "I" or self._is_shouted:
            return self.edit(start, start, text)
        if self.tag(start) in ("NNP", "NNPS") and (self.tag(start + 1) == "NNP" or not is_common_noun(token.lower())):
            return self.edit(start, start, text)
        is_ordinary = self.words[start] in STOP_WORDS or self.tag(start) in ("DT", "IN", "RB", "NNS", "VBG", "VBN")
        if is_ordinary and token.istitle() and self.tag(start) != "CC" and self.capitals_mark_names:
            return self.edit(start, start + 1, f"{text} {token.lower()}")
        return None


def is_common_noun(word: str) -> bool:
    return bool(lexicon.lemma("n", word) or lexicon.bases(word, "n"))


def is_listed(word: str) -> bool:
    """Whether WordNet has a lower-case word, in any class and form."""
    return any(lexicon.lemma(kind, word) or lexicon.bases(word, kind) for kind in lexicon.CLASSES)


@functools.lru_cache(64)
def read(example: Example) -> Sentence | None:
    """None unless the example has two entities that do not overlap."""
    if not example.entities or example.pair_start is not None:
        return None
    first, second = sorted(example.entities, key=lambda entity: entity.start)
    return Sentence(example) if first.end <= second.start else None
