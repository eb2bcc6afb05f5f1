"""An audit as JUnit XML and as a Markdown summary, for CI."""

import re
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from textattack_re.measures.verdicts import FAIL, NOT_APPLICABLE, WARN
from textattack_re.reports.export import markdown_table, markdown_text

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
CHECK_COLUMNS = ("check", "verdict", "failure rate", "95% interval", "cases")


def check_rows(audit: Mapping[str, Any]) -> list[list[str]]:
    rows = []
    for name, check in audit["checks"].items():
        if check["cases"]:
            figures = [f"{check['failure_rate']:.1%}", "{:.1%} to {:.1%}".format(*check["interval"])]
            rows.append([name, check["verdict"], *figures, f"{check['cases']:,}"])
        else:
            rows.append([name, check["verdict"], "", "", ""])
    return rows


def to_markdown(audit: Mapping[str, Any]) -> str:
    blocks = [f"# Audit of {markdown_text(audit['model'])}", markdown_text(" ".join(audit["conclusion"]))]
    blocks += [f"> Warning: {markdown_text(warning)}" for warning in audit["warnings"]]
    blocks.append(markdown_table(CHECK_COLUMNS, check_rows(audit)))
    if gate := audit["gate"]:
        blocks.append(f"## The gate {'holds' if gate['holds'] else 'does not hold'}")
        marks = {True: "holds", False: "**fails**"}
        blocks.append("\n".join(f"- {marks[c['holds']]}: {markdown_text(c['message'])}" for c in gate["conditions"]))
    for name, check in audit["checks"].items():
        if check["verdict"] in (FAIL, WARN):
            blocks += [f"## {markdown_text(name)}", "\n".join(f"- {markdown_text(line)}" for line in _failures(check))]
            blocks.append(_NOT_IN_XML.sub(" ", check["advice"]))
        elif check["verdict"] == NOT_APPLICABLE:
            blocks += [f"## {markdown_text(name)}", f"Not applicable. {markdown_text(check['reason'])}"]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _failures(check: Mapping[str, Any]) -> list[str]:
    return [
        f"{case['text']} (answer: {case['prediction_after']}, {case['confidence_after']:.0%}; "
        f"the original's label: {case['relation']})"
        for case in check["confident_failures"][:3]
    ]


def to_junit(audit: Mapping[str, Any]) -> str:
    """A test for each check, which fails with its verdict, and one for each of the gate's conditions."""
    root = ElementTree.Element("testsuites")
    suite = _element(root, "testsuite", name="audit")
    for name, check in audit["checks"].items():
        test = _element(suite, "testcase", classname="audit.checks", name=name)
        if check["verdict"] == NOT_APPLICABLE:
            _element(test, "skipped", message=check["reason"])
            continue
        message = f"{check['verdict']}: in {check['failures']} of {check['cases']} cases the model {check['failure']}"
        if check["verdict"] == FAIL:
            _element(test, "failure", "\n".join([*_failures(check), check["advice"]]), message=message)
        else:
            _element(test, "system-out", message)
    for condition in audit["gate"]["conditions"] if audit["gate"] else ():
        test = _element(suite, "testcase", classname=f"audit.gate.{condition['kind']}", name=condition["name"])
        if not condition["holds"]:
            _element(test, "failure", message=condition["message"])
    for attribute, path in (("tests", "testcase"), ("failures", "*/failure"), ("skipped", "*/skipped")):
        suite.set(attribute, str(len(suite.findall(path))))
    suite.set("errors", "0")
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _element(parent: ElementTree.Element, tag: str, text: str = "", **attributes: str) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, {key: _NOT_IN_XML.sub(" ", v) for key, v in attributes.items()})
    element.text = _NOT_IN_XML.sub(" ", text)
    return element
