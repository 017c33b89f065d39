"""Renders a batch as JUnit XML, with a suite for each task and a test for each case."""

import re
from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from judgefarm.model.batch import BadRow, BatchResult, CaseResult
from judgefarm.model.errors import ExitStatus

NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def to_junit(batch: BatchResult, bad_rows: Sequence[BadRow]) -> bytes:
    root = Element("testsuites", _totals(batch.batch, batch.cases, len(bad_rows)))
    if bad_rows:
        suite = SubElement(root, "testsuite", _totals("bad rows", (), len(bad_rows)))
        for row in bad_rows:
            test = SubElement(suite, "testcase", classname="bad rows", name=f"line {row.line}")
            SubElement(test, "error", message=NOT_XML.sub("?", row.problem))
    for task, group in groupby(batch.cases, key=lambda case: case.task):
        cases = list(group)
        suite = SubElement(root, "testsuite", _totals(task, cases))
        for case in cases:
            name, time = NOT_XML.sub("?", case.candidate), f"{case.verdict.duration_s:.3f}"
            test = SubElement(suite, "testcase", classname=task, name=name, time=time)
            if case.exit_status:
                kind = "error" if case.exit_status == ExitStatus.ERROR else "failure"
                problem = SubElement(test, kind, message=case.summary)
                evidence = [f"{name}: {path}" for name, path in case.verdict.evidence.items()]
                problem.text = NOT_XML.sub("?", "\n".join([case.verdict.reason or "", *evidence]))
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def _totals(name: str, cases: Sequence[CaseResult], bad_rows: int = 0) -> dict[str, str]:
    return {
        "name": name,
        "tests": str(len(cases) + bad_rows),
        "failures": str(sum(case.exit_status == ExitStatus.FAILED for case in cases)),
        "errors": str(sum(case.exit_status == ExitStatus.ERROR for case in cases) + bad_rows),
        "time": f"{sum(case.verdict.duration_s for case in cases):.3f}",
    }
