import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import torch

import textattack_re as tre
from tests import toys
from textattack_re.formats.opennre import to_row
from textattack_re.victims.opennre import _import

opennre = pytest.importorskip("opennre")
LABELS = {label: number for number, label in enumerate(toys.model.labels)}
EXAMPLES = toys.held_out()
WORDS = sorted({token.lower() for example in EXAMPLES for token in example.tokens})


def build(kind, tiny_bert, max_length=40):
    torch.manual_seed(1)
    if kind.startswith("BERT"):
        encoder = getattr(opennre.encoder, kind)(max_length, str(tiny_bert))
        encoder.hidden_size = 24 * (1 + hasattr(encoder, "linear"))
        if hasattr(encoder, "linear"):
            encoder.linear = torch.nn.Linear(48, 48)
    else:
        encoder = getattr(opennre.encoder, kind)({word: i for i, word in enumerate(WORDS)}, max_length, hidden_size=20)
    return opennre.model.SoftmaxNN(encoder, len(LABELS), LABELS)


def assert_same_as_infer(model, live):
    by_token = [{key: to_row(example)[key] for key in ("token", "h", "t")} for example in EXAMPLES]
    by_text = [
        {"text": e.text, **{k: {"pos": list(s)} for k, s in zip("ht", e.character_spans(), strict=True)}}
        for e in EXAMPLES
    ]
    for rows in (by_token, by_text):
        for row, scores in zip(rows, model(list(tre.Dataset(rows))), strict=True):
            label, confidence = live.infer(row)
            assert (model.labels[scores.argmax()], scores.max()) == (label, pytest.approx(confidence, abs=1e-5))


@pytest.mark.parametrize("kind", ["CNNEncoder", "PCNNEncoder", "BERTEncoder", "BERTEntityEncoder"])
def test_live_models_and_checkpoints_predict_as_infer_does(kind, tiny_bert, tmp_path):
    live = build(kind, tiny_bert)
    assert_same_as_infer(tre.load_model(live), live)
    old_key = {"sentence_encoder.bert.embeddings.position_ids": torch.arange(128)[None]} if "BERT" in kind else {}
    torch.save({"state_dict": live.state_dict() | old_key}, tmp_path / "model.pth.tar")
    (tmp_path / "rel2id.json").write_text(json.dumps(LABELS))
    (tmp_path / "words.json").write_text(json.dumps({word: i for i, word in enumerate(WORDS)}))
    model = tre.load_model(
        tmp_path / "model.pth.tar", base=str(tiny_bert if "BERT" in kind else tmp_path / "words.json")
    )
    assert_same_as_infer(model, live)
    assert (
        tre.attack(model, toys.agreeing(EXAMPLES[:3], model), tmp_path / "run", "re-gradient").summary[
            "mean_backward_passes"
        ]
        == 1
    )
    late = [toys.sentence("so " * 600 + f"⟦Ann⟧ left ⟪{word}⟫") for word in WORDS[-2:]]
    assert model(late)[0] != pytest.approx(model(late)[1])


def test_a_pretrained_name_is_downloaded_even_after_a_failure(tiny_bert, tmp_path, monkeypatch):
    live, root, mirror = build("BERTEncoder", tiny_bert, 80), tmp_path / ".opennre", tmp_path / "mirror/opennre"
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")  # no wget
    monkeypatch.setattr(opennre.pretrain, "root_url", mirror.parent.as_uri() + "/")
    for folder in ("pretrain/nre", "benchmark/wiki80"):
        (root / folder).mkdir(parents=True)  # as OpenNRE's own failed download leaves them
        (mirror / folder).mkdir(parents=True)
    (root / "pretrain/bert-base-uncased").symlink_to(tiny_bert)
    with pytest.raises(tre.InputError, match=r"could not download .* put that file at .*wiki80_bert_softmax.pth.tar"):
        tre.load_model("wiki80_bert_softmax")
    (mirror / "benchmark/wiki80/wiki80_rel2id.json").write_text(json.dumps(LABELS))
    torch.save({"state_dict": live.state_dict()}, mirror / "pretrain/nre/wiki80_bert_softmax.pth.tar")
    assert_same_as_infer(tre.load_model("wiki80_bert_softmax"), live)
    shutil.rmtree(mirror)
    assert tre.load_model("wiki80_bert_softmax").identified


def test_opennre_is_imported_without_home(monkeypatch):
    monkeypatch.delenv("HOME")
    for name in [name for name in sys.modules if name.partition(".")[0] == "opennre"]:
        monkeypatch.delitem(sys.modules, name)
    assert _import().model.SoftmaxNN and "HOME" not in os.environ


def test_a_live_model_in_data_parallel(tiny_bert):
    live = build("CNNEncoder", tiny_bert)
    assert_same_as_infer(tre.load_model(torch.nn.DataParallel(live)), live)


def test_a_checkpoint_cannot_run_code(tmp_path):
    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"state_dict": Touches()}, tmp_path / "model.pth.tar")
    with pytest.raises(tre.InputError, match="without running code"):
        tre.load_model(tmp_path / "model.pth.tar", labels=list(LABELS))
    assert not (tmp_path / "ran").exists()
