"""An audit's page: the conclusion, all checks at a glance, and the examples behind each figure."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from textattack_re.core.files import PathLike
from textattack_re.engine import audit_folder
from textattack_re.engine.run_folder import AUDIT
from textattack_re.measures import gate, verdicts
from textattack_re.reports import cards
from textattack_re.reports.audit_cards import BETTER, FAILED, MOST_LISTED, WORSE, AuditCards
from textattack_re.reports.naming import short_name
from textattack_re.reports.table import Table
from textattack_re.reports.templates import examples_link, write_page
from textattack_re.reports.text import p_value, percent, percent_range

_TONES = {verdicts.PASS: cards.GOOD, verdicts.WARN: cards.WARN, verdicts.FAIL: cards.BAD}
_FILES = (audit_folder.MARKDOWN, AUDIT, audit_folder.CASES, audit_folder.JUNIT)


def write_audit_page(folder: PathLike, earlier: gate.Outcomes | None = None) -> Path:
    """With the baseline's outcomes as `earlier`, the page also lists the cases that changed."""
    audit, page = audit_folder.read_audit(folder), Path(folder, audit_folder.PAGE)
    comparisons = audit["baseline"]["comparisons"] if audit["baseline"] else {}
    listed = AuditCards(Path(folder), earlier or {})
    note = "The model's most confident answers come first."
    if listed.left_out:
        note += f" Each check lists at most {MOST_LISTED:,} failed and as many passed cases; cases.jsonl has them all."
    write_page(
        "audit.html",
        page,
        audit=audit,
        model=short_name(audit["model"]),
        data=short_name(audit["data"]),
        checks=[
            _check(f"check-{number}", name, check, comparisons.get(name))
            for number, (name, check) in enumerate(audit["checks"].items(), 1)
        ],
        baseline=_baseline(audit["baseline"], is_linked=bool(earlier)) if comparisons else None,
        files=_FILES,
        cards=listed,
        examples_note=note,
        default_filters={"check": "", "outcome": FAILED, "relation": "", "kind": "", "baseline": ""},
    )
    return page


def _check(anchor: str, name: str, check: Mapping[str, Any], compared: Mapping[str, Any] | None) -> dict[str, Any]:
    tables = [_suffering(anchor, name, "relation", "Relations that suffer most", check["relations"])]
    if any(row["kind"] and row["cases"] < check["cases"] for row in check["kinds"]):
        tables.append(_suffering(anchor, name, "kind", "Changes that fail most", check["kinds"]))
    return {
        **check,
        "name": name,
        "anchor": anchor,
        "tone": _TONES.get(check["verdict"], cards.NEUTRAL),
        "before": compared["failure_rate_before"] if compared else None,
        "tables": [table for table in tables if table.rows],
    }


def _suffering(anchor: str, check: str, key: str, title: str, rows: list[dict[str, Any]]) -> Table:
    table = Table(f"{anchor}-{key}", title, [key, "fails", "95% interval", "cases"], names=1)
    for row in rows:
        filters = {"check": check, key: row[key]}
        table.add(
            row[key] or "other",
            (percent(row["failure_rate"]), examples_link(**filters, outcome=FAILED)),
            percent_range(row["interval"]),
            (f"{row['cases']:,}", examples_link(**filters)),
        )
    return table


def _baseline(baseline: Mapping[str, Any], is_linked: bool) -> Table:
    header = ["check", "significantly worse", "failed before", "fails now", "shared cases"]
    header += ["sentences worse", "sentences better", "p (Holm)"]
    note = (
        f"Against {baseline['folder']}, on the cases that both audits have. In the row for accuracy, a failure is a "
        "wrong answer to an unchanged example. The test is McNemar's, exact and one-sided, over sentences."
    )
    table = Table("baseline", "Compared with the baseline", header, note=note, names=1)
    for name, row in baseline["comparisons"].items():
        counts = {WORSE: row["sentences_worse"], BETTER: row["sentences_better"]}
        table.add(
            name,
            "yes" if row["significantly_worse"] else "no",
            percent(row["failure_rate_before"]),
            (percent(row["failure_rate_after"]), examples_link(check=name, outcome=FAILED)),
            f"{row['shared_cases']:,}",
            *(
                (count, examples_link(check=name, baseline=change)) if count and is_linked else count
                for change, count in counts.items()
            ),
            p_value(row["p_holm"]),
        )
    return table
