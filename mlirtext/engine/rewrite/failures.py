"""Explains an exception that a rule's expressions or functions raised."""

from ...syntax.diagnostics import PastLimit
from ..errors import RunFailure
from .rule import Rule

# A compiled rule file has this file name, and a global `PLACES` with the rule file's line for each of its own.
COMPILED = "<rules>"


def rule_failure(error: Exception, rule: Rule, offset: int) -> RunFailure | PastLimit:
    if isinstance(error, PastLimit) or (isinstance(error, RunFailure) and error.rule):
        # The text is to blame, or a rule that this one set going by reading a fact.
        return error
    if isinstance(error, RunFailure):
        return RunFailure(f"rule `{rule.name}`: {error.message}", offset, error.help, rule.name)
    if isinstance(error, SyntaxError):
        return RunFailure(f"rule `{rule.name}` wrote text that cannot be read: {error.msg}", offset, rule=rule.name)
    place = ""
    trace = error.__traceback__
    while trace is not None:
        if trace.tb_frame.f_code.co_filename == COMPILED:
            place = trace.tb_frame.f_globals["PLACES"][trace.tb_lineno - 1]
        trace = trace.tb_next
    reason = "its expressions are nested too deep" if isinstance(error, RecursionError) else f"{error}"
    message = f"rule `{rule.name}` failed: {reason or type(error).__name__}"
    return RunFailure(message, offset, place and f"see {place}", rule.name)
