import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from textattack_re.core.goal import Aim
from textattack_re.engine.pool import _MAX_HELD, Request, run_pooled


def echo(examples):
    return np.array(examples)


@given(st.lists(st.tuples(st.integers(0, 6), st.sampled_from([0, 1, 30, 500])), max_size=60), st.integers(1, 8))
def test_records_come_in_order_and_at_most_one_session_passes_the_memory_limit(shapes, batch_size):
    holding = {}

    def session(index, steps, megabytes):
        yield Request([index], echo)
        assert sum(holding.values()) <= _MAX_HELD
        holding[index] = megabytes << 20
        for step in range(steps):
            assert (yield Request([index, step], echo, holding[index])).tolist() == [index, step]
        del holding[index]
        return {"index": index}

    records = run_pooled((session(index, *shape) for index, shape in enumerate(shapes)), batch_size)
    assert [record["index"] for record in records] == list(range(len(shapes)))


@given(st.lists(st.integers(0, 3), min_size=3, max_size=3), st.sampled_from([None, 1]))
def test_a_candidate_is_judged_the_same_alone_and_in_a_batch(counts, target):
    row = np.array(counts) / max(sum(counts), 1)
    alone, together = (Aim(0, target).judge(np.array([row] * count)) for count in (1, 2))
    for one, two in zip(alone, together, strict=True):
        np.testing.assert_allclose(one[0], two[0])
