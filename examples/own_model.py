"""The least that a model needs: textattack-re attack --model examples/own_model.py:model ...

This one counts cue words for the demo's six relations.
"""

CUES = {
    "founded": {"founded", "founder", "started", "built"},
    "works for": {"works", "job", "salary", "employee"},
    "born in": {"born", "birthplace", "native"},
    "died in": {"died", "death", "killed"},
    "based in": {"based", "headquarters", "occupies", "registered"},
    "bought": {"bought", "acquisition", "absorbed", "offer"},
}


class CueWords:
    labels = tuple(CUES)

    def __call__(self, examples):
        counts = [
            [0.1 + len(cues & {token.lower() for token in example.tokens}) for cues in CUES.values()]
            for example in examples
        ]
        return [[count / sum(row) for count in row] for row in counts]


model = CueWords()
