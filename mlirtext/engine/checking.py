"""Checks a text without changing it, and holds diagnostics against the `expected-` comments of a test."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..syntax.checks import faults_in
from ..syntax.diagnostics import Diagnostic, Locator, PastLimit, Unreadable
from ..syntax.document import Document, chunk_spans
from .annotations import Expectation, expectations, line_starts, skips_file
from .driver import rewrite_text
from .errors import suggestion
from .rules import RuleSet


class Checked(NamedTuple):
    """`faults` are in the text. `refusals` say what could not be checked at all."""

    faults: list[Diagnostic]
    refusals: list[Diagnostic]


# Takes a text and its diagnostics, and gives those that the text does not ask for.
Judge = Callable[[str, list[Diagnostic]], Iterable[Diagnostic]]


def check_text(text: str, verifiers: RuleSet, judge: Judge = lambda _, found: found) -> Checked:
    document = Document(text)
    if not document.chunks:
        return Checked([], document.diagnostics)
    if skips_file(text):
        return Checked([], [])
    locator = Locator(text)
    faults, refusals = [], []
    for chunk in document.chunks:
        try:
            if chunk.error:
                raise chunk.error
            for message, offset, length, known, word in faults_in(chunk):
                help = suggestion(word, known) if known else ""
                faults.append(locator.diagnostic("error", message, offset, length, help))
        except PastLimit as error:
            refusals.append(locator.diagnostic("error", error.message, error.offset))
        except Unreadable as error:
            faults.append(locator.diagnostic("error", error.message, error.offset))
        except RecursionError:
            refusals.append(locator.diagnostic("error", "this chunk is nested too deep to check", chunk.start))
    breakdowns: Sequence[Diagnostic] = ()
    if verifiers.rules:
        # The engine reports what it cannot read once more.
        reported = {*faults, *refusals}
        result = rewrite_text(text, verifiers)
        faults += [each for each in result.diagnostics if each not in reported]
        breakdowns = result.breakdowns
    faults = list(judge(text, sorted(faults, key=lambda diagnostic: (diagnostic.line, diagnostic.column))))
    refusals += [each for each in faults if is_among(each, breakdowns)]
    return Checked([each for each in faults if not is_among(each, breakdowns)], refusals)


def is_among(judged: Diagnostic, found: Sequence[Diagnostic]) -> bool:
    """Whether a diagnostic is one of `found`, though a judge may have put words before its message."""
    return any(judged.line == each.line and judged.message.endswith(each.message) for each in found)


def without_intended(text: str, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Leave out what is wrong on purpose: in a chunk that expects a diagnostic, or a test that runs `not`."""
    if not diagnostics:
        return diagnostics
    if re.search(r"//[ \t]*RUN:(?:[^\n]*\|)?[ \t]*not[ \t]", text):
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
    by_line: dict[int, list[Expectation]] = {}
    for each in expected:
        by_line.setdefault(0 if each.line is None else each.line + 1, []).append(each)
    met = set()
    for diagnostic in diagnostics:
        fitting = [each for each in by_line.get(diagnostic.line, ()) if _fits(each, diagnostic)]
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
    if expectation.severity != diagnostic.severity:
        return False
    if not expectation.is_regex:
        return expectation.message in diagnostic.message
    pieces = re.split(r"\{\{(.*?)\}\}", expectation.message)
    pattern = "".join(f"(?:{piece})" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    try:
        return re.search(pattern, diagnostic.message) is not None
    except re.error:
        return False
