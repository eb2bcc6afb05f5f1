import os

# Two test processes share two cores. Transformers would otherwise import TensorFlow in every subprocess.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("USE_TF", "0")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # keeps Ray on loopback

import pytest
from hypothesis import HealthCheck, settings

import textattack_re as tre
from tests import toys
from textattack_re.cli import main
from textattack_re.formats.opennre import to_row

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = toys.ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside the repository")
    return folder


@pytest.fixture(scope="session")
def pcnn(tmp_path_factory):
    return tre.train(toys.TRAIN, tmp_path_factory.mktemp("models") / "pcnn", "pcnn", num_epochs=8)


@pytest.fixture(scope="session")
def clusters():
    return tre.build_clusters(toys.TRAIN, against=["jiang-nv", "re-typo"], gamma=0.8, vocabulary_size=300)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A real BERT classifier with MiniLM's vocabulary and a few random weights."""
    import torch
    from transformers import AutoTokenizer, BertConfig, BertForSequenceClassification

    folder = tmp_path_factory.mktemp("tiny-bert")
    sizes = {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = BertConfig(
        **sizes, max_position_embeddings=128, initializer_range=0.2, id2label=dict(enumerate(toys.model.labels))
    )
    torch.manual_seed(0)
    BertForSequenceClassification(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(toys.MINILM).save_pretrained(folder)
    return folder


@pytest.fixture
def toy_data(tmp_path):
    return toys.write_lines(tmp_path / "data.jsonl", map(to_row, toys.held_out()))


@pytest.fixture
def cli(capsys):
    def run(*arguments, expect=0):
        capsys.readouterr()
        code = main(list(map(str, arguments)))
        output = capsys.readouterr()
        assert code == expect, output.err
        return output.err if expect else output.out

    return run
