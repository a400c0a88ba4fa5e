"""Strings that a program fills in: by `format`, by `%`, or by replacing a `$name`."""

import re
from collections import Counter
from collections.abc import Iterator

from ..engine.errors import Decline
from ..engine.ir.edits import Edit
from ..syntax.lexicon import OPAQUE
from ..syntax.regex import regex
from ..tuples import NamedTuple
from .excerpts import Quoting

_PERCENT = r"%%|%(?:\(\w++\)|[0-9]++\$)?+[#0+-]*+(?:[0-9]++|\*)?+(?:\.[0-9*]++)?+[hlz]*+[a-zA-Z]"
# No token of MLIR starts with a `$`, but a variable of FileCheck may.
_DOLLAR = r"\$\{\w++\}|(?<![\w$.\[#])\$\w++"
_in_field = regex(r"""'[^'\n]*+'|"[^"\n]*+"|([{}])""").finditer
# It may be written twice or in another order, and still mean the same.
_is_named = regex(r"\{[\w.]++(?:![rsa])?+(?::[^{}]*+)?+\}|%(?:\(|[0-9]++\$).*+|\$.*+|\{\{.*+").fullmatch
_fields = regex(r"\{\w*+\}")
_comment = regex(r"//[^\n]*+")
_doubled_at_a_line_end = regex(r"\{\{[ \t\r]*+(?:\n|\\n)").search


class Style(NamedTuple):
    """`doubled` has the signs that are written twice: `{}` for `format`, `{` for LLVM's `formatv`, `%` for printf."""

    doubled: str = ""

    @classmethod
    def evident_in(cls, body: str) -> "Style":
        """MLIR has no `%%`, and ends no line with `{{`."""
        code = _comment.sub("", body)
        if not _doubled_at_a_line_end(code):
            return cls("%" * ("%%" in code))
        return cls("{}" if code.count("}}") >= code.count("{{") else "{")

    def escaped(self, text: str) -> str:
        for sign in self.doubled:
            text = text.replace(sign, sign * 2)
        return text

    @property
    def special(self) -> str:
        """A regex for the doubled signs, and for how a placeholder starts."""
        if "{" not in self.doubled:
            braces = r"\{\{ ?+\w++ ?+\}\}|" + _DOLLAR
        else:
            braces = r"\{\{|\}\}|\{" if "}" in self.doubled else r"\{\{|\{(?=[0-9]*+[,:}])"
        return f"{_PERCENT}|{braces}" if "%" in self.doubled else braces


class Template(Quoting):
    """A quoting with placeholders."""

    def __init__(self, newline: str) -> None:
        super().__init__(newline)
        self._stand_ins: dict[tuple[str, int], str] = {}

    def stand_in(self, source: str, seen: Counter[str]) -> str:
        """Those without a name are told apart by their order, so a change of order does not read back."""
        seen[""] += not _is_named(source)
        key = (source, 0 if _is_named(source) else seen[""])
        word = self._stand_ins.setdefault(key, f"{OPAQUE}p{len(self._stand_ins)}_")
        self.placeholders[word] = source
        return word

    def in_body(
        self, source: str, start: int, end: int, style: Style, seen: Counter[str], escape: str = "(?!)"
    ) -> Iterator[Edit]:
        """The decodings of `source[start:end]`. What the regex `escape` matches is given to `unescaped`."""
        search = re.compile(rf"(\r\n)|({escape})|{style.special}").search
        while found := search(source, start, end):
            first, start = found.span()
            if found[1] or found[2]:
                yield first, start, "\n" if found[1] else self.unescaped(found[2])
            elif found[0] in ("%%", "{{", "}}"):
                yield first, start, found[0][0]
            elif not (found[0].startswith("{{") and "//" in source[source.rfind("\n", 0, first) + 1 : first]):
                start = _end_of_field(source, first, end) if found[0] == "{" else start
                yield first, start, self.stand_in(source[first:start], seen)

    def unescaped(self, escape: str) -> str:
        return escape

    def check(self, before: str, after: str) -> None:
        super().check(before, after)
        # `my.op {name}` has a dictionary, unless the program calls `format` on it somewhere else.
        fields = _fields.findall(before)
        may_be_filled_in = fields and len(fields) == before.count("{")
        if may_be_filled_in and (_fields.findall(after) != fields or after.count("{") != len(fields)):
            raise Decline(f"its braces would change, and `{fields[0]}` may be a placeholder")


def _end_of_field(source: str, start: int, end: int) -> int:
    depth = 0
    for found in _in_field(source, start, end):
        depth += (found[1] == "{") - (found[1] == "}")
        if not depth:
            return found.end()
    return start + 1
