"""`--verify-diagnostics`: holds diagnostics against the `expected-` comments of a test."""

import re
from collections.abc import Iterator

from ..engine.ir.expectations import Expectation, expectations, line_starts
from ..engine.user_regex import is_found
from ..syntax.diagnostics import Diagnostic, Locator, PastLimit
from ..syntax.regex import with_posix_classes

MAX_PER_LINE = 100


def against_expectations(text: str, diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
    """As `mlir-opt --verify-diagnostics`: an error for each one that is unexpected, or expected and missing."""
    expected = [each for each in expectations(text, line_starts(text)) if each.severity in ("error", "warning")]
    by_line: dict[int, list[Expectation]] = {}
    for each in expected:
        on_line = by_line.setdefault(0 if each.line is None else each.line + 1, [])
        on_line.append(each)
        if len(on_line) > MAX_PER_LINE:
            raise PastLimit(f"at most {MAX_PER_LINE} diagnostics may be expected on one line", each.offset)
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
    try:
        return is_found(_pattern(expectation.message), diagnostic.message)
    except re.error:
        return False
    except TimeoutError as error:
        raise PastLimit(str(error), expectation.offset) from None


def _pattern(message: str) -> str:
    """What is between `{{` and `}}` is a regex, and the rest is literal."""
    *closed, last = message.split("}}")
    pieces = [each.partition("{{") for each in closed]
    return "".join(
        re.escape(literal) + (f"(?:{with_posix_classes(inner)})" if opener else re.escape("}}"))
        for literal, opener, inner in pieces
    ) + re.escape(last)
