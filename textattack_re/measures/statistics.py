"""Tests of significance. The libraries load slowly, so each function imports its own."""

from collections.abc import Iterable


def mcnemar(only_first: int, only_second: int, one_sided: bool = False) -> float:
    """McNemar's exact p-value, from the counts of the pairs that disagree.

    With `one_sided`, the alternative is that `only_first` is the greater.
    """
    from scipy.stats import binomtest

    if not only_first + only_second:
        return 1.0
    alternative = "greater" if one_sided else "two-sided"
    return float(binomtest(only_first, only_first + only_second, alternative=alternative).pvalue)


def holm(p_values: Iterable[float]) -> list[float]:
    """Holm's adjusted p-values, in the order given."""
    from statsmodels.stats.multitest import multipletests

    values = list(p_values)
    return multipletests(values, method="holm")[1].tolist() if values else []
