"""Runs one test and makes its directives true again. The text changes only if the whole test then passes."""

from collections.abc import Sequence

from ..engine.ir.skips import skips_file
from ..engine.user_regex import time_limit
from ..syntax.diagnostics import Diagnostic, Locator
from ..syntax.document import refusal
from ..syntax.filecheck import Options
from ..syntax.run_lines import keywords, run_lines
from ..tuples import NamedTuple
from .filecheck_program import objection
from .matching import Check, Settings
from .revising import GivenUp, Revision, Wishes, holds
from .running import ToolFailed, Tools, run_test
from .sandbox import Refused


class Updated(NamedTuple):
    """`has_failed` if a RUN line could not be run. `summary` says what was done."""

    text: str
    diagnostics: Sequence[Diagnostic] = ()
    has_failed: bool = False
    summary: str = ""
    is_test: bool = True


class Outputs(NamedTuple):
    """What a test gives to FileCheck. `not_run` has the prefixes of those runs that it did not come to.

    After some `errors`, such as a crash, the rest cannot be trusted.
    """

    checks: list[Check]
    not_run: list[tuple[str, ...]]
    errors: list[Diagnostic]
    can_be_trusted: bool = True


def outputs_of(path: str, text: str, tools: Tools) -> Outputs:
    outputs = Outputs([], [], [])
    for ran in run_test(path, text, run_lines(text), tools):
        line, problem = ran.line, ran.problem
        try:
            checks = [Check.of(Settings.of(command), line.line, given) for command, given in ran.checked]
        except Refused as error:
            checks, problem = [], error
        if any(not check.given and "allow-empty" not in check.settings.flags for check in checks):
            problem = ToolFailed("this line gives FileCheck no input")
        outputs.checks.extend(checks)
        if problem:
            message = "this line is not run: " * isinstance(problem, Refused) + problem.args[0]
            start = line.spans[0][0] - len("RUN:")
            outputs.errors.append(Locator(text).diagnostic("error", message, start, len("RUN:"), *problem.args[1:]))
            outputs.not_run.extend(Options.of(each).prefixes for each in line.commands if each.is_filecheck)
            if isinstance(problem, ToolFailed) or line.problem or line.is_conditional:
                return outputs._replace(can_be_trusted=False)
    return outputs


def update_checks(path: str, text: str, tools: Tools, wishes: Wishes, *, is_named: bool = True) -> Updated:
    if reason := refusal(text):
        return Updated(text, [Diagnostic("error", reason)], has_failed=True)
    is_checked = any(line.problem or any(each.is_filecheck for each in line.commands) for line in run_lines(text))
    if skips_file(text) or not is_checked:
        return Updated(text, is_test=False)
    locator = Locator(text)
    conditions = [each for each in keywords(text) if each.name in ("XFAIL", "REQUIRES", "UNSUPPORTED")]
    if failing := next((each for each in conditions if (each.name, each.value.strip()) == ("XFAIL", "*")), None):
        return Updated(text, [locator.diagnostic("note", "this test is to fail, so it is left alone", failing.start)])
    checks, not_run, errors, can_be_trusted = outputs_of(path, text, tools)
    if not (checks and can_be_trusted):
        return Updated(text, errors, bool(errors))
    revision = Revision(path, text, checks, not_run)
    try:
        with time_limit(tools.time_limit):
            # FileCheck knows some patterns that are not known here.
            if wishes.anew or wishes.functions or holds(text, checks) or _objection(text, checks, tools):
                revision.make(wishes)
            if is_named and wishes.functions and not revision.done:
                message = "it has no such function, or none with a `-LABEL` at which its directives start"
                raise GivenUp(Diagnostic("error", message, help="write all directives with `--anew`"))
            if revision.text != text and conditions and not is_named:
                message = "this test is not updated, since only lit knows whether it is meant for these tools"
                raise GivenUp(locator.diagnostic("error", message, conditions[0].start, help="name the file itself"))
            if revision.text != text:
                _confirm(path, revision.text, tools)
    except GivenUp as reasons:
        return Updated(text, [*errors, *reasons.args], bool(errors))
    except TimeoutError:
        message = f"its directives take more than {tools.time_limit:g} seconds to match"
        return Updated(text, [*errors, Diagnostic("error", message)], has_failed=True)
    return Updated(revision.text, errors + revision.diagnostics, bool(errors), ", ".join(revision.done))


def _confirm(path: str, text: str, tools: Tools) -> None:
    """Run the new text, since what a tool prints may depend on its line numbers and comments."""
    checks, _, errors, can_be_trusted = outputs_of(path, text, tools)
    if reason := _objection(text, checks, tools) if can_be_trusted else " ".join([errors[-1].message, errors[-1].help]):
        raise GivenUp(Diagnostic("error", "the updated test would fail, so it is not written", help=reason.strip()))


def _objection(text: str, checks: list[Check], tools: Tools) -> str:
    if "FileCheck" not in tools.programs:
        return "" if holds(text, checks) else "its output changes when its directives do"
    distinct = {(check.settings, check.given): check for check in checks}.values()
    said = next(filter(None, (objection(text, check, tools) for check in distinct)), "")
    return said and f"FileCheck says: {said}"
