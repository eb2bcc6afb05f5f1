from hypothesis import strategies as st

from textattack_re import Entity, Example

WORDS = ["the", "A", "an", "old", "firm", "Pump", "pump", "bought", "quickly", "expert", "not", "two", "sits", "in"]
WORDS += ["St.", "n't", "IL-6", "SUBJ-ORG", ",", "U.K.", "hums"]
AWKWARD = ["New York", "\n ", "⟦", "⟫", "<SPLIT>", "[UNK]", "İstanbul", "中文", "\ue000", ""]


@st.composite
def examples(draw, words=WORDS + AWKWARD, max_size=10):
    """Any two spans: nested, overlapping, adjacent or tail first."""
    tokens = ["firm", *draw(st.lists(st.sampled_from(words), min_size=1, max_size=max_size))]

    def entity():
        start = draw(st.integers(0, len(tokens) - 1))
        return Entity(start, draw(st.integers(start + 1, min(start + 3, len(tokens)))))

    return Example(tuple(tokens), entity(), entity(), "founded")
