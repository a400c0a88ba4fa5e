"""Checks a text without changing it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ..dialects.table import using
from ..engine.driver.files import rewrite_text
from ..engine.errors import suggestion
from ..engine.ir.skips import skips_file
from ..engine.language.rule_set import RuleSet
from ..syntax.checks import Fault
from ..syntax.diagnostics import Diagnostic, Locator, PastLimit, Unreadable
from ..syntax.document import Document
from ..syntax.garbage import uninterrupted
from ..syntax.tree import Chunk
from ..tuples import NamedTuple
from .declared import TypeChecker, unknown_ops
from .directives import dead_directives
from .expected import against_expectations
from .faults import faults_in
from .intended import without_intended

BUILT_IN_VERIFIERS = ("verify",)

# Each takes a pass over all names.
_MOST_SUGGESTIONS = 20


class Checked(NamedTuple):
    """`faults` are in the text. `refusals` say what could not be checked at all."""

    faults: list[Diagnostic]
    refusals: list[Diagnostic]


# Takes a text and its diagnostics, and gives those that the text does not ask for.
Judge = Callable[[str, list[Diagnostic]], Iterable[Diagnostic]]


@uninterrupted
def check_text(
    text: str, verifiers: RuleSet, judge: Judge = lambda _, found: found, *, release: int | None = None
) -> Checked:
    """`release` is that of LLVM which the text is for, if the user has said."""
    with using(verifiers.table):
        return _checked(text, verifiers, judge, release)


def _faults_in(chunk: Chunk, release: int | None) -> Iterator[Fault]:
    found = list(faults_in(chunk))
    yield from found
    yield from unknown_ops(chunk, release)
    # With a name that is defined twice, it is unclear which type is meant.
    if not found:
        yield from TypeChecker(chunk, release).faults()


def _checked(text: str, verifiers: RuleSet, judge: Judge, release: int | None) -> Checked:
    document = Document(text)
    if not document.chunks:
        return Checked([], document.diagnostics)
    if skips_file(text):
        return Checked([], [])
    locator = Locator(text)
    faults: list[Diagnostic] = []
    refusals = []
    for chunk in document.chunks:
        try:
            if chunk.error:
                raise chunk.error
            for message, offset, length, known, word in _faults_in(chunk, release):
                help = suggestion(word, known) if known and len(faults) < _MOST_SUGGESTIONS else ""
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
    try:
        faults = list(judge(text, sorted(faults, key=lambda diagnostic: (diagnostic.line, diagnostic.column))))
    except PastLimit as error:
        return Checked([], [locator.diagnostic("error", error.message, error.offset)])
    refusals += [each for each in faults if is_among(each, breakdowns)]
    return Checked([each for each in faults if not is_among(each, breakdowns)], refusals)


def diagnose(text: str, verifiers: RuleSet, *, verify_diagnostics: bool, release: int | None = None) -> Checked:
    judge = against_expectations if verify_diagnostics else without_intended
    faults, refusals = check_text(text, verifiers, judge, release=release)
    if verify_diagnostics or not (findings := dead_directives(text)) or skips_file(text):
        return Checked(faults, refusals)
    locator = Locator(text)
    for message, start, end, mend in findings:
        faults.append(locator.diagnostic("warning", message, start, end - start, mend and f"did you mean `{mend}`?"))
    return Checked(sorted(faults, key=lambda diagnostic: diagnostic.line), refusals)


def is_among(judged: Diagnostic, found: Sequence[Diagnostic]) -> bool:
    """Whether a diagnostic is one of `found`, though a judge may have put words before its message."""
    return any(judged.line == each.line and judged.message.endswith(each.message) for each in found)
