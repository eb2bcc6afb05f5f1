"""One contract: in any batch, our probabilities are those that the model itself gives each sentence alone."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

import textattack_re as tre
from tests import toys
from tests.victims import tiny
from textattack_re.formats.markers import TAGS, mark

EXAMPLES = [toys.sentence("⟦Ann⟧ left ⟪Rome⟫.", "born in"), *toys.held_out(7)]
BARE = {"template": "$A"}
ARCHITECTURES = {  # the kind, its configuration, its tokenizer
    "BERT": ("bert", {}, {}),
    "BERT, padded on the left": ("bert", {}, {"padding_side": "left"}),
    "RoBERTa": ("roberta", {}, {}),
    "DistilBERT": ("distilbert", {}, {}),
    "DeBERTa": ("deberta-v2", {}, {}),
    "XLNet": ("xlnet", {}, {"template": "$A </s> <s>", "padding_side": "left"}),
    "FNet, which has no mask": ("fnet", {}, {"model_input_names": ["input_ids"]}),
    "ConvBERT, which reads its padding": ("convbert", {"embedding_size": 16}, {}),
    "BART": ("bart", {}, {}),
    "T5": ("t5", {}, {"template": "$A </s>"}),
    "GPT-2 without a pad token": ("gpt2", {"pad_token_id": None}, BARE | {"pad_token": None}),
    "GPT-2, padded on the left": ("gpt2", {}, BARE | {"padding_side": "left"}),
    "GPT-2, whose texts end in its pad token": ("gpt2", {"pad_token_id": None}, {"pad_token": "</s>"}),
    "Llama with a pad token in the tokenizer alone": ("llama", {"pad_token_id": None}, {"template": "<s> $A"}),
    "Llama with two different pad tokens": ("llama", {"pad_token_id": 3}, BARE | {"padding_side": "left"}),
}


def own_logits(network, tokenizer, markers=TAGS):
    with torch.no_grad():
        rows = [network(**tokenizer(mark(each, markers), return_tensors="pt")).logits for each in EXAMPLES]
    return torch.cat(rows).double()


def assert_equal(model, expected, tolerance=1e-5):
    assert expected.std(dim=0).max() > 2 * tolerance, "the sentences must matter"
    assert model(EXAMPLES) == pytest.approx(expected.numpy(), abs=tolerance)
    assert model(EXAMPLES[:1]) == pytest.approx(expected[:1].numpy(), abs=tolerance)
    assert not model.warnings


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_saved_and_live(name, tmp_path):
    kind, settings, options = ARCHITECTURES[name]
    network, tokenizer = tiny.network(kind, **settings), tiny.tokenizer(**options)
    expected = own_logits(network, tokenizer).softmax(1)
    assert_equal(tre.load_model(tiny.saved(tmp_path, network, tokenizer)), expected)
    assert_equal(live := tre.load_model((network, tokenizer)), expected)
    assert live.word_gradients(EXAMPLES[1], 0).any()


@pytest.mark.parametrize("precision", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("kind", ["bert", "llama"])
def test_half_precision(kind, precision, tmp_path):
    network, tokenizer = tiny.network(kind).to(precision), tiny.tokenizer("<s> $A", padding_side="left")
    model = tre.load_model((network, tokenizer))
    assert_equal(model, own_logits(network, tokenizer).softmax(1), 0.01)
    run = tre.attack(model, toys.agreeing(EXAMPLES[1:3], model), tmp_path, "re-gradient", query_budget=5)
    assert (run.summary["errors"], run.summary["mean_backward_passes"]) == (0, 1)


def test_data_parallel():
    network, tokenizer = tiny.network("bert"), tiny.tokenizer()
    assert_equal(tre.load_model((torch.nn.DataParallel(network), tokenizer)), own_logits(network, tokenizer).softmax(1))


@pytest.mark.parametrize(("kind", "positions", "limit"), [("roberta", 66, 64), ("bert", 66, 66), ("xlnet", None, 306)])
def test_a_long_sentence_is_read_up_to_the_true_limit(kind, positions, limit):
    network, widths = tiny.network(kind, **({"max_position_embeddings": positions} if positions else {})), []
    network.get_input_embeddings().register_forward_hook(lambda _, ids, __: widths.append(ids[0].numel()))
    long = toys.sentence("⟦A⟧ and ⟪B⟫" + " the" * 300)
    tre.load_model((network, tiny.tokenizer()), entity_marking="none")([long])
    assert widths[-1] in range(limit - 1, limit + 1 + (positions is None))


def test_one_logit_is_a_sigmoid():
    network, tokenizer = tiny.network("bert", num_labels=1), tiny.tokenizer()
    positive = own_logits(network, tokenizer).sigmoid()
    assert_equal(tre.load_model((network, tokenizer)), torch.cat([1 - positive, positive], dim=1))
    network.config.id2label = {0: "binds"}
    data = [replace(each, label="binds" if p > 0.5 else "false") for each, p in zip(EXAMPLES, positive, strict=True)]
    data[0] = replace(data[0], label="false" if data[0].label == "binds" else "binds")
    assert {each.label for each in data} == {"binds", "false"}
    assert tre.evaluate((network, tokenizer), data)["accuracy"] == 7 / 8


def test_a_multi_label_model_keeps_its_sigmoids_and_can_say_no_relation():
    network, tokenizer = tiny.network("bert", problem_type="multi_label_classification"), tiny.tokenizer()
    assert_equal(tre.load_model((network, tokenizer)), own_logits(network, tokenizer).sigmoid())
    network.classifier.bias.data -= 50
    assert tre.evaluate((network, tokenizer), [replace(EXAMPLES[0], label="NA")])["accuracy"] == 1


@pytest.mark.parametrize(
    "markers", [("[E1] ", " [/E1]", "[E2] ", " [/E2]"), ("<subj>", "</subj>", "<obj>", "</obj>"), tuple("⟦⟧⟪⟫")]
)
def test_the_marking_is_taken_from_the_tokenizer(markers, tmp_path):
    network, tokenizer = tiny.network("bert"), tiny.tokenizer()
    tokenizer.add_tokens([marker.strip() for marker in markers])
    tiny.saved(tmp_path, network, tokenizer)
    assert_equal(tre.load_model(tmp_path), own_logits(network, tokenizer, markers).softmax(1))
    assert_equal(tre.load_model(tmp_path, entity_marking="tags"), own_logits(network, tokenizer).softmax(1))


def test_numbered_outputs_match_numbered_data_and_otherwise_need_names():
    network, tokenizer = tiny.network("bert", num_labels=3), tiny.tokenizer()
    predicted = own_logits(network, tokenizer).argmax(1).tolist()
    for spelling in ("{}", "LABEL_{}"):
        data = [replace(each, label=spelling.format(n)) for each, n in zip(EXAMPLES, predicted, strict=True)]
        assert tre.evaluate((network, tokenizer), data)["accuracy"] == 1
    with pytest.raises(tre.InputError, match="name the outputs, in their order, with `labels`"):
        tre.evaluate((network, tokenizer), EXAMPLES)
    with pytest.raises(tre.InputError, match="3 outputs, but `labels` names 2"):
        tre.load_model((network, tokenizer), labels=["a", "b"])


def test_luke(tmp_path):
    tiny.pieces().save_model(str(tmp_path))
    (tmp_path / "entities.json").write_text(json.dumps({"[PAD]": 0, "[UNK]": 1, "[MASK]": 2, "[MASK2]": 3}))
    files = [str(tmp_path / name) for name in ("vocab.json", "merges.txt", "entities.json")]
    tokenizer = transformers.LukeTokenizer(*files, task="entity_pair_classification")
    network = tiny.network("luke", "LukeForEntityPairClassification", max_position_embeddings=130)
    with torch.no_grad():
        inputs = (tokenizer(each.text, entity_spans=each.character_spans(), return_tensors="pt") for each in EXAMPLES)
        expected = torch.cat([network(**each).logits for each in inputs]).double().softmax(1)
    assert_equal(tre.load_model((network, tokenizer)), expected)
    assert_equal(model := tre.load_model(tiny.saved(tmp_path / "luke", network, tokenizer)), expected)
    assert model.word_gradients(EXAMPLES[1], 0).any()
    rome, oslo = model([toys.sentence("so " * 300 + f"⟦Ann⟧ left ⟪{city}⟫") for city in ("Rome", "Oslo")])
    assert rome != pytest.approx(oslo)


@pytest.mark.parametrize(("kind", "head"), [("llama", "AutoModelForCausalLM"), ("bert", "AutoModel")])
def test_a_lora_adapter(kind, head, tmp_path):
    peft = pytest.importorskip("peft")
    tokenizer = tiny.tokenizer("<s> $A")
    base = tiny.saved(tmp_path / "base", tiny.network(kind, head, num_labels=2), tokenizer)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(base, num_labels=6)
    network = peft.get_peft_model(network, peft.LoraConfig(task_type="SEQ_CLS", init_lora_weights=False)).eval()
    expected = own_logits(network, tokenizer).softmax(1)
    assert_equal(model := tre.load_model(tiny.saved(tmp_path / "lora", network), labels=tiny.LABELS), expected)
    assert_equal(tre.load_model((network, tokenizer)), expected)
    tiny.saved(base, tiny.network(kind, head, num_labels=2, initializer_range=0.1))
    assert model.identified and tre.load_model(tmp_path / "lora").hash != model.hash


@pytest.mark.parametrize("saves", [{"modules_to_save": ["embed_tokens"]}, {}])
def test_a_lora_adapter_that_added_markers(saves, tmp_path):
    peft = pytest.importorskip("peft")
    markers, tokenizer = ("[E1] ", " [/E1]", "[E2] ", " [/E2]"), tiny.tokenizer("<s> $A")
    base = tiny.saved(tmp_path / "base", tiny.network("llama", "AutoModelForCausalLM", vocab_size=len(tokenizer)))
    network = transformers.AutoModelForSequenceClassification.from_pretrained(base)
    tokenizer.add_tokens([marker.strip() for marker in markers])
    network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    network = peft.get_peft_model(network, peft.LoraConfig(task_type="SEQ_CLS", init_lora_weights=False, **saves))
    model = tre.load_model(tiny.saved(tmp_path / "lora", network.eval(), tokenizer))
    assert_equal(model, own_logits(network, tokenizer, markers).softmax(1))


def rewrite(path, **changes):
    content = json.loads(path.read_text()) | changes
    path.write_text(json.dumps({key: value for key, value in content.items() if value is not None}))


def test_a_folder_saved_by_transformers_5(tmp_path):
    markers, scaling = ("[E1] ", " [/E1]", "[E2] ", " [/E2]"), {"rope_type": "linear", "factor": 4.0}
    network = tiny.network("llama", rope_theta=50.0, rope_scaling=scaling)
    tokenizer = tiny.tokenizer("<s> $A", additional_special_tokens=(added := [marker.strip() for marker in markers]))
    tiny.saved(tmp_path, network, tokenizer)
    (tmp_path / "special_tokens_map.json").unlink()
    dropped = dict.fromkeys(["additional_special_tokens", "added_tokens_decoder", "model_input_names"])
    new = {"tokenizer_class": "TokenizersBackend", "backend": "tokenizers", "extra_special_tokens": added}
    rewrite(tmp_path / "tokenizer_config.json", **dropped, **new)
    rope = scaling | {"rope_theta": 50.0}
    old = {"rope_theta": None, "rope_scaling": None}
    rewrite(tmp_path / "config.json", **old, rope_parameters=rope, transformers_version="5.1.0")
    assert_equal(tre.load_model(tmp_path), own_logits(network, tokenizer, markers).softmax(1))
    for change in ({"rope_parameters": {"full_attention": rope}}, {"model_type": "newer"}):
        rewrite(tmp_path / "config.json", **change)
        with pytest.raises(tre.InputError, match=r"saved by transformers 5\.1\.0"):
            tre.load_model(tmp_path)


def test_a_model_moves_to_another_device():
    model = tre.load_model((network := tiny.network("bert"), tiny.tokenizer())).to("meta")
    assert (network.device.type, model.device) == ("meta", "meta")


def test_a_faster_engine_keeps_a_multi_label_models_sigmoids_and_sends_no_telemetry(monkeypatch):
    from textattack_re.victims import engines

    pytest.importorskip("onnx")
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    at_import, real = [], engines.import_extra

    def watched(*names):
        at_import.append(engines.os.environ.get("ORT_DISABLE_TELEMETRY"))
        monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")  # even if this test fails
        return real(*names)

    monkeypatch.setattr(engines, "import_extra", watched)
    model = tre.load_model((tiny.network("bert", problem_type="multi_label_classification"), tiny.tokenizer()))
    exported = model.scorer(engines.build_engine("onnx", model, EXAMPLES))
    assert at_import == ["1"] and np.abs(exported(EXAMPLES) - model(EXAMPLES)).max() < 1e-4
