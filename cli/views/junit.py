"""A report as JUnit XML, which CI servers show."""

import re
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from rules.reports import CaseStatus, Report, ReportCase, count_cases

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PROBLEMS = {CaseStatus.FAIL: "failure", CaseStatus.ERROR: "error"}


def junit_xml(report: Report) -> bytes:
    root = Element("testsuites", _counts(report.cases), name=f"redraft {report.type}")
    for dataset, group in groupby(report.cases, lambda case: case.dataset):
        cases = list(group)
        SubElement(root, "testsuite", _counts(cases), name=dataset).extend(map(_test_case, cases))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return document


def _counts(cases: list[ReportCase]) -> dict[str, str]:
    counts = count_cases(cases)
    return {
        "tests": str(counts["total"]),
        "failures": str(counts["failed"]),
        "errors": str(counts["errors"]),
        "time": _seconds(counts["summed_case_duration_ms"]),
    }


def _test_case(case: ReportCase) -> Element:
    element = Element(
        "testcase", name=_text(case.id), classname=case.dataset, time=_seconds(case.duration_ms)
    )
    reasons = _text("\n".join(case.reasons))
    if problem := _PROBLEMS.get(case.status):
        SubElement(element, problem, message=reasons.partition("\n")[0]).text = reasons
    if case.status is not CaseStatus.PASS:
        answer = ", ".join(case.documents) if case.output is None else case.output
        shown = f"{case.status}\nQuestion: {case.input}\nAnswer: {answer}\n{reasons}"
        # Some servers attach the file that a line such as [[ATTACHMENT|path]] names.
        SubElement(element, "system-out").text = _text(shown).replace("[[ATTACH", "[ [ATTACH")
    return element


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.3f}"


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
