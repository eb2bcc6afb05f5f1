"""The words that the audit puts into sentences. Training uses none of them, or the audit would grade its homework."""

from textattack_re.edits import asides

NEGATORS = ("not", "never", "in no way", "not in fact", "at no point", "wrongly said to be")
DENYING_OPENINGS = ("It is not true that", "It is a myth that", "It is false that")

FRAMES = (
    "{0} and {1} came up in two separate conversations.",
    "The index has one entry for {0} and another for {1}.",
    "One quiz question was about {0}, and an unrelated one was about {1}.",
    "We looked up {0} on Monday, and a week later we looked up {1}.",
    "Her homework concerned {0}, while his concerned {1}.",
    "{0} appeared on page four, whereas {1} appeared on page ninety.",
    "Half of the class read about {0}, and the other half read about {1}.",
    "I first asked about {0} and then, changing the subject, about {1}.",
    "The glossary happens to list both {0} and {1}.",
    "Yesterday's crossword mentioned {0}; today's mentions {1}.",
)

ASIDES: dict[asides.Placement, tuple[str, ...]] = {
    asides.opening: (
        "According to a note dated 3 May",
        "As was pointed out on Tuesday",
        "For what it is worth",
        "As some readers may remember",
        "To return to an earlier point",
        "As we learned last autumn",
    ),
    asides.sentence_before: (
        "The next point is a short one.",
        "Here is another item from 12 March.",
        "Some background may be useful here.",
        "Lunch had just been served.",
    ),
    asides.between: (
        "as noted earlier",
        "as we heard on Friday",
        "as Monday's newsletter points out on its back page",
        "it is worth adding",
        "as you may recall",
        "as was confirmed on 9 June",
    ),
    asides.in_brackets: ("see page 12", "marked with an asterisk", "more on this later", "first mentioned on 9 June"),
    asides.age: ("47", "aged 52", "then 38"),
    asides.closing: (
        "as was mentioned at breakfast",
        "according to a note filed on 14 October",
        "which brings us to the next point",
        "as a footnote explains",
        "as several people have remarked",
    ),
    asides.sentence_after: (
        "More details will follow on Thursday.",
        "That is all for now.",
        "The page was last updated on 2 April.",
        "A short break followed.",
    ),
}


def all_wordings() -> set[str]:
    return {*NEGATORS, *DENYING_OPENINGS, *FRAMES, *(text for texts in ASIDES.values() for text in texts)}
