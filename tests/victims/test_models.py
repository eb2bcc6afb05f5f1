import json
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

import textattack_re as tre
from tests import toys
from tests.toys import Function, sentence
from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Edit
from textattack_re.formats.markers import TAGS, mark
from textattack_re.victims.marking import render

ANN = sentence("⟦Ann⟧ left ⟪Rome⟫.", "born in")


@pytest.fixture(scope="module")
def models(pcnn, tiny_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    trained = {
        a: tre.train(toys.TEST, folder / a, a, base=str(tiny_bert), num_epochs=1) for a in ("bert", "bert-entity")
    }
    return {"pcnn": pcnn, "hugging face": tre.load_model(tiny_bert), **trained}


@pytest.fixture(params=["pcnn", "bert", "bert-entity", "hugging face"])
def model(request, models):
    return models[request.param]


def test_the_pcnn_learns_the_demo(pcnn):
    assert tre.evaluate(pcnn, toys.TEST)["accuracy"] > 0.5


def test_the_pcnns_lookup_equals_its_convolution(pcnn):
    examples = toys.held_out(36)
    assert pcnn(examples) == pytest.approx(pcnn.victim.logits(examples).softmax(1).detach().numpy(), abs=1e-5)


def test_scores_do_not_depend_on_the_batch_or_on_spacing(model):
    examples = toys.held_out()
    assert model(examples) == pytest.approx(np.vstack([model([example]) for example in examples]), abs=1e-5)
    assert model([ANN]) == pytest.approx(model([replace(ANN, gaps=None)]))


def test_two_entity_pairs_in_one_sentence_get_their_own_predictions(model):
    first, second = model([sentence("⟦Ann⟧ and Bo founded ⟪Zed⟫"), sentence("Ann and ⟦Bo⟧ founded ⟪Zed⟫")])
    assert first != pytest.approx(second)


def test_a_long_sentence_never_loses_an_entity(model, tmp_path, monkeypatch):
    monkeypatch.setattr(model.victim, "max_length", min(model.victim.max_length, 256))  # as in a PCNN's older folder
    filler = "and so on " * 200
    rome, oslo = model([sentence(f"{filler} ⟦Ann⟧ left ⟪{city}⟫ {filler}") for city in ("Rome", "Oslo")])
    assert rome != pytest.approx(oslo)
    run = tre.attack(model, [sentence(f"⟦Ann⟧ {filler} ⟪Rome⟫", "born in"), ANN], tmp_path / "run", query_budget=3)
    assert [record["status"] == "error" for record in run.records()] == [True, False]


@pytest.mark.parametrize("name", ["pcnn", "bert", "bert-entity"])
def test_gradients_do_not_depend_on_the_batch(models, name):
    examples = [ANN, sentence(f"{'and so on ' * 100} ⟦Ann⟧ left ⟪Oslo⟫"), *toys.held_out(2)]
    for label, (example, slope) in enumerate(
        zip(examples, models[name].victim.batch_gradients(examples, range(4)), strict=True)
    ):
        assert slope.any() and slope == pytest.approx(models[name].word_gradients(example, label), abs=1e-4)


def test_gradients_predict_a_small_step(model):
    example = sentence("The firm ⟦Ann⟧ left ⟪Rome⟫ early")
    slope = model.word_gradients(example, 0)
    assert slope.shape == (6, model.word_vectors(["a"]).shape[1])
    network = model.victim
    if hasattr(network, "pieces"):
        table = (getattr(network, "encoder", None) or network.model).get_input_embeddings().weight.data
        row = table[network.pieces["early"][0]].numpy()
    else:
        row = network.vectors._matrix[network.vectors._rows["early"]]

    def odds():
        return np.log((p := network.logits([example]).double().softmax(1)[0, 0].item()) / (1 - p))

    before, saved, step = odds(), row.copy(), 1e-2 * slope[5] / np.linalg.norm(slope[5])
    row += step
    change = odds() - before
    row[:] = saved
    assert change == pytest.approx(slope[5] @ step, rel=0.2)


@pytest.mark.parametrize("engine", ["bf16", "int8", "onnx", "onnx-int8", "auto"])
def test_an_engine_steers_and_full_precision_reports(models, tmp_path, engine):
    pytest.importorskip("onnxruntime")
    model = models["bert-entity"]
    run = tre.attack(model, toys.agreeing(toys.held_out(4), model), tmp_path / "run", engine=engine)
    assert run.summary["engine"] == engine or (engine == "auto" and run.summary["engine"] != "auto")
    assert run.summary["successes"]
    for record in run.records():
        (perturbed,) = tre.Dataset([record["perturbed"]])
        assert record["confidence_after"] == pytest.approx(model([perturbed]).max(), abs=1e-4)


def test_word_vectors_from_glove_and_word2vec_files(tmp_path):
    words = sorted({token.lower() for example in tre.Dataset(toys.TEST) for token in example.tokens})
    lines = [
        f"{word} " + " ".join(map(str, row)) for word, row in zip(words, toys.model.word_vectors(words), strict=True)
    ]
    scores = []
    for name, header in (("glove", []), ("word2vec", [f"{len(words)} 6"])):
        (tmp_path / name).write_text("\n".join(header + lines))
        scores.append(
            tre.train(toys.TEST, tmp_path / f"{name}-model", "pcnn", word_vectors=tmp_path / name, num_epochs=1)([ANN])
        )
    assert scores[0] == pytest.approx(scores[1])
    (tmp_path / "glove").write_text("a 1 2\nb 1 x\n")
    with pytest.raises(tre.InputError, match="glove, line 2"):
        tre.train(toys.TEST, tmp_path / "bad", "pcnn", word_vectors=tmp_path / "glove")


def test_a_newer_or_damaged_model_folder_is_refused(pcnn, tmp_path):
    folder = shutil.copytree(pcnn.name, tmp_path / "model")
    (folder / "model.safetensors").write_bytes(b"torn")
    with pytest.raises(tre.InputError, match="damaged"):
        tre.load_model(folder)
    (folder / "textattack_re.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(tre.InputError, match="upgrade"):
        tre.load_model(folder)


def test_markings():
    typed = replace(ANN, head=ANN.head._replace(type="PERSON"), tail=ANN.tail._replace(type="STATE_OR_PROVINCE"))
    assert [render(typed, marking) for marking in ("tags", "typed", "masks", "none")] == [
        "<e1>Ann</e1> left <e2>Rome</e2>.",
        "@ * person * Ann @ left # ^ state or province ^ Rome #.",
        "SUBJ-PERSON left OBJ-STATE_OR_PROVINCE.",
        "Ann left Rome.",
    ]
    with pytest.raises(ExampleError, match="need entity types"):
        render(ANN, "typed")


def test_a_hugging_face_classifier_gives_its_own_scores_for_texts_and_pairs(tiny_bert):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    network, tokenizer = (
        AutoModelForSequenceClassification.from_pretrained(tiny_bert),
        AutoTokenizer.from_pretrained(tiny_bert),
    )
    for example, texts in (
        (ANN, [mark(ANN, TAGS)]),
        (*tre.Dataset([("It rains.", "It pours.", "x")]), ["It rains.", "It pours."]),
    ):
        expected = network(**tokenizer(*texts, return_tensors="pt")).logits.softmax(1).detach().numpy()
        assert tre.load_model(tiny_bert)([example]) == pytest.approx(expected, abs=1e-5)


def test_an_encoder_without_a_trained_head_is_refused():
    with pytest.raises(tre.InputError, match="not a trained classifier"):
        tre.load_model(toys.MINILM)


@pytest.mark.parametrize("name", ["LogisticRegression", "RidgeClassifier"])
def test_scikit_learn_pipelines(name):
    from sklearn import linear_model
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.pipeline import make_pipeline

    examples = list(tre.Dataset(toys.TEST))
    texts = [mark(example, TAGS) for example in examples]
    pipeline = make_pipeline(CountVectorizer(), getattr(linear_model, name)()).fit(texts, [e.label for e in examples])
    model = tre.load_model(pipeline)
    assert [model.labels[i] for i in model(examples).argmax(axis=1)] == list(pipeline.predict(texts))


@pytest.mark.parametrize("output", [[0.2, 0.8], np.log([0.2, 0.8]), np.log([2, 8]).tolist(), torch.tensor([0.2, 0.8])])
def test_logits_become_probabilities(output):
    assert tre.load_model(Function(["a", "b"], lambda _: output))([ANN])[0] == pytest.approx([0.2, 0.8])


@pytest.mark.parametrize(
    ("output", "message"),
    [([0.5, np.nan], "NaN"), ([0.2, 0.3, 0.5], "shape"), (0.7, "shape"), ("c", "not one of its labels")],
)
def test_scores_that_cannot_be_trusted_are_refused(output, message):
    with pytest.raises(tre.InputError, match=message):
        tre.evaluate(Function(["a", "born in"], lambda _: output), [ANN])


def test_running_out_of_memory_shrinks_the_batch():
    class Small(toys.Hashed):
        def __call__(self, examples):
            if len(examples) > 3:
                raise torch.OutOfMemoryError("CUDA out of memory")
            return super().__call__(examples)

    model = tre.load_model(Small())
    assert model(toys.held_out()) == pytest.approx(np.array(toys.model(toys.held_out())))
    assert model._undefended.size == 3


def test_an_option_that_a_model_ignores_is_refused(pcnn):
    with pytest.raises(tre.InputError, match="`entity_marking` cannot be used"):
        tre.load_model(pcnn.name, entity_marking="masks")


def test_a_named_model_travels_to_workers_by_name(pcnn):
    assert len(pickle.dumps(pcnn)) < 1000
    edited = ANN.apply([Edit(1, 2, ("quit",))])
    assert pickle.loads(pickle.dumps(pcnn))([edited]) == pytest.approx(pcnn([edited]))
