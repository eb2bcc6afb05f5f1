"""A related pair in a text that does not relate it: a frame from a grammar, or two of the user's own sentences."""

import random
from dataclasses import replace

from textattack_re.core.example import Example
from textattack_re.edits.counterfactuals.grammar import Grammar, capitalised
from textattack_re.edits.counterfactuals.kind import Context, Kind, register_kind
from textattack_re.edits.counterfactuals.own_sentences import OwnSentences
from textattack_re.edits.frames import in_frame

# @ stands for an entity.
WORDINGS = Grammar(
    frame="""
        [<when>|] <someone> <attends> <both> [<where>|<when>|].
        [<when>|] <text> <covers> <both> [<when>|].
        <both> [were|are|have been] [both|each|also|] <treated> [<where>|<when>|separately|].
        <both> [cropped up|appear|turn up|feature|occur|showed up|figure] <where>.
        <clause><joint> <clause>.
        <clause><joint> <clause>.
        [while|although|after|before|when|because|if] <clause>, <clause>.
        <someone> <attends> @ [<where>|<when>|] [and|but|and then|and later|and afterwards] <attends> @.
        <someone> [inquired|wondered|argued|talked|wrote|heard] [first|] about @ [and|and then|and not|or] about @.
        @ [is|was|seems|sounds] [more|less|far more|no more] <quality> than @ [<where>|].
        @ [comes|is listed|was named|appears|stands|is printed] [before|after|above|below|next to|ahead of] @ <where>.
        @ [has nothing to do with|is unrelated to|is not the same as|differs from|was confused with|is no match for] @.
        [unlike|like|apart from|besides|compared with|as with|along with] @, @ <does>.
        <someone> [prefers|compared|added|likened] @ to @ [<where>|].
        [the talk|the conversation|the lecture|our attention|the debate] [moved|turned|drifted|jumped] from @ to @.
        [topics|today's words|the subjects|keywords|the tags|items on the agenda][:| include| were| are] <both>.
        [neither @ nor|either @ or|not only @ but also] @ <does>.
    """,
    both="""
        @ [and|and|and|or|as well as|and also|along with|and then|plus|together with|but not|rather than] @
        both @ and @
        @, @ [and|or] <thing>
        @, <thing>[,|] and @
        <thing>, @[,| and] @
    """,
    clause="""
        @ <does>
        <someone> <attends> @ [<where>|<when>|]
        <text> <covers> @
        there [is|was] [a question|a chapter|a picture|a story|an entry|a joke|a remark] [about|on] @ [<where>|]
    """,
    joint="[, and|, and|, but|, while|, whereas|;|; meanwhile,|, and separately| and| before| after|, though|, yet]",
    does="""
        [is|was|has been] [<treated>|<treated>|<quality>] [<where>|<when>|]
        [cropped up|appears|turned up|features|matters|was missing|won|lost] [<where>|<when>|]
        [interests|bored|surprised|puzzled|worried|amused] <someone_else>
    """,
    attends="""
        [mentioned|discussed|described|studied|noticed|saw|remembered|forgot|drew|photographed|ignored|praised|likes]
        [talked|thought|wrote|inquired|dreamed|heard|spoke|joked|knows little|learned|complained] [about|about|of]
        [looked into|looked at|searched for|pointed at|wrote down|brought up|commented on|referred to|spelled|named]
    """,
    covers="[mentions|lists|covers|shows|names|includes|omits|deals with|has a section on|is silent on|touches on]",
    treated="[mentioned|discussed|listed|named|described|reviewed|noted|examined|left out|pictured|misspelled|cited]",
    quality="[interesting|familiar|famous|important|popular|common|boring|old|useful|expensive|obscure]",
    someone="[I|we|she|he|they|someone|nobody|my aunt|the teacher|a student|the speaker|the children]",
    someone_else="[me|us|her|him|nobody|the class|the audience|my neighbour|the editor|most readers]",
    text="""
        [the|this|her|one|another|our] <document>
        [page|chapter|slide|section|question] [two|three|4|seven|12|40]
    """,
    document="[book|report|article|lecture|newsletter|essay|catalogue|podcast|survey|brochure|exam|letter|blog]",
    where="""
        [in|in|elsewhere in|somewhere in|near the end of|in parts of] [the|this|her|another|one] <document>
        [on page 9|on the next page|on the board|on the radio|on the news|over dinner|during the talk|in passing]
    """,
    when="[yesterday|today|last week|on Saturday|this morning|later|earlier|that evening|years ago|once]",
    thing="[the weather|football|music|the holidays|gardening|politics|a recipe|the budget|chess|other things]",
)
_FROM_OWN_SENTENCES = 0.2  # of the cases
_IN_THE_OTHER_ORDER = 0.2


@register_kind("co-occurrence")
class CoOccurrence(Kind):
    weight = 1.5

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.require_no_relation()
        self._own = OwnSentences(context.examples)

    def draw(self, example: Example, rng: random.Random) -> Example | None:
        if not self.is_related(example):
            return None
        first, second = ("{1}", "{0}") if rng.random() < _IN_THE_OTHER_ORDER else ("{0}", "{1}")
        if rng.random() < _FROM_OWN_SENTENCES:
            left, right = (self._own.beside(example, rng, slot) for slot in (first, second))
            case = in_frame(example, f"{left} {right}", articles=False) if left and right else None
        else:
            frame = capitalised(WORDINGS.draw("frame", rng))
            case = in_frame(example, frame.replace("@", first, 1).replace("@", second, 1))
        return self.unrelated(case and replace(case, row=example.row))
