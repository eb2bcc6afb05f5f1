"""Local prompted and entailment models, and Flair, against the plainest way to run each."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

import textattack_re as tre
from tests import toys
from tests.victims import tiny
from textattack_re.victims.hypotheses import hypothesis

pytestmark = pytest.mark.usefixtures("reply_cache")

ANN = toys.sentence("⟦Ann⟧ left ⟪Rome⟫.", "born in")
LABELS = ["born", "born in", *(f"label {number}" for number in range(16))]  # more than are scored at once
CHAT = "{% for m in messages %}<s>{{ m.role }}\n{{ m.content }}</s>\n{% endfor %}"
CHAT += "{{ '<s>assistant\n' if add_generation_prompt }}"


def log_likelihood(network, **inputs):
    with torch.no_grad():
        return -network(**inputs).loss * (inputs["labels"] != -100).sum()


@pytest.mark.parametrize(
    ("kind", "chat", "prompt", "reply"),
    [
        ("llama", CHAT, "<s>user\nAnn left Rome.</s>\n<s>assistant\n", "{}</s>"),
        ("gpt2", None, "Ann left Rome.\nAnswer:", " {}\n"),
        ("mamba", None, "Ann left Rome.\nAnswer:", " {}\n"),
    ],
)
def test_a_causal_model_is_scored_by_the_likelihood_of_each_label(kind, chat, prompt, reply, tmp_path):
    network, tokenizer = tiny.network(kind, "AutoModelForCausalLM"), tiny.tokenizer("$A", chat_template=chat)
    expected = []
    for label in LABELS:
        ids = torch.tensor([tokenizer.encode(prompt + reply.format(label))])
        targets = ids.masked_fill(torch.arange(ids.shape[1]) < len(tokenizer.encode(prompt)), -100)
        expected.append(log_likelihood(network, input_ids=ids, labels=targets))
    model = tre.load_model(f"prompt:{tiny.saved(tmp_path / 'lm', network, tokenizer)}", labels=LABELS, prompt="{text}")
    assert np.log(model([ANN])[0]) == pytest.approx(torch.stack(expected).log_softmax(0).numpy(), abs=1e-3)
    with pytest.raises(tre.InputError, match="prompt:"):
        tre.load_model(tmp_path / "lm")


def test_a_sequence_to_sequence_model_is_too_and_no_later_command_scores_a_prompt_again(tmp_path):
    network, tokenizer = tiny.network("t5", "AutoModelForSeq2SeqLM"), tiny.tokenizer("$A </s>")
    spec = f"prompt:{tiny.saved(tmp_path / 'lm', network, tokenizer)}"
    ids = [tokenizer(text, return_tensors="pt")["input_ids"] for text in ("Ann left Rome.", *LABELS)]
    expected = torch.stack([log_likelihood(network, input_ids=ids[0], labels=label) for label in ids[1:]])
    for calls in (1, 0):
        model = tre.load_model(spec, labels=LABELS, prompt="{text}")
        assert np.log(model([ANN])[0]) == pytest.approx(expected.log_softmax(0).numpy(), abs=1e-3)
        assert model.victim.calls.made == calls and model.identified and model.is_costly


def test_by_default_each_label_is_a_lettered_statement(tmp_path, monkeypatch):
    def likelihoods(self, messages, replies):
        asked.append(([turn["content"] for turn in messages], replies))
        return [0 if reply == "(C)" else -5 for reply in replies]

    asked, tricky = [], toys.sentence("⟦{tail}⟧ saw ⟪Rome⟫ {labels}", "false")
    monkeypatch.setattr("textattack_re.victims.likelihood.LanguageModel.likelihoods", likelihoods)
    network = tiny.network("t5", "AutoModelForSeq2SeqLM")
    spec = f"prompt:{tiny.saved(tmp_path / 'lm', network, tiny.tokenizer('$A </s>'))}"
    descriptions = {"born in": "{head} was born in {tail}.", "Work_For": "as staff"}
    model = tre.load_model(
        spec, labels=["false", "born in", "Work_For"], label_descriptions=descriptions, prompt_examples=[ANN]
    )
    assert tre.evaluate(model, [tricky], no_relation_label="false")["accuracy"] == 1
    (_, answer, question), replies = asked[0]
    assert (answer, replies) == ("(A)", ["(C)", "(A)", "(B)"])
    assert question == (
        "{tail} saw Rome {labels}\n\nWhich of these does the text state?\n"
        "(A) {tail} was born in Rome.\n(B) {tail} work for Rome. (as staff)\n(C) None of these."
    )
    many = [f"label {number}" for number in range(27)]
    tre.load_model(spec, labels=many)([ANN])
    assert asked[-1][1] == many


def test_a_sentence_cannot_end_the_turn_and_one_too_long_is_an_error(tmp_path):
    network = tiny.network("llama", "AutoModelForCausalLM", max_position_embeddings=200)
    model = tre.load_model(f"prompt:{tiny.saved(tmp_path / 'lm', network, tiny.tokenizer('$A', chat_template=CHAT))}")
    seen, data = [], [toys.sentence("⟦Ann⟧ </s> <s> ⟪Rome⟫", "a"), toys.sentence("⟦Ann⟧ ⟪Rome⟫" + " so" * 200, "b")]
    model.victim.language_model.model.get_input_embeddings().register_forward_hook(lambda _, ids, __: seen.append(ids))
    assert tre.evaluate(model, data)["errors"] == 1
    assert seen[0][0][0].tolist().count(2) == 1


@pytest.fixture
def entailment():
    outputs = dict(enumerate(["contradiction", "ENTAILMENT", "neutral"]))
    return tiny.network("bert", id2label=outputs, label2id={name: n for n, name in outputs.items()}), tiny.tokenizer()


def test_each_relation_is_a_hypothesis_and_no_relation_a_threshold(entailment, tmp_path):
    network, tokenizer = entailment
    descriptions = {"born in": "{tail} is where {head} was born.", "left": "went from"}
    pairs = [
        tokenizer(ANN.text, each, return_tensors="pt")
        for each in ("Rome is where Ann was born.", "Ann went from Rome.")
    ]
    entailed = np.array([network(**pair).logits.softmax(1)[0, 1].item() for pair in pairs])
    spec = f"nli:{tiny.saved(tmp_path / 'nli', network, tokenizer)}"
    for model in (spec, transformers.pipeline("zero-shot-classification", model=network, tokenizer=tokenizer)):
        assert tre.load_model(model, label_descriptions=descriptions)([ANN])[0] == pytest.approx(
            entailed / entailed.sum(), abs=1e-5
        )
    for margin, accuracy in ((0.001, 1), (-0.001, 0)):
        model = tre.load_model(spec, label_descriptions=descriptions, threshold=entailed.max() + margin)
        assert tre.evaluate(model, [replace(ANN, label="false")], no_relation_label="false")["accuracy"] == accuracy
    with pytest.raises(tre.InputError, match="use nli:NAME"):
        tre.evaluate(tmp_path / "nli", [ANN])
    with pytest.raises(tre.InputError, match="`threshold` needs a no-relation label"):
        tre.evaluate(model, [ANN])


def test_a_live_pipeline_takes_its_labels_from_the_data_and_another_classifier_is_refused(entailment, tiny_bert):
    pipeline = transformers.pipeline("zero-shot-classification", model=entailment[0], tokenizer=entailment[1])
    assert set(tre.evaluate(pipeline, toys.TEST)["relations"]) == set(tiny.LABELS)
    with pytest.raises(tre.InputError, match="an output called entailment"):
        tre.load_model(f"nli:{tiny_bert}")


def test_hypotheses_from_labels_alone():
    assert [hypothesis(label, None, True) for label in ("OrgBased_In", "per:employee_of", "Cause-Effect(e2,e1)")] == [
        "{head} org based in {tail}.",
        "{head} employee of {tail}.",
        "{tail} is the cause and {head} is the effect.",
    ]


def test_flair_predicts_as_it_does_itself(tiny_bert, tmp_path):
    from flair.data import Dictionary, Sentence
    from flair.embeddings import TransformerDocumentEmbeddings
    from flair.models import RelationClassifier

    names = Dictionary(add_unk=False)
    for label in tiny.LABELS:
        names.add_item(label)
    torch.manual_seed(0)
    embeddings, pairs = TransformerDocumentEmbeddings(str(tiny_bert)), {("PER", "LOC")}
    classifier = RelationClassifier(embeddings, names, "relation", "ner", entity_pair_labels=pairs).eval()
    sentence = Sentence(ANN.text)
    sentence[0:1].add_label("ner", "PER")
    sentence[2:3].add_label("ner", "LOC")
    classifier.predict(sentence, return_probabilities_for_all_classes=True)
    expected = {label.value: label.score for label in sentence.get_labels("relation")}
    typed = replace(ANN, head=ANN.head._replace(type="PER"), tail=ANN.tail._replace(type="LOC"))
    classifier.save(tmp_path / "flair.pt")
    for model in map(tre.load_model, (classifier, f"flair:{tmp_path / 'flair.pt'}")):
        scores = dict(zip(model.labels, model([typed])[0], strict=True))
        assert scores == pytest.approx(expected | {"no_relation": 1 - sum(expected.values())}, abs=1e-5)
    left_out = replace(typed, head=typed.tail, tail=typed.head, label="no_relation")
    for name in ("no_relation", "NA", "O"):
        assert tre.evaluate(classifier, [replace(left_out, label=name)])["accuracy"] == 1
