"""Tells a string that names an op from one that is data, which the renames of a built-in set must leave.

`"math.abs"(%x)` and `ops{["math.abs"]}` name an op; `"out/spv.bin"` and `loc("math.abs")` do not. A directive shows IR,
so its strings are judged alike, and go on matching. So is text without quotes, in a path or in `#my.file<spv.bin>`.
"""

import os
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from ...syntax.boundaries import BUILTIN_TYPE, TAKE_A_NAME
from ...syntax.lexicon import COMMENT, STRING
from ...syntax.regex import regex
from ...syntax.tokens import without_comments
from ..match.words import strings_in

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))) + os.sep
# How far back a string's op, or the start of its list, is looked for.
_REACH = 2000
_LONGEST_WORD = 256

_comment_start = regex(rf'(?:[^"/]++|{STRING}|/(?!/))*+//').match
_directive = regex(r"[ \t]*+(?:(RUN|DEFINE|REDEFINE)|[\w-]++(?:\{LITERAL\})?+):").match
_expectation = regex(r"\bexpected-(?:error|warning|remark|note)").search

# A generic op's operands, which a directive may hide. `loc("name"("file":1:1))` has none.
_starts_operands = regex(r"\s*+\(\s*+(?:[%)]|\{\{|\[\[|//|\Z)").match
# What comes before a callee, as in `emitc.call_opaque "math.abs"(%x)`, and not before an op.
_ends_within_an_op = regex(
    rf"(?:(?<![\w$.!%#:^-])(?!{BUILTIN_TYPE}|wraps\b)[A-Za-z_][\w$.]*+[ \t]*+=?|[%@][\w$.#-]++|[,(\[])[ \t]*+\Z"
).search
_starts_a_value = regex(r"\s*+=(?!=)").match
_without_groups = regex(r"\([^(){}\[\]]*+\)|\[[^(){}\[\]]*+\]|\{[^(){}\[\]]*+\}").subn
_starts_with_a_key = regex(r"\s*+[\w$.]*+\s*+[=,]").match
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
    r'(?:([#!]\w|[a-z_][\w.]*+(?![ \t]*+=)|pdl\.attribute)|"([\w.]++)"\()'
).finditer
# The word on the other side of a slash that touches a name. `//` starts a comment, unless it is that of a URL.
_folder_before = regex(r"(?<![\w.])([\w.]*+)(?:(?<!/)[/\\]|(?<=:)//)\Z").search
_file_after = regex(r"[\w.-]*+/(?!/)([\w.]*+)").match
_resource_sections = regex(r"(?ms)^[ \t]*+\{-#.*?(?:#-\}|\Z)").finditer
_brackets = regex(rf"{STRING}|{COMMENT}|->|[<>]=|([#!][\w$.]++<|[<>{{}}])").findall
# The dialects whose ops are about other ops.
SCRIPTS = ("transform.", "pdl.", "pdl_interp.")
# Those of their ops whose strings name a function of the host program, or are the value of an attribute.
_takes_data = regex(r"(?:constraint|rewrite|(?<!get_)attribute|param\.constant)\Z").search
_ends_in_matched_attributes = regex(r"\b(?:attributes|op_attrs\s*+=)\s*+\{[^}]*+\Z").search


def is_built_in(path: str) -> bool:
    return path.startswith(_PACKAGE)


def _leaves(text: str, opener: str, closer: str) -> bool:
    """Whether a text closes a bracket that was open before it."""
    return -1 in accumulate((each == opener) - (each == closer) for each in text)


def _ends_in_a_location(text: str) -> bool:
    _, *locations = _locations(_without_strings("", text.rpartition("\n")[2]))
    return not all(_leaves(rest, "(", ")") for rest in locations)


def _is_in_a_path(text: str, start: int, end: int) -> bool:
    """`spv.Load/spv.Store` is no path, but two ops of one dialect."""
    first = max(0, start - _LONGEST_WORD)
    before = text.endswith(("/", "\\"), 0, start) and _folder_before(text[first:start])
    sides = [each[1] for each in (before, _file_after(text, end, end + _LONGEST_WORD)) if each]
    return not all(side.startswith(text[start:end].partition(".")[0] + ".") for side in sides)


def _is_a_known_op(name: str) -> bool:
    """A rename of a whole dialect would take `spv.bin` for one of its ops, too."""
    from ...dialects.releases.history import releases_with

    return bool(releases_with(name))


