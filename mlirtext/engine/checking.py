"""Checks a text without changing it, and holds diagnostics against the `expected-` comments of a test."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..syntax.checks import faults_in
from ..syntax.diagnostics import Diagnostic, Locator, Unreadable
from ..syntax.document import Document, chunk_spans
from .annotations import Expectation, expectations, line_starts, skips_file
from .driver import rewrite_text
from .errors import suggestion
from .rules import RuleSet


def check_text(text: str, verifiers: RuleSet) -> list[Diagnostic]:
    """All faults, those that a test expects included."""
    document = Document(text)
    if not document.chunks:
        return document.diagnostics
    if skips_file(text):
        return []
    locator = Locator(text)
    found = []
    for chunk in document.chunks:
        try:
            if chunk.error:
                raise chunk.error
            for message, offset, length, known, word in faults_in(chunk):
                found.append(
                    locator.diagnostic("error", message, offset, length, suggestion(word, known) if known else "")
                )
        except Unreadable as error:
            found.append(locator.diagnostic("error", error.message, error.offset))
    found += rewrite_text(text, verifiers).diagnostics
    return sorted(dict.fromkeys(found), key=lambda diagnostic: (diagnostic.line, diagnostic.column))


def without_intended(text: str, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Leave out what is wrong on purpose: in a chunk that expects a diagnostic, or a test that runs `not`."""
    if not diagnostics:
        return diagnostics
    if re.search(r"//\s*RUN:\s*not\s", text):
        return [each for each in diagnostics if not each.line]
    locator = Locator(text)
    spans = chunk_spans(text)
    first_lines = [locator.line(start) for start, _ in spans]

    def is_intended(diagnostic: Diagnostic) -> bool:
        start, end = spans[bisect_right(first_lines, diagnostic.line) - 1]
        markers = ("expected-error", f"expected-{diagnostic.severity}")
        return diagnostic.line > 0 and any(text.find(marker, start, end) >= 0 for marker in markers)

    return [each for each in diagnostics if each.severity == "note" or not is_intended(each)]


def against_expectations(text: str, diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
    """As `mlir-opt --verify-diagnostics`: an error for each one that is unexpected, or expected and missing."""
    expected = [each for each in expectations(text, line_starts(text)) if each.severity in ("error", "warning")]
    met = set()
    for diagnostic in diagnostics:
        fitting = [each for each in expected if _fits(each, diagnostic)]
        met.update([each for each in fitting if each not in met][:1])
        if diagnostic.severity == "note":
            yield diagnostic
        elif not fitting:
            yield diagnostic._replace(
                severity="error", message=f"unexpected {diagnostic.severity}: {diagnostic.message}"
            )
    locator = Locator(text)
    for each in expected:
        if each not in met:
            message = f'expected {each.severity} "{each.message}" was not produced'
            yield locator.diagnostic("error", message, each.offset, len("expected-") + len(each.severity))


def _fits(expectation: Expectation, diagnostic: Diagnostic) -> bool:
    line = 0 if expectation.line is None else expectation.line + 1
    if (expectation.severity, line) != (diagnostic.severity, diagnostic.line):
        return False
    if not expectation.is_regex:
        return expectation.message in diagnostic.message
    pieces = re.split(r"\{\{(.*?)\}\}", expectation.message)
    pattern = "".join(f"(?:{piece})" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    try:
        return re.search(pattern, diagnostic.message) is not None
    except re.error:
        return False
