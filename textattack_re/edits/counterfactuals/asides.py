"""Words that do not bear on the relation, before, between and after the entities. Some deny other things."""

import random

from textattack_re.core.example import Example
from textattack_re.edits import asides
from textattack_re.edits.counterfactuals.grammar import Grammar, capitalised
from textattack_re.edits.counterfactuals.kind import Context, Kind, register_kind
from textattack_re.edits.counterfactuals.own_sentences import OwnSentences
from textattack_re.language.sentence import read

WORDINGS = Grammar(
    remark="""
        [frankly|oddly|luckily|sadly|naturally|curiously|admittedly|interestingly|in short|after all|for the record]
        [not surprisingly|no doubt|to nobody's surprise|make no mistake|not for the first time|needless to say]
        as <someone> [explained|recalled|remarked|wrote|gathered|later heard|told us|had guessed] [<when>|]
        [judging by|going by|to quote|on the word of|as stated in] [the|an old|a recent|her|their] <document>
        <when>
        [while|although|just as|long before|shortly after|even though] <event>
    """,
    closing="""
        <remark>
        [and|but|though|while] <event>
        <someone> [said|added|wrote|explained|recalled] [<when>|]
        which [surprised|pleased|did not surprise|never bothered|amused|worried] [us|the neighbours|anyone|my uncle]
    """,
    event="""
        <someone> [was asleep|had lunch|went home|took notes|arrived late|kept quiet|was on holiday|waited outside]
        <someone> [did not notice|never asked why|had no opinion|could not stay|did not care|was not there]
        [it rained|it was snowing|the wind dropped|the sun came out|it was not cold|the fog lifted] [<when>|]
        the [shops|roads|offices|schools|trains] were [closed|busy|empty|quiet|not full] [<when>|]
    """,
    gloss="""
        [pictured|sketched|described|listed|misspelled|discussed] [overleaf|opposite|on the left|earlier|<when>]
        [details follow|more on that later|name changed|no picture survives|emphasis mine|sic|or so <someone> wrote]
    """,
    sentence="<event>.",
    age="[now|who is|who just turned|who had turned|at the age of] [23|31|38|44|52|59|67|74]",
    someone="[we|she|he|they|my cousin|a colleague|the caretaker|one witness|the author|our host|an official|a friend]",
    document="[diary|letter|summary|memo|newsletter|transcript|leaflet|broadcast|file]",
    when="""
        [on Thursday|on Sunday|that winter|last spring|one morning|the next day|at the time|by then|that same week]
        in [|March|June|October|early|late] [1962|1978|1985|1991|2003|2011|2016]
    """,
)
_PLACES = (
    (asides.opening, "remark"),
    (asides.between, "remark"),
    (asides.in_brackets, "gloss"),
    (asides.age, "age"),
    (asides.closing, "closing"),
    (asides.sentence_before, "sentence"),
    (asides.sentence_after, "sentence"),
)
_STARTS_A_SENTENCE = (asides.opening, asides.sentence_before, asides.sentence_after)


@register_kind("asides")
class Asides(Kind):
    weight = 2

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._own = OwnSentences(context.examples)

    def draw(self, example: Example, rng: random.Random) -> Example | None:
        place, rule = rng.choice(_PLACES)
        own = self._own.beside(example, rng) if rule == "sentence" and rng.random() < 0.5 else None
        text, sentence = own or WORDINGS.draw(rule, rng), read(example)
        edit = sentence and place(sentence, capitalised(text) if place in _STARTS_A_SENTENCE else text)
        return example.apply([edit]) if edit else None
