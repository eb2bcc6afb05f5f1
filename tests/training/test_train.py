import shutil
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

import textattack_re as tre
from tests import toys
from textattack_re.training.loop import Trainer
from textattack_re.training.supervised import Supervised

FLAGS = ("train", "--data", toys.TEST, "--arch", "pcnn", "--epochs", 2)


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(("size", "failing"), [(1 << 20, "checkpoint.pt"), (8 << 20, "model")])
def test_a_disk_that_fills_up_gives_one_message_and_the_training_resumes(cli, tmp_path, size, failing):
    cli(*FLAGS, "--out", tmp_path / "unbroken")
    with files_limited_to(size):
        message = cli(*FLAGS, "--out", tmp_path / "model", expect=2).splitlines()[-1]
    assert f"{failing} cannot be written" in message and "too large" in message
    assert not (tmp_path / "model").exists() and not list(tmp_path.rglob("*.tmp"))
    cli(*FLAGS, "--out", tmp_path / "model")
    assert weights(tmp_path / "model") == weights(tmp_path / "unbroken")


@pytest.mark.parametrize(
    ("obstacle", "cause"),
    [
        ("model", "is a file"),
        ("model/notes.txt", "other files"),
        ("model.partial/notes.txt", "other files"),
        ("", "no space"),
    ],
)
def test_outputs_are_checked_before_the_first_epoch(cli, tmp_path, monkeypatch, obstacle, cause):
    monkeypatch.delattr(Trainer, "run_epoch")
    if obstacle:
        (tmp_path / obstacle).parent.mkdir(exist_ok=True)
        (tmp_path / obstacle).write_text("mine")
    else:
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    assert cause in cli(*FLAGS, "--out", tmp_path / "model", expect=2)
    assert not obstacle or (tmp_path / obstacle).read_text() == "mine"


def test_a_folder_with_only_hidden_files_is_filled_and_keeps_them(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/.gitkeep").touch()
    assert tre.train(toys.TEST, tmp_path / "model", "pcnn", num_epochs=1).labels
    assert [path.name for path in tmp_path.rglob(".*")] == [".gitkeep"]


@pytest.mark.parametrize(
    "wrong", [{"num_epochs": "5"}, {"batch_size": 2.5}, {"extra_data": "a.tsv"}, {"adversarial": 1}]
)
def test_a_wrong_type_names_its_argument(tmp_path, wrong):
    with pytest.raises(tre.InputError, match=f"`{next(iter(wrong))}` must be"):
        tre.train(toys.TEST, tmp_path / "model", "pcnn", **wrong)


def test_any_true_label_is_right_in_the_loss(pcnn):
    first, second = pcnn.labels[:2]
    example = replace(toys.held_out(1)[0], label=first, other_labels=(second,))
    logits = 20 * torch.eye(len(pcnn.labels))[:3]
    losses = Supervised(pcnn.victim, [], None).label_losses(logits, [example] * 3)
    assert losses.tolist() == pytest.approx([0, 0, 19.3], abs=0.1)


def test_a_label_that_is_never_the_first_is_learned(tmp_path):
    def row(words, *labels):
        pair = {"h": {"name": words[0], "pos": [0, 1]}, "t": {"name": words[2], "pos": [2, 3]}}
        return {"token": words, **pair, "anno_relation_list": list(labels)}

    rows = [row(["Ann", "runs", "Zed"], "leads", "works for"), row(["Bo", "left", "Zed"], "quit")]
    model = tre.train(toys.write_lines(tmp_path / "rows.jsonl", rows), tmp_path / "model", "pcnn", num_epochs=20)
    scores = dict(zip(model.labels, model(list(tre.Dataset(tmp_path / "rows.jsonl")))[0], strict=True))
    assert scores["leads"] + scores["works for"] > 0.9


@pytest.mark.parametrize(
    ("kind", "sizes", "limit"),
    [
        ("xlnet", {"d_model": 8, "n_layer": 1, "n_head": 1, "d_inner": 8}, 256),
        (
            "roberta",
            {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "max_position_embeddings": 34},
            32,
        ),
    ],
)
def test_long_texts_are_read_up_to_the_true_limit_and_pairs_beyond_it_are_left_out(
    tmp_path, caplog, kind, sizes, limit
):
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=30522, **sizes)).save_pretrained(tmp_path / "base")
    AutoTokenizer.from_pretrained(toys.MINILM).save_pretrained(tmp_path / "base")
    far_apart = (f"<e1>Ann</e1> {'word ' * 300}<e2>Zed</e2>", "a")
    rows = [(f"{'word ' * 300}<e1>Ann</e1> met <e2>Zed</e2>", "a"), ("<e1>Bo</e1> left <e2>Zed</e2>", "b"), far_apart]
    model = tre.train(rows, tmp_path / "model", "bert-entity", base=tmp_path / "base", num_epochs=1)
    assert model.victim.max_length == limit and "left out 1 of 3" in caplog.text
    with pytest.raises(tre.InputError, match="example 2: the entities span"):
        tre.train([rows[1], far_apart], tmp_path / "refused", "bert-entity", base=tmp_path / "base")
