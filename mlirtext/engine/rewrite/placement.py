"""Puts the ops that a rule wrote before, in the place of, and after the matched op."""

from collections.abc import Sequence

from ...syntax.tree import Op, Value
from ..errors import Decline
from ..ir.edits import Edit, deletion, part_replacement
from ..match.search import Match
from .dictionaries import entry_spans
from .spelling import EMPTY, attached_comments_start, line_end, newline_at, reindented

Lines = Sequence[str]


class HeirText(str):
    """The text of the op that takes the matched op's place."""

    __slots__ = ()


def without_repeats(lines: Lines, seen: dict[str, str]) -> list[str]:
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


def insertions(op: Op, before: Lines, after: Lines, newline: str) -> list[Edit]:
    text, edits = op.region.chunk.text, []
    if before:
        start = attached_comments_start(text, op.start)
        edits.append((start, start, newline.join(before) + newline))
    if after:
        end = line_end(text, op.end) or op.end
        edits.append((end, end, newline + newline.join(after)))
    return edits


def following(value: Value, lines: Lines, written_for: str) -> Edit:
    """Put ops directly after the definition of `value`: for an argument, at the start of its block."""
    text = value.region.chunk.text
    op = value.op or value.region.chunk.op_after(max(value.offset, value.region.start))
    if op is None or op.region is not value.region:
        raise Decline(f"no op follows the definition of `{value}`")
    newline = newline_at(text, op.start)
    lines = [reindented(line, written_for, newline) for line in lines]
    return (insertions(op, (), lines, newline) if value.op else insertions(op, lines, (), newline))[0]


def replacement_edits(match: Match, before: Lines, lines: Lines, after: Lines) -> tuple[list[Edit], Lines, Lines]:
    """The edits that put `lines` in the place of the matched text, and what is left to go before and after."""
    subject = match.subject
    op = subject.op
    if match.layout.is_part or op is None:
        start, end = map(subject.offset, match.layout.extent)
        return [part_replacement(subject.text, start, end, "".join(lines) or EMPTY)], before, after
    _keep_dictionaries(match, lines)
    if not lines:
        lines, before, after = [*before, *after], [], []
    if not lines:
        return [deletion(subject.text, op.start, op.end)], before, after
    main = next((index for index, line in enumerate(lines) if isinstance(line, HeirText)), len(lines) - 1)
    # A region that is still there is left out of the edit, so that what is in it keeps its place.
    text, start, edits = str(lines[main]), op.start, []
    for region in op.regions:
        head, kept, tail = text.partition(subject.text[region.start : region.end])
        if kept:
            edits.append((start, region.start, head))
            text, start = tail, region.end
    return [*edits, (start, op.end, text)], [*before, *lines[:main]], [*lines[main + 1 :], *after]


def _keep_dictionaries(match: Match, lines: Lines) -> None:
    """Decline rather than drop, or pass over, a dictionary that the pattern does not mention."""
    for subject, layout in ((match.subject, match.layout), *match.others):
        for start, end in layout.dictionaries:
            dictionary = subject.text[subject.offset(start) : subject.offset(end)]
            if entry_spans(dictionary) and not any(dictionary in line for line in lines):
                name = subject.op.name if subject.op else ""
                raise Decline(f"it is unclear what becomes of `{dictionary}` on `{name}`")
