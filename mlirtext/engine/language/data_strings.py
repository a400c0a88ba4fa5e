"""Tells a string that names an op from one that is data, which the renames of a built-in set must leave.

`"math.abs"(%x)` and `ops{["math.abs"]}` name an op; `"out/spv.bin"` and `loc("math.abs")` do not. A directive shows IR,
so its strings are judged alike, and go on matching. So is text without quotes, in a path or in `#my.file<spv.bin>`.
"""

import os
from bisect import bisect_right
from itertools import accumulate

from ...syntax.lexicon import COMMENT, STRING
from ...syntax.regex import regex
from ..match.words import strings_in

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))) + os.sep
# How far back a string's op, or the start of its list, is looked for.
_REACH = 2000
_LONGEST_FOLDER = 256
_DEPTH = {"(": 1, ")": -1}

_comment_start = regex(rf'(?:[^"/]++|{STRING}|/(?!/))*+//').match
_directive = regex(r"[ \t]*+(?:(RUN|DEFINE|REDEFINE)|[\w-]++(?:\{LITERAL\})?+):").match
_expectation = regex(r"\bexpected-(?:error|warning|remark|note)").search

# A key's `=`, or a generic op's operands, which a directive may hide. `loc("name"("file":1:1))` has neither.
_follows_a_name = regex(r"\s*+(?:=(?!=)|\(\s*+(?:[%)]|\{\{|\[\[|//|\Z))").match
_locations = regex(r"(?<![\w.$@%])loc\(").split
_without_strings = regex(STRING).sub
# `op_name = `, `ops{["a", `, `!transform.op<` and `operation `, but not `my.op ` or `@op(`.
_asks_for_an_op = regex(
    r"(?<![\w.$@%^#!])(?:!transform\.op|(?:[a-z]++_)*(?:op|operation)s?(?:_?[Nn]ames?)?)"
    rf"[\s=<{{\[]*+(?:{STRING}\s*+,\s*+)*+\Z"
).search
# Where a directive may have a generic op's name without its operands: first, or after a result or a regex.
_ends_before_an_op = regex(r"(?:\A(?![\w\s-]*-SAME)[^:]*+:|(?:%[\w$.:-]++|\]\]|\}\})\s*+=|\}\})\s*+\Z").search
# The name of each op or alias that starts a line. A line that starts with a key or a string continues an op.
_line_starts = regex(
    r"\n[ \t]*+(?://(?![\w \t-]*-SAME)[\w \t{}-]*+:[ \t]*+)?+(?:%[^=\n]*+=[ \t]*+)?+"
    r'(?:([#!]\w|[a-z_][\w.]*+(?![ \t]*+=))|"([\w.]++)"\()'
).findall
# `out/` and `../`, but not `//`, nor the `spv.Load/` of a comment that names two ops.
_ends_in_a_folder = regex(r"(?<![\w.])(?:[\w-]++|\.\.?+|(?<!/))[/\\]\Z").search
_brackets = regex(rf"{STRING}|{COMMENT}|->|[<>]=|([#!][\w$.]++<|[<>{{}}])").findall
# The dialects whose ops are about other ops.
_SCRIPTS = ("transform.", "pdl.", "pdl_interp.")


def is_built_in(path: str) -> bool:
    return path.startswith(_PACKAGE)


def _ends_in_a_location(text: str) -> bool:
    _, *locations = _locations(_without_strings("", text.rpartition("\n")[2]))
    return any(all(accumulate((_DEPTH.get(each, 0) for each in rest), initial=1)) for rest in locations)


def _is_a_parameter(before: str, after: str) -> bool:
    """Whether the place between two texts is in the `<...>` of a dialect's attribute or type, and in no dictionary."""
    opened: list[str] = []
    for bracket in filter(None, _brackets(before)):
        if bracket in ">}":
            del opened[-1:]
        else:
            opened.append(bracket)
    if next((each for each in reversed(opened) if each != "<"), "{") == "{":
        return False
    # A directive may hide the `>` in a regex, and go on with an op.
    return -1 in accumulate([-1 if each in ">}" else 1 for each in _brackets(after) if each])


class DataStrings:
    """The strings of one text. It remembers the latest line, since one line may be a whole file."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._line = range(0)
        self._comment = 0
        self._strings: list[tuple[int, int]] = []

    def hold(self, start: int, end: int) -> bool:
        """Whether the name between these offsets is data."""
        text = self._text
        is_whole = text.endswith('"', 0, start) and text.startswith('"', end)
        if is_whole and _follows_a_name(text, end + 1):
            return False
        self._read_line(start)
        in_comment = start >= self._comment
        directive = _directive(text, self._comment) if in_comment else None
        is_path = text.endswith(("/", "\\"), 0, start)
        if directive and directive[1]:
            # A command's quotes are the shell's, around such things as a pipeline of passes.
            return is_path
        index = bisect_right(self._strings, (start, start))
        if in_comment and _expectation(text, self._comment, start):
            return is_path
        if not index or self._strings[index - 1][1] <= start:
            return self._hold_without_quotes(start, end)
        opened = self._strings[index - 1][0]
        before = text[opened - _REACH : opened] if opened > _REACH else "\n" + text[:opened]
        if is_path or _ends_in_a_location(before):
            return True
        if is_whole and in_comment and (not directive or _ends_before_an_op(text[self._comment : opened][-_REACH:])):
            return False
        is_key = before.rstrip().endswith(("{", ",") if text.startswith("}", end + 1) else "{")
        if is_whole and (is_key or _asks_for_an_op(before)):
            return False
        names = _line_starts(before)
        return not (names and "".join(names[-1]).startswith(_SCRIPTS))

    def _hold_without_quotes(self, start: int, end: int) -> bool:
        text = self._text
        if text.startswith(("#", "!"), start) or text.endswith(("#", "!"), 0, start) or "." not in text[start:end]:
            return False
        first, last = (self._comment, self._line.stop) if start >= self._comment else (0, len(text))
        before = text[max(first, start - _REACH) : start]
        if before.endswith(("/", "\\")):
            return bool(_ends_in_a_folder(before[-_LONGEST_FOLDER:]))
        if start - first > _REACH:
            # The first line is cut, perhaps in a string or a comment.
            before = before[before.find("\n") + 1 :]
        return _is_a_parameter(before, text[end : min(last, end + _REACH)]) and not _asks_for_an_op(before)

    def _read_line(self, offset: int) -> None:
        if offset not in self._line:
            text = self._text
            start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset) + 1 or len(text)
            comment = _comment_start(text, start, end)
            self._line = range(start, end)
            self._comment = comment.end() if comment else end
            self._strings = [string.span() for string in strings_in(text, start, end) if string[1]]
