"""Writes IR as edits to the text that it was read from. An op that has not changed is never touched."""

from collections.abc import Callable
from operator import attrgetter, itemgetter

from ...syntax.fields import REGION, RegionText
from ...syntax.regex import regex
from .edits import Edit, apply_edits, deletion, trimmed
from .forms import NOTE
from .lines import attached_comments_start, line_end, newline_at, start_of_line
from .module import Module
from .nodes import AFTER, BEFORE, UNCHANGED, Op, Region, Value
from .reader import read

_name_of = attrgetter("name")
_span_of = itemgetter(0, 1)
# Text that the reader takes for the start of an op wherever it stands.
_OP_START = r'\s*+(?:[%"}^#!]|//|\w++\.|return\b|\Z)'
surely_an_op = regex(_OP_START).match
_op_on_next_line = regex(rf"\n{_OP_START}").match


class Printer:
    """With `spell`, values get the names that it gives them, also in ops that have not changed.

    With `is_exact`, the edit to an op that was not rewritten covers only what differs. The rest keeps its place.
    """

    def __init__(self, module: Module, spell: Callable[[Value], str] | None = None, *, is_exact: bool = False) -> None:
        self._is_exact = is_exact
        self._module = module
        self._spell = spell
        self._name_of = spell or _name_of

    def edits(self, region: Region) -> list[Edit]:
        """The edits, in order, that make the region's source show what the region now holds."""
        edits: list[Edit] = []
        self._add_edits(region, edits)
        edits.sort(key=_span_of)
        return edits

    def region_text(self, region: Region) -> str:
        source = region.source
        text = source.chunk.code[source.start : source.end]
        return text if region.head is None and not self._spell else apply_edits(text, self.edits(region), source.start)

    def op_text(self, op: Op) -> str:
        first, *others = op.form.text(tuple(map(self._name_of, op.values))).split(REGION)
        return first + "".join([self.region_text(each) + rest for each, rest in zip(op.regions, others, strict=True)])

    def _add_edits(self, region: Region, edits: list[Edit]) -> None:
        head, spell, name_of = region.head or read(region), self._spell, self._name_of
        text, comments = region.source.chunk.code, self._module.trailing_comments
        add = edits.append
        op = head.next
        while op is not head:
            place, home = op.place, op.home
            if place == UNCHANGED and not spell:
                for inner in op.regions:
                    if inner.head is not None:
                        self._add_edits(inner, edits)
            elif place < BEFORE:
                first = len(edits)
                if op.regions:
                    self._add_around_regions(op, text, edits)
                else:
                    add((home.start, home.end, op.form.text(tuple(map(name_of, op.values)))))
                if self._is_exact and not op.is_new:
                    own = [edit for edit in edits[first:] if edit[0] == home.start or text[edit[0] - 1] == "}"]
                    edits[first:] = [trimmed(text, edit) if edit in own else edit for edit in edits[first:]]
                if op.is_new and not surely_an_op(text, home.end):
                    self._module.needs_check = True
                if comments and op in comments:
                    add(self._at_end(text, home, " " + comments[op], is_comment=True))
            else:
                # All the ops on one side of a source op are one edit.
                lines = []
                while True:
                    line = self.op_text(op) if op.regions else op.form.text(tuple(map(name_of, op.values)))
                    lines.append(f"{line} {comments[op]}" if comments and op in comments else line)
                    if op.next is head or op.next.home is not home or op.next.place != place:
                        break
                    op = op.next
                add(self._beside(text, home, place, lines, is_comment=op.form.name == NOTE or op in comments))
            op = op.next
        if region.erased:
            self._add_deletions(region, text, edits)

    def _add_around_regions(self, op: Op, text: str, edits: list[Edit]) -> None:
        """A region that is where it was is left out of the edit, so that what is in it keeps its place."""
        home = op.home
        written, _, rest = op.form.text(tuple(map(self._name_of, op.values))).partition(REGION)
        start = home.start
        for region in op.regions:
            following, _, rest = rest.partition(REGION)
            source = region.source
            if source.op is home and source.start >= start:
                edits.append((start, source.start, written))
                if region.head is not None or self._spell:
                    self._add_edits(region, edits)
                written, start = following, source.end
            else:
                written += self.region_text(region) + following
        edits.append((start, home.end, written))

    def _beside(self, text: str, home: RegionText, place: int, lines: list[str], *, is_comment: bool) -> Edit:
        """Where it can, this adds whole lines, so that the op's own line can be erased without regard to them."""
        start = home.start
        line_start = text.rfind("\n", 0, start) + 1
        indentation, newline = text[line_start:start], text[line_start - 1 : start]
        # Nearly always the op has its lines to itself, and no comment is near.
        if line_start and not indentation.strip(" \t") and text[line_start - 2] != "\r":
            if place == AFTER and _op_on_next_line(text, home.end):
                return home.end + 1, home.end + 1, f"{indentation}{newline.join(lines)}\n"
            if place == BEFORE and not self._module.has_comments_on_ops:
                return line_start, line_start, f"{indentation}{newline.join(lines)}\n"
        newline = newline_at(text, start)
        ending, _, indentation = newline.partition("\n")
        written = newline.join(lines)
        if place == AFTER:
            end = line_end(text, home.end)
            if end is None or not (next_line := text.find("\n", end) + 1):
                return self._at_end(text, home, newline + written, is_comment=is_comment)
            self._module.needs_check |= not surely_an_op(text, next_line)
            return next_line, next_line, f"{indentation}{written}{ending}\n"
        start = attached_comments_start(text, start)
        if (whole_line := start_of_line(text, start)) is None:
            self._module.needs_check = True
            return start, start, written + newline
        return whole_line, whole_line, f"{indentation}{written}{ending}\n"

    def _at_end(self, text: str, home: RegionText, written: str, *, is_comment: bool) -> Edit:
        end = line_end(text, home.end)
        if end is not None:
            return end, end, written
        self._module.needs_check = True
        return home.end, home.end, written + newline_at(text, home.start) * is_comment

    def _add_deletions(self, region: Region, text: str, edits: list[Edit]) -> None:
        head, source = region.head, region.source
        assert head is not None and region.erased is not None
        deletions = [deletion(text, home.start, home.end) for home in region.erased]
        # Where an op does not have whole lines, what was added beside it touches it.
        if partial := [index for index, (_, end, _) in enumerate(deletions) if text[end - 1] != "\n"]:
            starts = {start for start, end, _ in edits if start == end}
            for index in partial:
                if (home := region.erased[index]).end in starts:
                    deletions[index] = (home.start, home.end, "")
        if not all(surely_an_op(text, end) for _, end, _ in deletions):
            self._module.needs_check = True
        if head.next is head and region.op and region.op.form.is_generic:
            edits.append(empty_block(text, source))
        edits += deletions


def empty_block(text: str, region: RegionText) -> Edit:
    """A label for a region that has lost all its ops. In the generic form, `{}` would have no block at all."""
    is_one_line = "\n" not in text[region.start : region.end]
    start = line_end(text, region.start + 1) or region.start + 1
    return start, start, "^bb0:" if is_one_line else newline_at(text, region.end - 1) + "^bb0:"
