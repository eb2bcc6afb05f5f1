import pytest

from textattack_re.measures.statistics import holm, mcnemar


@pytest.mark.parametrize(
    ("first", "second", "two_sided", "one_sided"),
    [  # sums of binomial coefficients over 2 ** (first + second)
        (0, 0, 1, 1),
        (5, 0, 2 / 32, 1 / 32),
        (0, 5, 2 / 32, 1),
        (3, 3, 1, 42 / 64),
        (9, 1, 22 / 1024, 11 / 1024),
        (1, 7, 18 / 256, 255 / 256),
    ],
)
def test_mcnemar_is_exact(first, second, two_sided, one_sided):
    assert mcnemar(first, second) == pytest.approx(two_sided)
    assert mcnemar(first, second, one_sided=True) == pytest.approx(one_sided)


def test_holm_steps_down_keeps_the_order_and_stops_at_one():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.9]) == [1, 1]
    assert holm([0.2]) == [0.2]
    assert holm([]) == []
