"""What one application of a rule wants done, still as text. The gate decides whether it is safe."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...syntax.diagnostics import Severity
from ...tuples import NamedTuple
from ..errors import Decline
from ..ir.edits import Edit, apply_edits

if TYPE_CHECKING:
    from ..ir.module import Module
    from ..ir.nodes import Op, Value

# The offset of a finding that is about the matched op, wherever that is.
AT_ROOT = -1


class Finding(NamedTuple):
    """A diagnostic that has an offset, but no line yet."""

    severity: Severity
    message: str
    offset: int
    length: int = 1
    help: str = ""
    rule: str = ""


def placed(finding: Finding, module: Module, root: Op) -> Finding:
    if finding.offset != AT_ROOT:
        return finding
    offset, length = module.name_span(root)
    return finding._replace(offset=offset, length=length)


class MainText(str):
    """The text of the op that takes the matched op's place, among those that a template writes."""

    __slots__ = ()


class OpChange:
    """What becomes of one op, whose own text is `text`: it gets `edits`, or is replaced by `lines`, or stays."""

    __slots__ = ("after", "before", "edits", "is_nested", "lines", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.edits: list[Edit] = []
        self.lines: Sequence[str] | None = None
        self.before: list[str] = []
        self.after: list[str] = []
        # Set if a rule in an `each` made it.
        self.is_nested = False

    def written(self) -> tuple[list[str], str | None, list[str]]:
        """The ops before it, its own new text or None if it is erased, and the ops after it."""
        before, lines, after = self.before, self.lines, self.after
        if lines is None:
            return before, apply_edits(self.text, sorted(self.edits)) if self.edits else self.text, after
        if self.edits:
            raise TypeError("`set` cannot change an op that is also rewritten or erased")
        if not lines:
            lines, before, after = [*before, *after], [], []
        if not lines:
            return [], None, []
        main = next((index for index, line in enumerate(lines) if line.__class__ is MainText), len(lines) - 1)
        return [*before, *lines[:main]], str(lines[main]), [*lines[main + 1 :], *after]


class Change:
    # Most changes have only `ops`, so the rest start as shared empty tuples.
    replacements: tuple[tuple[Value, str], ...] = ()
    erased: tuple[Op, ...] = ()
    # The ops that `copy_of` has written again.
    copied: tuple[Op, ...] = ()
    findings: tuple[Finding, ...] = ()
    inferred: tuple[tuple[Value, Any], ...] = ()
    # Ops to go before the root's parent, and after the definitions of values.
    hoisted: tuple[str, ...] = ()
    followers: tuple[tuple[Value, Sequence[str]], ...] = ()
    # The values whose ops are to be written once for all changes.
    shared: tuple[Value, ...] = ()
    # The values whose ops only convert their operand, each with the type before and the type after.
    converted: tuple[tuple[Value, str, str], ...] = ()
    # Whether a fresh name was asked for twice, so that its definition may have been written twice.
    repeats_a_name = False

    def __init__(self) -> None:
        self.ops: dict[Op, OpChange] = {}
        # The stem of each new value's name, in the order in which they were asked for.
        self.fresh: dict[Value, str] = {}
        self.fresh_by_identity: dict[tuple[object, ...], str] = {}
        self.next_numbers: dict[str, int] = {}
        # The names that `inline` has left as they were.
        self.inlined: set[str] = set()

    @property
    def has_error(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)

    def findings_of(self, rule: str) -> list[Finding]:
        return [finding._replace(rule=rule) for finding in self.findings]


def without_repeats(lines: Sequence[str], seen: dict[str, str]) -> list[str]:
    """An op with results that a change would write twice, word for word, is written once."""
    kept = []
    for line in lines:
        results = line.partition(" =")[0]
        if line[:1] != "%" or results not in seen:
            kept.append(line)
            seen[results] = line
        elif line != seen[results]:
            raise Decline(f"`{results}` would be defined twice")
    return kept
