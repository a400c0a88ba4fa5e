"""The report that CI servers read."""

import os
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .case import Case, Verdict


def junit_report(cases: list[Case], verdicts: list[Verdict]) -> str:
    def legal(text: str) -> str:
        """XML has no way to write most control characters."""
        return "".join(char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text)

    failures = sum(bool(verdict.problem) for verdict in verdicts)
    report = Element("testsuites")
    counts = {"tests": str(len(cases)), "failures": str(failures), "errors": "0"}
    counts["skipped"] = str(sum(bool(verdict.skipped) for verdict in verdicts))
    suite = SubElement(
        report,
        "testsuite",
        counts,
        name="mlirtext golden",
        time=f"{sum(each.seconds for each in verdicts):.3f}",
    )
    for case, verdict in zip(cases, verdicts, strict=True):
        folder, name = map(legal, os.path.split(case.input))
        element = SubElement(suite, "testcase", classname=folder or ".", name=name, time=f"{verdict.seconds:.3f}")
        if verdict.skipped:
            SubElement(element, "skipped", message=legal(verdict.skipped))
        elif verdict.problem:
            SubElement(element, "failure", message=legal(verdict.problem)).text = legal(verdict.detail)
    indent(report)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(report, encoding="unicode") + "\n"
