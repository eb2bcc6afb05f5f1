"""TextAttack's recipes for English classification, and what each needs."""

from copy import copy
from functools import partial

from textattack_re.core.edits import Links
from textattack_re.core.recipe import RECIPES, BuiltIn, Registered
from textattack_re.language.lexicon import plain_synonyms

_VECTORS, _ENCODER = "word_vectors", "sentence_encoder"
_WORDNET = Links(lambda word, _: plain_synonyms(word), is_wide=True)


_BUILT_IN = (
    BuiltIn("a2t", (_VECTORS, _ENCODER), needs_gradients=True),
    BuiltIn("alzantot", (_VECTORS,)),
    BuiltIn(
        "bad-characters",
        keeps_meaning=False,
        # It has no default goal or perturbation. The goal is replaced by ours.
        arguments={"goal_function_type": "targeted_classification", "perturbation_type": "invisible"},
        overruns_budget=True,
    ),
    BuiltIn("bae", (_ENCODER,)),
    BuiltIn("bert-attack", (_ENCODER,)),
    BuiltIn("checklist"),
    BuiltIn("clare", (_ENCODER,)),
    BuiltIn("deepwordbug", keeps_meaning=False),
    BuiltIn("faster-alzantot", (_VECTORS,)),
    BuiltIn("hotflip", (_VECTORS,), needs_gradients=True, needs_word_level_model=True),
    BuiltIn("iga", (_VECTORS,)),
    BuiltIn("input-reduction"),
    BuiltIn("kuleshov", (_VECTORS,)),
    BuiltIn("leap", links=_WORDNET),
    BuiltIn("pruthi", links=Links(typos=True), keeps_meaning=False),
    BuiltIn("pso"),
    BuiltIn("pwws", links=_WORDNET),
    BuiltIn("textbugger", (_VECTORS, _ENCODER)),
    BuiltIn("textfooler", (_VECTORS, _ENCODER)),
)

for _recipe in _BUILT_IN:
    RECIPES.add(_recipe.name, Registered(partial(copy, _recipe), "TextAttack's own, with the entities protected"))
