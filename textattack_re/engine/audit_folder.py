"""An audit's folder: a run folder's records, and what is worked out from them."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike, atomic, check_version, read_json
from textattack_re.engine.run_folder import AUDIT, RESULTS, Run
from textattack_re.formats.markers import mark
from textattack_re.formats.opennre import from_row
from textattack_re.measures.verdicts import CheckTally

FORMAT_VERSION = 1
CASES, PAGE, JUNIT, MARKDOWN = "cases.jsonl", "report.html", "junit.xml", "summary.md"
DERIVED = (AUDIT, CASES, PAGE, JUNIT, MARKDOWN)


def read_audit(folder: PathLike) -> dict[str, Any]:
    path = Path(folder, AUDIT)
    if not path.is_file() or not Path(folder, RESULTS).is_file():
        raise InputError(f"{folder}: not a finished audit, which has {AUDIT} and {RESULTS}")
    return check_version(read_json(path), path, "an audit", FORMAT_VERSION)


def write_cases(folder: Path) -> dict[str, CheckTally]:
    """One line for each case, whole without its record. Returns each check's counts."""
    tallies: dict[str, CheckTally] = defaultdict(CheckTally)
    with atomic(folder / CASES) as temporary, temporary.open("w", encoding="ascii", newline="\n") as stream:
        for record in Run(folder).records():
            if not record.get("cases"):
                continue
            original = {key: record[key] for key in ("index", "prediction_before", "confidence_before", "original")}
            original |= {
                "relation": record["original"]["relation"],
                "original_text": mark(from_row(record["original"])),
            }
            for case in record["cases"]:
                line = {"check": case["check"], "text": mark(from_row(case["perturbed"])), **case, **original}
                tallies[case["check"]].add(line)
                stream.write(json.dumps(line) + "\n")
    return tallies
