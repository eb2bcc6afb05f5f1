"""TextAttack's own recipes, with the entities protected."""

import sys
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import textattack
from textattack import Attack
from textattack.attack_args import ATTACK_RECIPE_NAMES
from textattack.transformations.word_swaps import word_swap_gradient_based

from textattack_re.core.errors import CannotRun, InputError, first_line
from textattack_re.engine.plan import BuiltInPlan
from textattack_re.ta.constraints import EntitiesUnchanged, EntityModification
from textattack_re.ta.environment import no_nltk_download
from textattack_re.ta.goal import RelationGoal
from textattack_re.ta.hotflip import WordLevelWrapper
from textattack_re.ta.stand_ins import stand_ins
from textattack_re.ta.wrappers import RelationModelWrapper


def protect_entities(attack: Attack) -> Attack:
    """The same attack, with the entities protected before and after each transformation."""
    return _rebuilt(attack, attack.goal_function, [EntityModification(), EntitiesUnchanged()])


def _rebuilt(attack: Attack, goal: Any, added: list[Any]) -> Attack:
    constraints = [*added, *attack.pre_transformation_constraints, *attack.constraints]
    return Attack(
        goal,
        constraints,
        attack.transformation,
        attack.search_method,
        attack.transformation_cache_size,
        attack.constraint_cache_size,
    )


def build_built_in(wrapper: RelationModelWrapper, plan: BuiltInPlan) -> tuple[Attack, list[str]]:
    """The protected attack, and notes on the stand-ins that it uses."""
    name, settings, declared = plan.name, plan.settings, plan.recipe
    recipe = getattr(textattack.attack_recipes, ATTACK_RECIPE_NAMES[name].rpartition(".")[2])
    try:
        if declared.needs_gradients:
            wrapper.model.require_gradients("it")
        victim = WordLevelWrapper(wrapper) if declared.needs_word_level_model else wrapper
        with (
            no_nltk_download(),
            stand_ins(sys.modules[recipe.__module__], settings) as notes,
            patch.object(word_swap_gradient_based, "validate_model_gradient_word_swap_compatibility"),
        ):
            attack = recipe.build(victim, **declared.arguments)
        for constraint in attack.constraints:
            if hasattr(constraint, "encode"):  # an encoder is fetched on first use, which should fail now if ever
                constraint.encode(["a test"])
    except InputError as error:
        raise CannotRun(f"{name} cannot run: {error}") from error
    except Exception as error:
        hint = "--word-vectors and --sentence-encoder can supply stand-ins"
        raise CannotRun(
            f"{name} cannot run: it could not get what it needs ({first_line(error)[:200]}); {hint}"
        ) from error
    # Some have goals of their own, such as a score of 0.7, and could not be compared by those.
    goal = RelationGoal(victim, plan.goal.kind, plan.goal.target_label, plan.goal.no_relation_label)
    goal.query_budget, goal.batch_size = settings.query_budget or float("inf"), wrapper.model.batch_size
    limits = []
    if settings.max_edits:
        limits.append(textattack.constraints.overlap.MaxWordsPerturbed(max_num_words=settings.max_edits))
    if settings.protected_words:
        spellings = {spelling for word in settings.protected_words for spelling in (word, word.title(), word.upper())}
        limits.append(textattack.constraints.pre_transformation.StopwordModification(spellings))
    attack = protect_entities(_rebuilt(attack, goal, limits))
    if declared.overruns_budget:
        attack.search_method.get_goal_results = _repeating_at_the_budget(goal)
    return attack, notes


def _repeating_at_the_budget(goal: Any) -> Callable[[list[Any]], Any]:
    """Differential evolution crashes when the budget gives it no result, so it is shown the last one again."""
    last: list[Any] = []

    def get_results(texts: list[Any]) -> Any:
        results, is_over = goal.get_results(texts)
        last[:] = results or last
        return last, is_over

    return get_results
