"""What each pass of a log did to the op that it ran on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from ..diff.lines import unified_diff
from ..diff.locations import without_locations
from ..diff.structure import Statement, differences
from ..syntax.diagnostics import Locator, Unreadable
from ..syntax.document import Document
from ..syntax.garbage import uninterrupted
from ..syntax.regex import regex
from ..syntax.skeleton import read_chunk
from ..tuples import NamedTuple
from .history import History, Node, short_name
from .log import Dump, first_op

# Why a pass's input and output cannot be compared is said by all but the first two.
Outcome = Literal["changed", "unchanged", "first", "last", "generic", "unreadable"]

_op_name = regex(r'"?+([\w$.]*+)').match


class Step(NamedTuple):
    """One run of a pass. `dump` is the one after it, or else the one before it; `dumps` has the numbers of both.

    `is_partial` says that only some of the functions in a module were known, and the rest are taken to be unchanged.
    """

    dump: Dump
    dumps: tuple[int, ...]
    target: str
    outcome: Outcome
    before: str = ""
    after: str = ""
    is_partial: bool = False
    # For each op's name, how many more there are than before.
    growth: dict[str, int] | None = None


def steps_in(text: str, dumps: list[Dump], *, ignore_locations: bool = False) -> Iterator[Step]:
    """Those that have a dump after them, in order. Then the others, last first: each is read from the next dump."""
    anchors = {"module", *(short_name(_name_at(text, first_op(text, dump))) for dump in dumps)}
    # The dumps before each pass that no dump after it has answered yet.
    waiting: dict[tuple[str, str], list[int]] = {}
    if any(dump.is_after for dump in dumps):
        for step in _against_the_last(text, dumps, anchors, ignore_locations):
            begun = waiting.setdefault((step.dump.name, step.target), [])
            if not step.dump.is_after:
                begun.append(step.dump.number)
                continue
            numbers = (*begun[-1:], step.dump.number)
            del begun[-1:]
            yield _judged(step._replace(dumps=numbers))
        unanswered = {number for numbers in waiting.values() for number in numbers}
    else:
        unanswered = {dump.number for dump in dumps}
    for step in _against_the_last(
        text, reversed(dumps[min(unanswered) - 1 :]) if unanswered else (), anchors, ignore_locations
    ):
        if step.dump.number in unanswered:
            outcome = "last" if step.outcome == "first" else step.outcome
            yield _judged(step._replace(before=step.after, after=step.before, outcome=outcome))


def _name_at(text: str, offset: int) -> str:
    found = _op_name(text, offset)
    return found[1] if found else ""


def _against_the_last(text: str, dumps: Iterable[Dump], anchors: set[str], ignore_locations: bool) -> Iterator[Step]:
    """Each dump beside the last text of its op, in the order given. One that is `changed` may only be renumbered."""
    history = History()

    @uninterrupted
    def step_for(dump: Dump) -> Step:
        source = text[dump.start : dump.end].replace("\r\n", "\n").rstrip()
        if node := history.printed_as(source):
            return Step(dump, (dump.number,), dump.target or node.label, "unchanged")
        node = read_dump(without_locations(source) if ignore_locations else source, anchors)
        if node is None:
            return Step(dump, (dump.number,), dump.target, "unreadable")
        step = Step(dump, (dump.number,), dump.target or node.label, "first")
        before, is_whole = history.add(node, source)
        if before is None:
            return step
        if before.startswith('"') != node.is_generic:
            return step._replace(outcome="generic")
        return step._replace(outcome="changed", before=before + "\n", after=node.text() + "\n", is_partial=not is_whole)

    return map(step_for, dumps)


def read_dump(source: str, anchors: Iterable[str] = ()) -> Node | None:
    """None if it is cut off, or is no MLIR."""
    chunk = read_chunk(source, 0, len(source))
    try:
        return Node(chunk.ops[0], set(anchors)) if chunk.ops else None
    except (Unreadable, RecursionError):
        return None


@uninterrupted
def _judged(step: Step) -> Step:
    if step.outcome != "changed":
        return step
    if step.before != step.after:
        before, after = Document(step.before), Document(step.after)
        growth = Counter([short_name(op.name) for op in after.walk()])
        growth.subtract(Counter([short_name(op.name) for op in before.walk()]))
        if any(growth.values()) or any(differences(before, after)):
            return step._replace(growth={name: count for name, count in growth.items() if count})
    return step._replace(outcome="unchanged", before="", after="")


@uninterrupted
def diff_of(step: Step) -> str:
    """A unified diff in which the lines that are only renumbered are context, spelt as they are after the pass."""
    old, new = Locator(step.before), Locator(step.after)
    old_lines, new_lines = step.before.split("\n"), step.after.split("\n")

    def lines_of(statements: list[Statement], anchor: int, locator: Locator) -> slice:
        # With no statement, the anchor is the start of the next one or the end of the last.
        first = locator.line(anchor) - 1 + (not statements and locator.text.startswith("\n", anchor))
        return slice(first, locator.line(statements[-1].end) if statements else first)

    renumbered: list[str] = []
    ours_done = theirs_done = 0
    for left, right, anchors in differences(Document(step.before), Document(step.after)):
        ours, theirs = lines_of(left, anchors[0], old), lines_of(right, anchors[1], new)
        renumbered += new_lines[theirs_done : theirs.start] + old_lines[max(ours_done, ours.start) : ours.stop]
        ours_done, theirs_done = ours.stop, theirs.stop
    names = (f"{step.target} {when} {step.dump.pass_name}" for when in ("before", "after"))
    return unified_diff("\n".join(renumbered + new_lines[theirs_done:]), step.after, *names)
