import csv
import http.server
import json
import os
import shutil
import threading
from urllib.parse import parse_qs

import pytest

import textattack_re as tre
from tests import toys
from textattack_re.formats.opennre import to_row
from textattack_re.measures import text_metrics
from textattack_re.reports import export, latex, survey
from textattack_re.reports.table import Table

HOSTILE = "</script><img src=x onerror=\"document.title='ran'\">"


@pytest.fixture(scope="module")
def study(pcnn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    hostile = toys.sentence(f"⟦Ann⟧ founded ⟪Zed⟫ {HOSTILE}", "founded")
    data = toys.write_lines(folder / "data.jsonl", map(to_row, [hostile, *list(tre.Dataset(toys.TEST))[:15]]))
    no_gradients = toys.Function(pcnn.labels, lambda example: pcnn([example])[0])
    tre.compare([pcnn, no_gradients], data, folder / "out", ["jiang-nv", "pwws", "re-gradient"], query_budget=100)
    return folder / "out"


def table(folder, key):
    return list(csv.DictReader((folder / f"report-{key}.csv").read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser.new_context(offline=True).new_page()
        browser.close()


def test_compare_measures_everything_and_names_its_tools(study):
    rows = table(study, "quality")
    assert [row["attack"] for row in rows] == ["jiang-nv", "pwws", "re-gradient", "jiang-nv", "pwws"]
    assert "n/a" not in {cell for row in rows for cell in row.values()}
    assert {"similarity (all-MiniLM-L6-v2)", "new grammar errors (Harper)", "median perplexity after (gpt2)"} <= rows[
        0
    ].keys()
    assert float(rows[0]["median perplexity after (gpt2)"]) > 1
    assert "re-gradient. the gradient search needs gradients" in (study / "report.md").read_text()


def test_worst_case_paired_tests_and_transfer(study):
    runs = [list(tre.Run(study / "Function" / recipe).records()) for recipe in ("jiang-nv", "pwws")]
    pairs = [(first["status"], second["status"]) for first, second in zip(*runs, strict=True)]
    assert table(study, "worst-case")[1]["worst-case accuracy"] == f"{pairs.count(('failed', 'failed')) / 16:.1%}"
    assert table(study, "paired-tests")[-1]["only A succeeds"] == str(pairs.count(("success", "failed")))
    # The two models are one, so every example transfers.
    assert {cell for row in table(study, "transfer") for cell in (row["pcnn"], row["Function"])} == {
        "–",
        "100.0% (100.0%)",
    }


def test_report_rebuilds_the_tables_without_any_model(cli, study, tmp_path, monkeypatch):
    monkeypatch.setattr(text_metrics, "perplexities", None)
    monkeypatch.setattr("textattack_re.victims.model.Model.__call__", None)
    assert "jiang-nv" in cli("report", study, "--out", tmp_path / "report.html")
    assert sorted(map(str, table(tmp_path, "quality"))) == sorted(map(str, table(study, "quality")))


def test_the_page_filters_examples_and_keeps_text_as_text(study, page):
    page.goto((study / "report.html").as_uri())
    page.select_option("#model", "pcnn")
    page.select_option("#attack", "jiang-nv")
    assert page.locator("article").count() == tre.Run(study / "pcnn/jiang-nv").summary["successes"]
    assert page.locator("article .edit").count() and page.locator("article .head").count()
    page.select_option("#outcome", index=0)
    page.select_option("#relation", "founded")
    page.fill("#text", "onerror")
    assert HOSTILE in page.locator("article").inner_text()
    assert page.title() == "Robustness report" and page.locator("#list img").count() == 0


def test_exported_tables_keep_text_as_text():
    hostile = Table("k", "T", ["a"], [["=1+1"], ["a_b & \\x|<i>"]], names=1)
    assert "'=1+1" in export.to_csv(hostile)
    assert r"a\_b \& \textbackslash{}x\textbar{}" in latex.to_latex([hostile])
    assert r"\|\<i\>" in export.to_markdown([hostile], [])


def test_perplexity_does_not_depend_on_padding_and_prefers_english():
    texts = ["The dog ran home.", "Home the ran dog of of of an an the."]
    together = text_metrics.perplexities(texts)
    assert together == pytest.approx([text_metrics.perplexities([text])[0] for text in texts], rel=1e-3)
    assert together[0] < together[1]


def test_harper_counts_grammar_and_not_spelling():
    with text_metrics.grammar_checker(None) as (_, check):
        assert (check("She met an teacher in Xqzv .").total(), check("She met a teacher in Xqzv .").total()) == (1, 0)


def test_languagetools_client_against_a_loopback_server(study, tmp_path):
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

    originals = {example.text for example in tre.Dataset(study.parent / "data.jsonl")}
    run = shutil.copytree(study / "pcnn/jiang-nv", tmp_path / "run")
    with http.server.HTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        tre.report(run, tmp_path / "report.html", languagetool=f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert table(tmp_path, "quality")[0]["new grammar errors (LanguageTool)"] == "1.00"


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


def test_a_survey_is_blind_and_its_saved_answers_are_scored(cli, study, page, tmp_path):
    cli("survey", "make", study / "pcnn", "--out", tmp_path)
    key = json.loads((tmp_path / "key.json").read_text())
    assert not any(name in (tmp_path / "survey.html").read_text() for name in ("jiang", "pwws", "pcnn"))
    assert all(
        len(set(item["choices"])) == 4 and item["label"] in item["choices"] for item in key["relations"].values()
    )
    for rater in ("a", "b"):  # scripted clicks, not people
        page.goto((tmp_path / "survey.html").as_uri())
        page.fill("#rater", rater)
        for item, facts in key["ratings"].items():
            page.check(f"input[name={item}][value='{5 if facts['attack'] == 'jiang-nv' else 1}']")
        for item, facts in key["relations"].items():
            page.check(f"input[name={item}][value='{facts['label']}']")
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as(tmp_path / f"{rater}.json")
    result = json.loads(
        cli("survey", "score", "--key", tmp_path / "key.json", tmp_path / "a.json", tmp_path / "b.json", "--json")
    )
    assert (result["ratings"]["jiang-nv"]["mean"], result["ratings"]["pwws"]["at_least_3"]) == (5, 0)
    assert {row["correct"] for row in result["relations"].values()} == {1} and result["agreement"]["ratings"] == 1
    with pytest.raises(tre.InputError, match="another file too"):
        survey.score(tmp_path / "key.json", [tmp_path / "a.json"] * 2)
