"""The report and the audit's page, in a real browser."""

from urllib.parse import unquote

import pytest

import textattack_re as tre
from tests.reports.helpers import DATA, HOSTILE, adding, fits_the_window, fooled
from tests.toys import sentence

ODD = sentence(f"⟦Ann0⟧ founded ⟪Zed⟫ , Bergey 's multi - platinum Clérigos {HOSTILE}", "founded")


class Once(tre.Check):
    """Does a <b>word</b> change its answer?"""

    advice = "Try `--this`."

    def cases(self, example):
        for word in ("once", "then", "also"):
            yield tre.Case(example.apply([tre.Edit(1, 1, (word,))]), kind=word)


class Idle(tre.Check):
    def __init__(self, context):
        raise tre.NotApplicable("The data has no dates.")


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("audits"), {"data": [ODD, *DATA[1:]], "checks": [Once, Idle]}
    tre.audit(fooled(once=4), out=folder / "old", **options)
    tre.audit(fooled(once=16, then=2), out=folder / "new", baseline=folder / "old", require={"Once": 0.1}, **options)
    return folder / "new"


def visit(page, folder):
    page.goto((folder / "report.html").as_uri())


def count(page):
    return page.inner_text("#count")


def test_filters_survive_reload_and_back(study, page):
    visit(page, study)
    assert count(page) == "1 to 42 of 42"
    page.select_option("#model", "weak")
    page.select_option("#attack", "once")
    page.reload()
    assert (count(page), page.input_value("#attack")) == ("1 to 16 of 16", "once")
    page.goto("about:blank")
    page.go_back()
    assert (count(page), page.input_value("#attack")) == ("1 to 16 of 16", "once")
    page.go_back()
    page.wait_for_function("document.getElementById('attack').value === ''")
    assert (count(page), page.input_value("#model")) == ("1 to 38 of 38", "weak")
    page.click("text=Clear the filters")
    page.click("#next")
    page.reload()
    assert count(page) == "51 to 88 of 88"


def test_figures_lead_to_their_examples_with_the_valid_and_sure_first(study, page):
    visit(page, study)
    page.click("#table-comparison >> text=72.7%")
    heads = page.locator("#list .line:last-child .head").all_inner_texts()
    assert heads == [f"Ann{i}" for i in (*range(14, -1, -2), *range(15, 0, -2))]
    card = " ".join(page.locator("#list article").first.inner_text().split())
    assert "Original Ann14 founded Zed today model says founded (90% sure, right)" in card
    assert "Changed Ann14 once founded Zed today model says no_relation (84% sure, wrong)" in card
    page.click("#table-comparison >> text=36.4%")
    assert count(page) == "1 to 8 of 8"
    page.locator("#table-weakest >> text=bought").first.click()
    assert count(page) == "1 to 2 of 2"


def test_every_export_is_linked(study, audit, page):
    def linked(folder):
        visit(page, folder)
        return {unquote(a.get_attribute("href"))[2:] for a in page.locator("a[href^='./']").all()}

    assert linked(study) == {path.name for path in study.glob("report*")} - {"report.html"}
    assert linked(audit) == {"audit.json", "cases.jsonl", "junit.xml", "summary.md"}


@pytest.mark.parametrize(("width", "media"), [(400, "screen"), (683, "screen"), (1366, "screen"), (718, "print")])
def test_all_figures_are_readable_in_a_narrow_window_and_on_paper(study, audit, page, width, media):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    for folder in (audit, study):
        visit(page, folder)
        assert fits_the_window(page)
        cut = "cells => cells.filter(c => !c.offsetWidth || c.scrollWidth > c.clientWidth + 1).map(c => c.textContent)"
        assert page.eval_on_selector_all("tbody th, tbody td", cut) == []
    # A plot is 3.3 inches wide, with type of 8 points.
    assert min(page.eval_on_selector_all("figure img", "images => images.map(image => image.width)")) * 8 / 238 >= 10


def test_the_audit_opens_with_its_conclusion_and_each_figure_leads_to_its_cases(audit, page):
    visit(page, audit)
    assert "fails the one check" in page.inner_text(".conclusion")
    assert "The gate does not hold" in page.inner_text("#gate")
    assert "The data has no dates." in page.inner_text("#glance")
    assert page.locator(".bar").bounding_box()["width"] == pytest.approx(
        page.locator(".track").bounding_box()["width"] * 18 / 66, abs=1
    )
    assert page.locator("[data-examples] .line:last-child .head").all_inner_texts() == ["Ann15", "Ann14", "Ann13"]
    for link, listed in [
        ("#glance .rate", "1 to 18 of 18"),
        ("#glance .cases", "1 to 50 of 66"),
        ("#glance >> text=100.0%", "1 to 22 of 22"),
        ("#table-check-1-kind >> text=9.1%", "1 to 2 of 2"),
        ("#table-baseline a[href*=newly]", "1 to 14 of 14"),
    ]:
        page.click(link)
        assert count(page) == listed
    assert "but should keep its answer" in page.locator("#list article").first.inner_text()


def test_search_ignores_spacing_and_accents_and_text_stays_text(audit, page):
    visit(page, audit)
    for typed in ("multi-platinum", "Bergey’s", "clerigos", "onerror"):
        page.fill("#text", typed)
        assert count(page) == "1 to 2 of 2"
    assert HOSTILE in page.inner_text("#list") and "<b>word</b>" in page.inner_text("#glance")
    assert page.title() == "Audit of Function" and page.locator("img").count() == 0
    page.fill("#text", "gold")
    assert count(page) == "0 examples"


def test_a_large_audit_lists_its_surest_cases_and_says_so(page, tmp_path, monkeypatch):
    monkeypatch.setattr("textattack_re.reports.audit_cards.MOST_LISTED", 2)
    tre.audit(fooled(once=16), DATA, tmp_path, checks=[Once])
    visit(page, tmp_path)
    assert page.locator("#list .line:last-child .head").all_inner_texts() == ["Ann15", "Ann14"]
    assert "cases.jsonl has them all" in page.inner_text("#examples-section")


def test_rows_that_could_not_be_read_are_listed(page, tmp_path, without_plots):
    data = tmp_path / "data.tsv"
    data.write_text("text\tlabel\n<e1>Ann1</e1> founded <e2>Zed</e2>\tfounded\n<e1>Ann2 founded Zed\tfounded\n")
    tre.compare(fooled(), tre.Dataset(data, skip_invalid=True), tmp_path / "out", adding("once"), text_metrics=False)
    visit(page, tmp_path / "out")
    page.select_option("#outcome", "error")
    assert "line 3" in page.inner_text("#list")
