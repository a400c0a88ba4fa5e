"""Makes an incomplete example readable, with marks that can be taken out again after the rules have run.

    func.func @f(%a: i32)) {          O.O { // func.func @f(%a: i32)) {
      ...                               D.O
      %0 = my.op(%a, ...)               %0 = my.op(%a, D, E)
                                      // END
                                      }

A line that is commented out is still migrated, as any commented IR is.
"""

import re
from collections.abc import Iterator

from ..engine.errors import Decline
from ..engine.ir.edits import Edit, Revision, apply_edits
from ..syntax.checks import mismatched_brackets
from ..syntax.diagnostics import PastLimit, Unreadable
from ..syntax.document import is_on_purpose
from ..syntax.lexicon import COMMENT, OPAQUE, STAND_IN, STRING
from ..syntax.regex import regex
from ..syntax.skeleton import read_chunk
from .excerpts import stand_ins
from .signs import has_directive

_DOTS, _MORE, _OP, _RESULT, _END, _EXTRA = (f"{OPAQUE}{name}_" for name in ("d", "more", "op", "r", "end", "extra"))
_ANY_OP = f"{_OP}.{_OP} "
_COMMENT = "//\t \t"
_MOST_REPAIRS = 40

_unknown = regex(rf"{STRING}|{COMMENT}|(\.\.\.++|\u2026)|({STAND_IN})").finditer
_defines = regex(r"(?:, *+%?+[\w$]++)*+ *+= ").match
_in_a_list = regex(
    rf"(?:(?<=[(\[,])|(?<=, ))({STAND_IN}|{re.escape(_MORE)})(?![\w$])|({STAND_IN}|{re.escape(_MORE)})(?=[,)\]])"
)
_starts_as_a_type = regex(r"[#!][\w.]++(?![\w.]* *+=)|\w++<").match
_made_up_op = regex(rf"[\w$]++\.{re.escape(_OP)}").match
_line = regex(r"(?m)^[ \t]*+(?=\S)(.*+)")
_marks = regex(
    "|".join(
        [
            rf"(?:\}} |{re.escape(_ANY_OP)})?+(?:\{{ )?+{_COMMENT}",
            *map(re.escape, [_ANY_OP, f".{_OP}", f"%{_RESULT}", f", {_MORE}"]),
        ]
    )
)


