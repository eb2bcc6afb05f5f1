import shutil

import pytest

import textattack_re as tre
from tests.reports.helpers import DATA, adding, even_numbers, fooled


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which other tests must not meet
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True) as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
        assert not errors


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    models = {"weak": fooled(once=16, then=22), "strong": fooled(once=4)}
    recipes = [adding("once"), adding("then")]
    return tre.compare(
        models, DATA, tmp_path_factory.mktemp("study"), recipes, text_metrics=False, judge=even_numbers
    ).parent


@pytest.fixture
def without_plots(monkeypatch):
    """They take most of a small report's time."""
    monkeypatch.setattr("textattack_re.reports.plots.plotted", lambda results, model: [])
