"""One self-contained HTML report from run folders, with its tables as Markdown, LaTeX and CSV beside it."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from textattack_re.core.checked import checked
from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike, read_json, write_text
from textattack_re.engine.run_folder import Run
from textattack_re.reports import export
from textattack_re.reports.highlight import highlight
from textattack_re.reports.measure import Measurer, Tools
from textattack_re.reports.page import write_page
from textattack_re.reports.plots import success_plots
from textattack_re.reports.study import Result, find_runs, load_results
from textattack_re.reports.tables import build_tables
from textattack_re.version import __version__

NOT_RUN = "not-run.json"


@checked
def report(
    folders: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    perplexity_model: str | None = None,
    similarity_model: str | None = None,
    languagetool: str | None = None,
    spacy_model: str | None = None,
    text_metrics: bool = True,
) -> Path:
    """Write the report `out` from the runs in or under `folders`. No attacked model is queried.

    Text that a run has not been measured on yet is measured now, and the result is kept in its folder.
    """
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {out} must end in .html")
    runs = find_runs(folders)
    with Measurer(Tools(perplexity_model, similarity_model, languagetool, spacy_model, text_metrics)) as measurer:
        measurer.check()
        return write_report(runs, Path(out), measurer)


def write_report(runs: Sequence[Run], out: Path, measurer: Measurer) -> Path:
    results = load_results(runs)
    for result in results:
        result.measurements = measurer(result.run)
    tables = build_tables(results)
    studies = dict.fromkeys(run.folder.resolve().parent.parent / NOT_RUN for run in runs)
    notes = [note for path in studies if path.exists() for note in read_json(path)["notes"]]
    notes += [f"{r.model}, {r.attack}: {warning}" for r in results for warning in r.summary["warnings"]]
    write_text(out.with_suffix(".md"), export.to_markdown(tables, notes))
    write_text(out.with_suffix(".tex"), export.to_latex(tables))
    for table in tables:
        write_text(out.with_name(f"{out.stem}-{table.key}.csv"), export.to_csv(table))
    plots = {model: base64.b64encode(svg.encode()).decode() for model, svg in success_plots(results).items()}
    data = ", ".join(dict.fromkeys(Path(result.summary["data"]).name for result in results))
    write_page(
        "report.html",
        out,
        tables=tables,
        notes=notes,
        plots=plots,
        examples=_examples(results),
        data=data,
        version=__version__,
    )
    return out


def _examples(results: Sequence[Result]) -> Iterator[list[Any]]:
    for result in results:
        for record in result.run.records():
            original, perturbed = highlight(record) if record["original"] else ([], [])
            label = (record["original"] or {}).get("relation") or ""
            facts = [record[key] for key in ("status", "index", "prediction_after", "queries", "reason")]
            yield [result.model, result.attack, label, *facts, original, perturbed if record["edits"] else []]
