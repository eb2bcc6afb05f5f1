"""The relation denied: at its verb, at an entity, or by a clause around the sentence.

Some cases affirm it in the same places, or a model would learn that any word added there ends a relation.
"""

import random
from collections.abc import Callable

from textattack_re.core.example import Example
from textattack_re.edits.asides import closing
from textattack_re.edits.counterfactuals.grammar import Grammar, capitalised
from textattack_re.edits.counterfactuals.kind import Context, Kind, register_kind
from textattack_re.edits.denials import denied, denied_as_a_whole
from textattack_re.language import lexicon
from textattack_re.language.links import BE, HAVE, find_link
from textattack_re.language.sentence import read

WORDINGS = Grammar(
    denying_adverb="""
        n't [|really|actually|even|ever]
        <surely> not
        not <really>
        [<surely> not|not <really>]
        <surely> never
        never [<really>|again]
        [no longer|by no means|at no time|in no sense|on no occasion|under no circumstances|nowhere|not at all]
        [hardly|scarcely|hardly ever|scarcely ever|no longer|in no case|not in the least|no more]
        [falsely|mistakenly|erroneously|incorrectly] [thought|believed|claimed|assumed|reported] to be
    """,
    affirming_adverb="""
        <surely>
        [really|actually|even|once|truly|indeed|also|always|often|still|already|then|later|usually]
        [in this case|at that time|by all accounts|in every sense|no doubt|without doubt|in part|at some stage]
        [|rightly|widely|now] [known|shown|found|confirmed|proved] to be
    """,
    surely="[certainly|definitely|clearly|evidently|simply|apparently|surely|absolutely|obviously|probably|plainly|just]",
    really="[really|actually|even|once|ever|exactly|truly|remotely|directly|genuinely]",
    denying_verb="""
        [failed|ceased|did nothing|refused|declined|neglected|never managed|did not manage|proved unable] to
        [turned out|proved|seemed|appeared|happened] [not|never] to
        [cannot|could not|can never|will not|would not|could never|cannot possibly|could not possibly]
    """,
    affirming_verb="[managed|turned out|proved|happened|continued|went on|came|began|did not fail|never failed] to",
    denying_determiner="[no|no|no such|none of the|not one|not a single|neither]",
    affirming_determiner="[this|that|one|the same|the very|one such|another|every]",
    denying_opening="""
        it [is|was|seems] [untrue|wrong|incorrect|impossible|inaccurate|inconceivable|nonsense|fake news] that
        it [is|was|remains] a [|common|mere|popular] <falsehood> that
        it [is|was|remains] a [|common|mere|popular] <falsehood> that
        it [would be|was] [false|wrong|untrue|a mistake|misleading] to [say|claim|think|suggest] that
        it [is not|isn't|was not|was never|cannot be] [the case|correct|so|right|a fact|accurate|possible] that
        [nobody|no one|no expert|none of us|hardly anyone] [believes|thinks|has shown|claims|found|can say] that
        there [is|was] [no|not the slightest] [evidence|sign|proof|truth in the claim|chance|basis for saying] that
        <people> [deny|denied|dispute|disproved|refuted|rejected the idea|ruled out|dismissed the rumour] that
        <people> [wrongly|falsely|mistakenly|incorrectly|erroneously] [claimed|believed|reported|assumed|said] that
        <people> [do not|don't|did not|never] [think|believe|accept|agree|find] that
    """,
    affirming_opening="""
        it [is|was|seems] [true|clear|certain|correct|known|the case|obvious|evident|no secret|good news] that
        it [is|was|remains] a [|known|plain|simple] [fact|truth|pity|relief|surprise|certainty|shame|comfort] that
        it [would be|is|was] [fair|right|safe|true|accurate] to [say|claim|think|suggest] that
        [everybody|everyone|every expert|each of us] [believes|knows|has shown|agrees|found|can see] that
        there [is|was] [no doubt|clear evidence|proof|every sign|no question] that
        <people> [confirm|confirmed|know|proved|showed|noticed|admitted|rightly said|correctly reported|agree] that
    """,
    falsehood="[lie|fiction|misconception|fallacy|falsehood|fantasy|hoax|delusion|legend|fable|mistake|superstition]",
    people="[we|they|experts|officials|the authors|researchers|some people|witnesses|the papers|critics|investigators]",
    denying_closing="""
        <people> [wrongly|falsely|mistakenly] [claimed|believed|reported|assumed|said]
        or so <people> [wrongly|falsely|mistakenly] [claimed|believed|thought]
    """,
    affirming_closing="[as|] <people> [rightly|correctly|later|] [confirmed|noted|reported|showed|said]",
)
_AFFIRMED = 0.25  # of the cases
_ARTICLES = ("the", "a", "an")


def _at_the_verb(example: Example, text: str) -> Example | None:
    """ "X failed to cause Y" """
    sentence = read(example)
    link = sentence and find_link(sentence)
    if not sentence or not link or link.form != "verb" or not denied(example, "n't"):
        return None
    first, *others = (position for position in range(link.start, link.end) if sentence.tag(position) != "RB")
    word, tag = sentence.word(first), sentence.tag(first)
    lemmas = (
        ["be"] if word in BE else ["have"] if word in HAVE else tag.startswith("VB") and lexicon.lemmas_of(word, tag)
    )
    if not lemmas:
        return None
    return example.apply(
        [sentence.edit(link.start, link.end, " ".join([text, lemmas[0], *map(sentence.word, others)]))]
    )


def _at_an_entity(example: Example, text: str) -> Example | None:
    """ "X caused no Y" """
    sentence = read(example)
    link = sentence and find_link(sentence)
    if not sentence or not link or link.form != "verb" or not denied(example, "n't"):
        return None
    entity = sentence.first if link.is_main_clause and len(example.tokens) % 2 else sentence.second
    place = sentence.phrase_start(entity)
    if place == entity.start or sentence.word(place) not in _ARTICLES or sentence.is_name(entity):
        return None
    return example.apply([sentence.edit(place, place + 1, capitalised(text) if sentence.opens(place) else text)])


def _before(example: Example, text: str) -> Example | None:
    return denied_as_a_whole(example, capitalised(text))


def _after(example: Example, text: str) -> Example | None:
    sentence = read(example)
    edit = sentence and _before(example, text) and closing(sentence, text)
    return example.apply([edit]) if edit else None


# By the rule that words it: how a wording is put in, and how often.
_PLACES: dict[str, tuple[Callable[[Example, str], Example | None], float]] = {
    "adverb": (denied, 4),
    "verb": (_at_the_verb, 1),
    "determiner": (_at_an_entity, 1),
    "opening": (_before, 7),
    "closing": (_after, 0.5),
}


@register_kind("negation")
class Negation(Kind):
    weight = 7  # most sentences have no safe place for a denial

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.require_no_relation()

    def draw(self, example: Example, rng: random.Random) -> Example | None:
        if not self.is_related(example):
            return None
        (place,) = rng.choices(list(_PLACES), [weight for _, weight in _PLACES.values()])
        put = _PLACES[place][0]
        if rng.random() < _AFFIRMED:
            return put(example, WORDINGS.draw(f"affirming_{place}", rng))
        return self.unrelated(put(example, WORDINGS.draw(f"denying_{place}", rng)))
