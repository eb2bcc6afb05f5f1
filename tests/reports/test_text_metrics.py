import http.server
import json
import os
import shutil
import threading
from urllib.parse import parse_qs

import pytest

import textattack_re as tre
from tests import toys
from tests.reports.helpers import column, table
from textattack_re.formats.opennre import to_row
from textattack_re.language.networks import chosen_device
from textattack_re.measures import text_metrics


@pytest.fixture(scope="module")
def measured(pcnn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("measured")
    data = toys.write_lines(folder / "data.jsonl", map(to_row, list(tre.Dataset(toys.TEST))[:16]))
    no_gradients = toys.Function(pcnn.labels, lambda example: pcnn([example])[0])
    tre.compare([pcnn, no_gradients], data, folder / "out", ["jiang-nv", "pwws", "re-gradient"], query_budget=100)
    return folder / "out"


def test_compare_measures_everything_and_names_its_tools(measured):
    rows = table(measured, "quality")
    assert [row["attack"] for row in rows] == ["jiang-nv", "pwws", "re-gradient", "jiang-nv", "pwws"]
    assert "n/a" not in {cell for row in rows for cell in row.values()}
    assert {"similarity (all-MiniLM-L6-v2)", "new grammar errors (Harper)", "median perplexity after (gpt2)"} <= rows[
        0
    ].keys()
    assert float(rows[0]["median perplexity after (gpt2)"]) > 1
    assert "re-gradient. the gradient search needs gradients" in (measured / "report.md").read_text()


def test_worst_case_paired_tests_and_transfer(measured):
    runs = [list(tre.Run(measured / "Function" / recipe).records()) for recipe in ("jiang-nv", "pwws")]
    pairs = [(first["status"], second["status"]) for first, second in zip(*runs, strict=True)]
    assert table(measured, "worst-case")[1]["worst-case accuracy"] == f"{pairs.count(('failed', 'failed')) / 16:.1%}"
    assert table(measured, "paired-tests")[-1]["only A succeeds"] == str(pairs.count(("success", "failed")))
    # The two models are one, so every example transfers.
    assert {cell for row in table(measured, "transfer") for cell in (row["pcnn"], row["Function"])} == {
        "–",
        "100.0% (100.0%)",
    }


def test_report_rebuilds_the_tables_without_any_model(cli, measured, tmp_path, monkeypatch, without_plots):
    monkeypatch.setattr("textattack_re.reports.measure.new_verdicts", None)
    monkeypatch.setattr(text_metrics, "perplexities", None)
    monkeypatch.setattr("textattack_re.victims.model.Model.__call__", None)
    assert "jiang-nv" in cli("report", measured, "--out", tmp_path / "report.html")
    assert sorted(map(str, table(tmp_path, "quality"))) == sorted(map(str, table(measured, "quality")))


def test_every_attack_has_a_valid_success_no_higher_than_its_success(measured):
    for row in table(measured, "comparison"):
        assert float(row["valid success"].rstrip("%")) <= float(row["success"].rstrip("%"))
    assert set(column(measured, "validity", "judge")) == {"built-in"}


def test_text_metrics_go_to_the_device_that_was_asked_for(study, tmp_path, monkeypatch, without_plots):
    asked = []

    def note(texts, name, device):
        asked.append((device, chosen_device()))
        raise tre.InputError("seen")

    monkeypatch.setattr(text_metrics, "perplexities", note)
    with pytest.raises(tre.InputError, match="seen"):
        tre.report(study, tmp_path / "report.html", perplexity_model="any", device="meta")
    assert asked == [("meta", "meta")]
    with pytest.raises(tre.InputError, match="`device` nowhere cannot be used"):
        tre.report(study, tmp_path / "report.html", device="nowhere")


def test_perplexity_does_not_depend_on_padding_and_prefers_english():
    texts = ["The dog ran home.", "Home the ran dog of of of an an the."]
    together = text_metrics.perplexities(texts)
    assert together == pytest.approx([text_metrics.perplexities([text])[0] for text in texts], rel=1e-3)
    assert together[0] < together[1]


def test_harper_counts_grammar_and_not_spelling():
    with text_metrics.grammar_checker(None) as (_, check):
        assert (check("She met an teacher in Xqzv .").total(), check("She met a teacher in Xqzv .").total()) == (1, 0)


def test_languagetools_client_against_a_loopback_server(measured, tmp_path, without_plots):
    class Server(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply([{"name": "English (US)", "code": "en", "longCode": "en-US"}])

        def do_POST(self):
            (text,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["text"]
            rule = {"id": "NEW", "description": "", "issueType": "grammar", "category": {"id": "GRAMMAR", "name": ""}}
            place = {"offset": 0, "length": 1}
            match = {
                "message": "",
                "shortMessage": "",
                "replacements": [],
                "context": {"text": text, **place},
                "sentence": text,
                "rule": rule,
                **place,
            }
            self.reply({"matches": [match] * (1 + (text not in originals))})

        def reply(self, content):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

    originals = {example.text for example in tre.Dataset(measured.parent / "data.jsonl")}
    run = shutil.copytree(measured / "pcnn/jiang-nv", tmp_path / "run")
    with http.server.HTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        tre.report(run, tmp_path / "report.html", languagetool=f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert table(tmp_path, "quality")[0]["new grammar errors (LanguageTool)"] == "1.00"


@pytest.mark.parametrize("error", [SystemError, SystemExit, ModuleNotFoundError])
def test_a_java_that_languagetool_cannot_use_gets_one_message(cli, study, tmp_path, monkeypatch, error):
    def refuse(*_, **__):
        raise error("LanguageTool requires Java >= 17")

    monkeypatch.setattr("language_tool_python.LanguageTool", refuse)
    assert "Java >= 17" in cli("report", study, "--out", tmp_path / "r.html", "--languagetool", "local", expect=2)


def test_tensorflow_hub_loads_a_saved_model(tmp_path):
    tf = pytest.importorskip("tensorflow")
    pytest.importorskip("tensorflow_hub")

    class WordCounts(tf.Module):
        @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
        def __call__(self, texts):
            buckets = tf.ragged.map_flat_values(tf.strings.to_hash_bucket_fast, tf.strings.split(texts), 4096)
            return tf.reduce_sum(tf.one_hot(buckets.to_tensor(-1), 4096), axis=1)

    tf.saved_model.save(WordCounts(), str(tmp_path / "counts"))
    assert text_metrics.cosines(["a b", "a"], ["a c", "a"], str(tmp_path / "counts")) == pytest.approx([0.5, 1])
    assert text_metrics.sentence_encoder(str(tmp_path / "counts"))[0] == "TF Hub counts"


@pytest.mark.skipif("SPACY_MODEL" not in os.environ, reason="SPACY_MODEL does not name a spaCy model")
def test_dependency_analysis():
    from textattack_re.measures.syntax import compare_parses, load_parser

    _, parser = load_parser(os.environ["SPACY_MODEL"])
    found = compare_parses(
        parser, toys.sentence("⟦Ann⟧ bought a house in ⟪Rome⟫."), toys.sentence("⟦Ann⟧ sold a house in ⟪Rome⟫.")
    )
    assert found["root_changed"] and found["head_governor_changed"] and not found["tail_governor_changed"]
    assert found["head_relation"] == "nsubj" and 0.8 <= found["las"] <= found["uas"] <= 1
