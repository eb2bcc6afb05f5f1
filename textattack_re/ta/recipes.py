"""Our recipes as TextAttack `AttackRecipe` classes."""

import argparse
from typing import ClassVar, Unpack

from textattack import Attack
from textattack.attack_recipes import AttackRecipe
from textattack.models.wrappers import ModelWrapper

from textattack_re.core.settings import DEFAULT_SEED, SettingOptions
from textattack_re.engine.plan import RecipeLike
from textattack_re.ta.constraints import EntitiesUnchanged, RecipeConstraints
from textattack_re.ta.goal import RelationGoal
from textattack_re.ta.search import RelationSearch
from textattack_re.ta.transformation import RelationTransformation


class _Recipe(AttackRecipe):
    name: ClassVar[RecipeLike]

    @classmethod
    def build(cls, model_wrapper: ModelWrapper, **settings: Unpack[SettingOptions]) -> Attack:
        """`settings` are the flags of `textattack-re attack` with underscores, such as `max_edits=2`."""
        transformation = RelationTransformation(cls.name, **settings)
        plan, chosen = transformation.plan, transformation.plan.settings
        goal = RelationGoal(
            model_wrapper,
            plan.goal.kind,
            plan.goal.target_label,
            plan.goal.no_relation_label,
            query_budget=chosen.query_budget or float("inf"),
        )
        constraints = [] if plan.edits_entities else [EntitiesUnchanged()]
        if plan.has_constraints:
            constraints.append(RecipeConstraints(transformation))
        search = RelationSearch(plan.search, chosen.random_seed, chosen.max_edits, chosen.max_combinations)
        return Attack(goal, constraints, transformation, search)

    @classmethod
    def from_command_line(cls, model_wrapper: ModelWrapper, **settings: Unpack[SettingOptions]) -> Attack:
        """As `build`, and with the flags that TextAttack's command line does not pass on to a recipe."""
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--random-seed", type=int, default=DEFAULT_SEED)
        parser.add_argument("--model-batch-size", type=int, default=32)
        flags, _ = parser.parse_known_args()
        settings.setdefault("random_seed", flags.random_seed)
        attack = cls.build(model_wrapper, **settings)
        attack.goal_function.batch_size = flags.model_batch_size
        return attack


def attack_recipe(recipe: RecipeLike) -> type[_Recipe]:
    """Any recipe as an `AttackRecipe` class: `attack_recipe("mine.py:recipe").build(model_wrapper)`."""
    return type("RelationRecipe", (_Recipe,), {"name": recipe})


class JiangNV(_Recipe):
    """Jiang et al., "Misleading Relation Classifiers by Substituting Words in Texts", on nouns and verbs."""

    name = "jiang-nv"


class JiangNVR(_Recipe):
    """`JiangNV`, with adverbs."""

    name = "jiang-nvr"


class JiangNVJ(_Recipe):
    """`JiangNV`, with adjectives."""

    name = "jiang-nvj"


class JiangNVJR(_Recipe):
    """`JiangNV`, with adjectives and adverbs."""

    name = "jiang-nvjr"


class REFast(_Recipe):
    """The edits of `JiangNVJR` and a further level of hyponyms, searched with few queries."""

    name = "re-fast"


class REGradient(_Recipe):
    """Ranks candidates by the model's gradient."""

    name = "re-gradient"


class REHardLabel(_Recipe):
    """Sees only the predicted label."""

    name = "re-hard-label"


class RENatural(_Recipe):
    """Looks for the most natural sentence that fools the model."""

    name = "re-natural"


class REStrict(_Recipe):
    """Only substitutions that a reader would accept."""

    name = "re-strict"


class RETypo(_Recipe):
    """RobEn's typos, outside the entities."""

    name = "re-typo"


class REEntitySwap(_Recipe):
    """Swaps the entities for other names from the `RelationDataset` under attack."""

    name = "re-entity-swap"


class RERecombine(_Recipe):
    """Takes names, openings and endings from other sentences of the `RelationDataset` under attack."""

    name = "re-recombine"


class REWorstCase(_Recipe):
    """Several searches in turn, and every combination where they are few enough."""

    name = "re-worst-case"


class REClusterAware(_Recipe):
    """Knows the clusters of a defended model."""

    name = "re-cluster-aware"
