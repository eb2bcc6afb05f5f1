"""The files of a report, and how to know by their content that some release of ours wrote them."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike
from textattack_re.core.outputs import check_output_file
from textattack_re.reports.text import file_names

PLOTS = ("success", "queries")
PLOT_FORMATS = ("svg", "pdf")
PLOT_CREATOR = "textattack-re report"
_LARGEST_READ = 1 << 24  # bytes; only a page is larger, and its start says enough

# A text file must have our shape throughout, so a paper that only includes our tables is the user's.
_PAGE = r"<!doctype html>.*?<title>Robustness report</title>.*?Made by textattack-re .*"
_MARKDOWN = r"# Robustness report\n(\n- [^\n]*\n)*(?=\n## Attacks compared\n)(\n## [^\n]*\n\n(\|[^\n]*\n)+\n[^\n]*\n)+"
_LATEX = r"% Needs \\usepackage\{booktabs[^\n]*\n(?>\\begin\{table\*?\}\n.*?\n\\end\{table\*?\}\n+)+"
_CSV_HEADERS = {
    "comparison": "model,attack,examples,accuracy,success,95% interval,",
    "validity": "model,attack,successes,judged,",
    "quality": "model,attack,successes,tokens changed,Levenshtein distance,",
    "worst-case": "model,attacks,accuracy,worst-case accuracy",
    "paired-tests": "model,attack A,attack B,only A succeeds,",
    "paired-models": "attack,model A,model B,examples,",
    "transfer": "attack,made against,examples,",
    "parts-of-speech": "model,attack,noun,verb,",
    "dependencies": "model,attack,UAS,LAS,",
    "weakest": "model,relation,(attempts|sentences),success,",
}


def matching(pattern: str) -> Callable[[Path], bool]:
    """A test of a file's content, whatever its line ends."""

    def matches(path: Path) -> bool:
        with path.open(encoding="utf-8", errors="replace") as stream:
            return re.fullmatch(pattern, stream.read(_LARGEST_READ), re.DOTALL) is not None

    return matches


def table_file(page: Path, key: str) -> Path:
    return page.with_name(f"{page.stem}-{key}.csv")


class Outputs:
    """Where a report on these models goes. Making one checks that all of it may be written."""

    def __init__(self, page: PathLike, models: Sequence[str], overwrite: bool) -> None:
        self.page = Path(page)
        if self.page.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--out {page} must end in .html")
        self.markdown, self.latex = self.page.with_suffix(".md"), self.page.with_suffix(".tex")
        self.tables = {key: table_file(self.page, key) for key in _CSV_HEADERS}
        distinct = list(dict.fromkeys(models))
        self.plots = {
            (model, plot): [self.page.with_name(f"{self.page.stem}-{plot}-{name}.{suffix}") for suffix in PLOT_FORMATS]
            for model, name in zip(distinct, file_names(distinct), strict=True)
            for plot in PLOTS
        }
        patterns = {self.page: _PAGE, self.markdown: _MARKDOWN, self.latex: _LATEX}
        patterns |= {self.tables[key]: f"\ufeff{header}.*" for key, header in _CSV_HEADERS.items()}
        patterns |= {path: f".*?[(>]{PLOT_CREATOR}[)<].*" for paths in self.plots.values() for path in paths}
        self._is_ours = {path: matching(pattern) for path, pattern in patterns.items()}
        for path, is_ours in self._is_ours.items():
            check_output_file(path, is_ours=is_ours, overwrite=overwrite)

    def remove_outdated(self, written: Sequence[Path]) -> None:
        """An earlier report's table or plot would pass for part of this one."""
        for path, is_ours in self._is_ours.items():
            if path not in written and path.is_file() and is_ours(path):
                path.unlink()