class Fragment:
    """`code` is `text` made readable, and ends its last line. It `is_whole` if nothing had to be made up for that."""

    def __init__(self, text: str, *, as_comments: bool = False) -> None:
        self.text = text
        # Each way in which `...` is written.
        self._dots: list[str] = []
        edits = None if as_comments else self._repairs()
        if edits is None:
            edits = [(found.start(1), found.start(1), _COMMENT) for found in _line.finditer(text)]
        self._revision = Revision(edits)
        self.is_whole = not edits and OPAQUE not in text
        self.code = apply_edits(text, edits) + "\n" * (not text.endswith("\n"))

    def _repairs(self) -> list[Edit] | None:
        """None if too much is not MLIR."""
        text = self.text
        edits = list(self._for_unknown_text())
        for each in _line.finditer(text) if ":" in text else ():
            if has_directive(each[1].partition("//")[0]):
                edits = _hiding(text, each.start(1), edits, keeps_braces=False)
        closers = ""
        for _ in range(_MOST_REPAIRS):
            edits.sort(key=lambda edit: edit[:2])
            closed = [*edits, (len(text), len(text), f"\n{_COMMENT}{_END}{closers}\n")] if closers else edits
            code = apply_edits(text, closed)
            error = _fault_in(code)
            if error is None or isinstance(error, PastLimit) or is_on_purpose(error, code, 0, len(code)):
                return closed
            start = text.rfind("\n", 0, Revision(closed).backward(error.offset)[0]) + 1
            line = _line.search(text, start)
            if line is None or any(at == line.start(1) and _COMMENT in new for at, _, new in edits):
                return None
            if code.startswith("{", error.offset) and "never closed" in error.message:
                closers += "\n}"
            elif _starts_as_a_type(line[1]) and (edit := (line.start(1), line.start(1), _ANY_OP)) not in edits:
                edits.insert(0, edit)
            else:
                edits = _hiding(
                    text,
                    line.start(1),
                    edits,
                    keeps_braces="closes nothing" not in error.message or code[error.offset] != "}",
                )
        return None

    def _for_unknown_text(self) -> Iterator[Edit]:
        text = self.text
        for found in _unknown(text):
            if not found.lastindex:
                continue
            start, end = found.span()
            before = text[text.rfind("\n", 0, start) + 1 : start].strip()
            after = text[end : text.find("\n", end) % (len(text) + 1)].partition("//")[0].strip()
            is_op = (not before or before.endswith("{")) and (not after or after.startswith("}"))
            if found[1]:
                self._dots += [found[1]] * (found[1] not in self._dots)
                # In a list it is two members, so that no pattern takes it for exactly one.
                is_member = before.endswith(("(", "[", ",")) or after.startswith((",", ")", "]"))
                rest = f".{_OP}" if is_op else f", {_MORE}" * is_member
                yield start, end, f"{_DOTS}{self._dots.index(found[1])}_{rest}"
            elif is_op and not before:
                yield end, end, f".{_OP}"
            elif (not before or before.endswith(",")) and _defines(text, end) and not set(before) & set("({[<="):
                yield start, start, f"%{_RESULT}"

    def offset_in_text(self, offset: int) -> int:
        return min(self._revision.backward(offset)[0], len(self.text))

    def is_made_up(self, offset: int) -> bool:
        """Whether the op at `offset` only stands for some that are left out."""
        return _made_up_op(self.code, offset) is not None

    def without_marks(self, code: str) -> str:
        """For a message."""
        code = _marks.sub("", code.partition(f"\n{_COMMENT}{_END}")[0])
        for number, dots in enumerate(self._dots):
            code = code.replace(f"{_DOTS}{number}_", dots)
        return code

    def restored(self, code: str) -> str:
        """The text that a changed `code` stands for. Declines if the rules have worked on the marks."""
        tail = self.code.partition(_END)[2]
        is_intact = code.endswith(tail) and code.count(_MORE) == len(re.findall(rf"_, {re.escape(_MORE)}", code))
        is_intact &= all(code.count(mark) >= self.code.count(mark) for mark in (_DOTS, _MORE, _ANY_OP))
        text = self.without_marks(code)
        if not is_intact or OPAQUE in stand_ins.sub("", text):
            raise Decline("the result depends on what the text leaves out")
        if _COMMENT in self.code and text.count("//") > self.text.count("//"):
            raise Decline("the text around it cannot be read")
        return text if tail or self.text.endswith("\n") else text.removesuffix("\n")

    def with_longer_lists(self) -> str:
        """`code`, as it would be if each unknown member of a list were one more."""
        return _in_a_list.sub(rf"\g<0>, {_EXTRA}", self.code)

    def agrees(self, code: str, with_longer_lists: str) -> bool:
        """Whether rules made the same of both, wherever they applied to both."""
        lines = with_longer_lists.replace(f", {_EXTRA}", "").split("\n")
        return {*self.code.split("\n"), *code.split("\n")}.issuperset(lines)


def _fault_in(code: str) -> Unreadable | None:
    chunk = read_chunk(code, 0, len(code))
    return chunk.error or next((Unreadable(each.message, each.offset) for each in mismatched_brackets(chunk)), None)


def _hiding(text: str, start: int, edits: list[Edit], *, keeps_braces: bool) -> list[Edit]:
    """`edits`, with the line from `start` commented out. The regions that it opens and closes stay."""
    end = text.find("\n", start) % (len(text) + 1)
    line = text[start:end].partition("//")[0].rstrip() if keeps_braces else ""
    closes, opens = line.startswith("}"), line.endswith("{")
    mark = ("} " if closes else _ANY_OP * opens) + "{ " * opens + _COMMENT
    return [(start, start, mark), *(edit for edit in edits if not start <= edit[0] <= end)]
