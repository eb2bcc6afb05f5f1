from textattack_re.core.check import Check, register_check


@register_check("synonyms")
class Synonyms(Check):
    """Does it keep its answer when a word gives way to a synonym?"""

    recipe = "re-natural"
    assumption = "A synonym that reads as naturally as the original word leaves the relation as it was."
    failure = "changes its answer for a synonym"
    advice = "Retrain with `train --adversarial re-strict`. For a guarantee, at a cost in accuracy, use `--clusters`."
    warn_above, fail_above = 0.1, 0.25  # a search finds more than a few fixed cases do
    unrelated_per_related = 0.25
