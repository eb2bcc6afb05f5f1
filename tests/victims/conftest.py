import pytest


@pytest.fixture
def reply_cache(tmp_path, monkeypatch):
    """An empty one. The rest of the cache stays where it is, for the lexicon takes long to build."""
    monkeypatch.setattr("textattack_re.victims.calls.cached", lambda name, build: tmp_path / name)
    return tmp_path / "replies-1"
