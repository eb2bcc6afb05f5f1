"""Dependency parses before and after an attack, by spaCy."""

from typing import Any

from rapidfuzz.distance import Levenshtein

from textattack_re.core.errors import InputError, first_line, import_extra
from textattack_re.core.example import Example
from textattack_re.language.vectors import encodable


def load_parser(name: str) -> tuple[str, Any]:
    spacy = import_extra("spacy", "syntax")
    try:
        parser = spacy.load(name, exclude=["ner", "lemmatizer"])
    except OSError as error:
        raise InputError(f"--spacy-model {name}: {first_line(error)}") from error
    return f"spaCy {parser.meta['lang']}_{parser.meta['name']} {parser.meta['version']}", parser


def _parse(parser: Any, example: Example) -> Any:
    from spacy.tokens import Doc

    words = [encodable(token) or " " for token in example.tokens]
    return parser(Doc(parser.vocab, words, sent_starts=[position == 0 for position in range(len(words))]))


def compare_parses(parser: Any, original: Example, perturbed: Example) -> dict[str, Any]:
    """Attachment scores with the original's parse as the truth, and whether the words that govern were edited."""
    before, after = _parse(parser, original), _parse(parser, perturbed)
    moved: dict[int, int] = {}
    for step in Levenshtein.opcodes(original.tokens, perturbed.tokens):
        moved.update(zip(range(step.src_start, step.src_end), range(step.dest_start, step.dest_end), strict=False))

    def edited(position: int) -> bool:
        return position not in moved or original.tokens[position] != perturbed.tokens[moved[position]]

    attached = [word for word in before if word.i in moved and after[moved[word.i]].head.i == moved.get(word.head.i)]
    found = {
        "uas": len(attached) / len(before),
        "las": sum(word.dep_ == after[moved[word.i]].dep_ for word in attached) / len(before),
        "root_changed": edited(before[:].root.i),
    }
    for role, entity in zip(("head", "tail"), original.entities, strict=False):
        root = before[entity.start : entity.end].root
        found |= {
            f"{role}_governor_changed": root.head.i != root.i and edited(root.head.i),
            f"{role}_relation": root.dep_,
        }
    return found