def _is_a_name_in_a_script(before: str, new: str) -> bool:
    """Whether a string is in an op of a script, and may name an op or an attribute there."""
    *_, start = None, *_line_starts(before)
    name, own = (start[1] or start[2], _without_strings("", before[start.start() :])) if start else ("", "")
    # After a `}` too many, the op around that one goes on.
    if not name.startswith(SCRIPTS) or _leaves(own, "{", "}"):
        return False
    if _takes_data(name) or _ends_in_matched_attributes(own):
        return False
    return not new or _is_a_known_op(new) or name.endswith(("annotate", "get_attribute"))


def _awaits_a_key(before: str) -> bool:
    if not before.rstrip().endswith(","):
        return before.rstrip().endswith("{")
    before, count = _without_strings("", before), 1
    while count:
        before, count = _without_groups("", before)
    _, brace, entries = before.rpartition("{")
    if "%" in entries or "(" in entries or "[" in entries:
        return False
    # A long dictionary starts further back than is looked.
    return bool(_starts_with_a_key(entries)) if brace else "=" in entries


def _is_a_parameter(before: str, after: str) -> bool:
    """Whether the place between two texts is in the `<...>` of a dialect's attribute or type, and no key."""
    opened: list[str] = []
    for bracket in filter(None, _brackets(before)):
        if bracket in ">}":
            del opened[-1:]
        else:
            opened.append(bracket)
    # In a dictionary among the parameters, only the keys are names.
    passed = ("<", "{") if before.rstrip().endswith("=") else ("<",)
    if next((each for each in reversed(opened) if each not in passed), "{") == "{":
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

    def hold(self, start: int, end: int, new: str = "") -> bool:
        """Whether the name between these offsets is data. `new` is given if it is renamed with its whole dialect."""
        text = self._text
        if text.endswith(("dense_resource<", 'dense_resource<"'), 0, start) or self._is_among_resources(start):
            return True
        is_whole = text.endswith('"', 0, start) and text.startswith('"', end)
        if is_whole and _starts_operands(text, end + 1):
            before = text[max(0, start - _LONGEST_WORD) : start - 1]
            is_callee = before.rstrip().endswith(TAKE_A_NAME) and "//" not in before.rstrip().rpartition("\n")[2]
            if not (is_callee or _ends_within_an_op(before.rpartition("\n")[2])):
                return False
        self._read_line(start)
        in_comment = start >= self._comment
        directive = _directive(text, self._comment) if in_comment else None
        is_path = _is_in_a_path(text, start, end)
        if directive and directive[1]:
            # A command's quotes are the shell's, around such things as a pipeline of passes.
            return is_path or bool(new and not _is_a_known_op(new))
        index = bisect_right(self._strings, (start, start))
        if in_comment and _expectation(text, self._comment, start):
            return is_path
        if not index or self._strings[index - 1][1] <= start:
            return is_path or self._hold_without_quotes(start, end)
        opened = self._strings[index - 1][0]
        before = text[opened - _REACH : opened] if opened > _REACH else "\n" + text[:opened]
        if is_path or _ends_in_a_location(before):
            return True
        if is_whole and in_comment and (not directive or _ends_before_an_op(text[self._comment : opened][-_REACH:])):
            return False
        if is_whole and (self._is_a_key(before, end + 1, in_comment=in_comment) or _asks_for_an_op(before)):
            return False
        return not _is_a_name_in_a_script(before, new)

    @cached_property
    def _resources(self) -> list[int]:
        """Where each section of resources starts, and where it ends."""
        return [offset for section in _resource_sections(self._text) for offset in section.span()]

    def _is_among_resources(self, offset: int) -> bool:
        return bisect_right(self._resources, offset) % 2 == 1

    def _is_a_key(self, before: str, end: int, *, in_comment: bool) -> bool:
        has_value = _starts_a_value(self._text, end)
        if not (has_value or self._text.startswith("}", end)):
            return before.rstrip().endswith("{")
        if not in_comment:
            return _awaits_a_key(without_comments(before))
        # A directive may hide the start of a dictionary.
        return before.rstrip().endswith(("{", ",", "}}", ":") if has_value else ("{", ","))

    def _hold_without_quotes(self, start: int, end: int) -> bool:
        text = self._text
        if text.startswith(("#", "!"), start) or text.endswith(("#", "!"), 0, start):
            return False
        first, last = (self._comment, self._line.stop) if start >= self._comment else (0, len(text))
        before = text[max(first, start - _REACH) : start]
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
