"""One self-contained HTML report from run folders, with its tables and plots as files beside it."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from textattack_re.core.checked import checked
from textattack_re.core.errors import log, reject_unused
from textattack_re.core.files import PathLike, read_json, write_text
from textattack_re.core.record import SUCCESS
from textattack_re.measures.judge import JudgeLike
from textattack_re.reports import export
from textattack_re.reports.findings import findings
from textattack_re.reports.latex import to_latex
from textattack_re.reports.measure import Measurer, Tools
from textattack_re.reports.naming import short_name
from textattack_re.reports.outputs import Outputs
from textattack_re.reports.run_cards import run_cards
from textattack_re.reports.study import Result, find_runs, load_results
from textattack_re.reports.tables import build_tables
from textattack_re.reports.templates import write_page

NOT_RUN = "not-run.json"


@checked
def report(
    folders: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    perplexity_model: str | None = None,
    similarity_model: str | None = None,
    languagetool: str | None = None,
    spacy_model: PathLike | None = None,
    text_metrics: bool = True,
    judge: bool | JudgeLike | None = None,
    device: str | None = None,
    overwrite: bool = False,
) -> Path:
    """Write the report `out` from the runs in or under `folders`. No attacked model is queried.

    Text that a run has not been measured on yet is measured now, and the result is kept in its folder. `judge` is
    True for ours or a judge of your own; ours is the default, unless `text_metrics` is off or the run has verdicts.
    Without `overwrite`, no file is replaced that is not an earlier report's.
    """
    if not text_metrics and not judge:
        reject_unused("with --no-text-metrics", device=device)
    results = load_results(find_runs(folders))
    outputs = Outputs(out, [result.model for result in results], overwrite)
    tools = Tools(perplexity_model, similarity_model, languagetool, spacy_model, text_metrics, device, judge)
    with Measurer(tools) as measurer:
        measurer.start()
        return write_report(results, outputs, measurer)


def write_report(results: Sequence[Result], outputs: Outputs, measurer: Measurer) -> Path:
    for result in results:
        result.measurements = measurer(result.run)
    tables, notes = build_tables(results), _notes(results)
    texts = {outputs.markdown: export.to_markdown(tables, notes), outputs.latex: to_latex(tables)}
    texts |= {outputs.tables[table.key]: export.to_csv(table) for table in tables}
    for path, text in texts.items():
        write_text(path, text)
    drawn = list(_draw_plots(results, outputs))
    has_successes = any(result.summary["successes"] for result in results)
    write_page(
        "report.html",
        outputs.page,
        data=", ".join(dict.fromkeys(short_name(result.summary["data"]) for result in results)),
        conclusion=findings(results),
        notes=notes,
        tables=tables,
        plots=drawn,
        outputs=outputs,
        cards=(card for result in results for card in run_cards(result)),
        examples_note="Valid successes come first, led by those of which the judge and the model are surest.",
        default_filters={
            "model": "",
            "attack": "",
            "relation": "",
            "outcome": SUCCESS if has_successes else "",
            "judge": "",
        },
    )
    outputs.remove_outdated([outputs.page, *texts, *(path for plot in drawn for path in plot["files"])])
    return outputs.page


def _notes(results: Sequence[Result]) -> list[str]:
    studies = dict.fromkeys(result.run.folder.resolve().parent.parent / NOT_RUN for result in results)
    not_run = [note for path in studies if path.exists() for note in read_json(path)["notes"]]
    warnings = [f"{r.model}, {r.attack}: {warning}" for r in results for warning in r.summary["warnings"]]
    for warning in warnings:
        log.warning("warning: %s", warning)
    if not all(result.is_final for result in results):
        warnings.append("Runs that are not final are left out of the plots, the tests and all that pools attacks.")
    return not_run + warnings


def _draw_plots(results: Sequence[Result], outputs: Outputs) -> Iterator[dict[str, Any]]:
    from textattack_re.reports import plots  # importing matplotlib writes its font cache

    kinds = {
        "success": (plots.plot_success, "Success against {}, with 95% intervals."),
        "queries": (plots.plot_queries, "Success against {} within a query budget."),
    }
    for (model, kind), files in outputs.plots.items():
        if plots.plotted(results, model):
            draw, description = kinds[kind]
            draw(results, model, files)
            encoded = base64.b64encode(files[0].read_bytes()).decode()
            yield {"description": description.format(model), "files": files, "base64": encoded}
