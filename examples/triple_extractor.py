"""An end-to-end extractor as a model: textattack-re audit --model examples/triple_extractor.py:model ...

This one finds its own entities, with patterns for the demo's six relations. Put your own function in its place.
"""

import re

from textattack_re import TripleExtractor

NAME = r"[A-Z]\w+(?: [A-Z]\w+)*"
CUES = {
    "founded": "founded|started|built",
    "works for": "works|joined|employee",
    "born in": "born|native",
    "died in": "died|killed",
    "based in": "based|headquarters",
    "bought": "bought|absorbed",
}


def extract(text):
    """Each end is a name or, as here, a span of characters."""
    names = list(re.finditer(NAME, text))
    for head in names:
        for tail in names:
            for relation, cue in CUES.items():
                if re.search(cue, text[head.end() : tail.start()]):
                    yield head.span(), relation, tail.span()


model = TripleExtractor(extract, labels=list(CUES))
