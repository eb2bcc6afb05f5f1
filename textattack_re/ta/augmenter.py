"""Our augmentation, as a TextAttack `Augmenter`."""

from collections.abc import Iterable
from typing import Unpack

from textattack.augmentation import Augmenter

from textattack_re.core.checked import Count, Share, check
from textattack_re.core.errors import reject_unused
from textattack_re.core.example import Example
from textattack_re.core.settings import SettingOptions
from textattack_re.engine.plan import RecipeLike
from textattack_re.engine.variants import variants
from textattack_re.formats import markers
from textattack_re.formats.tokenize import from_text
from textattack_re.ta.transformation import RelationTransformation


class RelationAugmenter(Augmenter):
    """Augments plain text, or text with entity markers, which come back as they were spelled.

    It never returns an unchanged copy. `examples` and `settings` are those of `RelationTransformation`.
    """

    def __init__(
        self,
        recipe: RecipeLike = "re-strict",
        pct_words_to_swap: float = 0.1,
        transformations_per_example: int = 1,
        examples: Iterable[Example] | None = None,
        high_yield: bool = False,
        fast_augment: bool = False,
        enable_advanced_metrics: bool = False,
        **settings: Unpack[SettingOptions],
    ) -> None:
        reject_unused(
            f"with {recipe}",
            high_yield=high_yield,
            fast_augment=fast_augment,
            enable_advanced_metrics=enable_advanced_metrics,
        )
        super().__init__(
            RelationTransformation(recipe, examples or (), **settings),
            [],
            check("pct_words_to_swap", pct_words_to_swap, Share),
            check("transformations_per_example", transformations_per_example, Count),
        )

    def augment(self, text: str, label: str | None = None) -> list[str]:
        """Only entity swaps need the `label`, to find names of the same relation."""
        example, spelled = (
            markers.parse(text, label) if markers.style_of(text) else (from_text(text, label=label), markers.OURS)
        )
        made = variants(self.transformation.plan, example, self.transformations_per_example, self.pct_words_to_swap)
        return [markers.mark(variant, spelled) for _, variant in made]
