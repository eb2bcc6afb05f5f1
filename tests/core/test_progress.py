import io
import logging
import re

import pytest

from textattack_re.core import progress


@pytest.fixture
def work(monkeypatch):
    """Ten seconds of loading, and then two items a second."""
    clock = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: clock[0])
    monkeypatch.setattr("tqdm.std.time", lambda: clock[0])

    def items(loading=10):
        clock[0] += loading
        for number in range(200):
            clock[0] += 0.5
            yield number

    return items


def test_a_log_gets_lines_from_the_first_seconds_and_then_ever_fewer(work, caplog):
    caplog.set_level(logging.INFO, "textattack_re")
    assert list(progress.track(work(loading=0), "auditing", 200)) == list(range(200))
    assert re.findall(r"\[(\d+:\d+)<", caplog.text) == ["00:02", "00:06", "00:14", "00:30", "01:00", "01:30"]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_the_estimate_leaves_out_the_loading(work, caplog, monkeypatch, is_terminal):
    caplog.set_level(logging.INFO, "textattack_re")
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stream)
    list(progress.track(work(), "auditing", 250, done=50))
    shown = re.findall(r"(\d+)/250 \[\d+:\d+<(\d+):(\d+)", stream.getvalue() + caplog.text)
    assert shown and all(60 * int(m) + int(s) == (250 - int(count)) // 2 for count, m, s in shown)
