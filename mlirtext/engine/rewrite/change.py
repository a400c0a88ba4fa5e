"""What one application of a rule wants done. The round decides whether it is safe."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...syntax.diagnostics import Severity
from ...syntax.tree import Op, Value
from ..ir.edits import Edit


class Finding(NamedTuple):
    """A diagnostic that has an offset, but no line yet."""

    severity: Severity
    message: str
    offset: int
    length: int = 1
    help: str = ""
    rule: str = ""


class Retype(NamedTuple):
    value: Value
    old: str
    new: str


class Change:
    # Most changes have only edits, so the rest start as shared empty tuples.
    renames: tuple[tuple[Value, str], ...] = ()
    retypes: tuple[Retype, ...] = ()
    erased: tuple[Op, ...] = ()
    findings: tuple[Finding, ...] = ()
    inferred: tuple[tuple[Value, Any], ...] = ()
    # Ops to go before the root's parent, and after the definitions of values.
    hoisted: tuple[str, ...] = ()
    followers: tuple[tuple[Value, Sequence[str]], ...] = ()
    # Ops whose operands may have lost their last use.
    replaced: tuple[Op, ...] = ()
    # Whether a fresh name was asked for twice, so that its definition may have been written twice.
    repeats_a_name = False
    needs_audit = False

    def __init__(self) -> None:
        self.edits: list[Edit] = []
        # The names that it gives to new values, and those of them that can be asked for again.
        self.names: set[str] = set()
        self.names_by_identity: dict[tuple[object, ...], str] = {}
        self.counters: dict[str, int] = {}

    def findings_of(self, rule: str) -> Sequence[Finding]:
        return [finding._replace(rule=rule) for finding in self.findings] if self.findings else ()
