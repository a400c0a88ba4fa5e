"""Where an op ends and the next thing starts. A custom op has no terminator, so that takes evidence.

The tokens themselves count first, then the op table, and line breaks and indentation only after those.
"""

from .brackets import end_of_group
from .lexicon import ALIAS, BARE_OP, DOTTED, NOT_A_REGION, RESULTS, STRING, SUFFIX, TRIVIA, VALUE, WORD
from .op_syntax import OpSyntax
from .regex import regex
from .tree import Alias, Op, Span, appended, default_dialect

BUILTIN_TYPE = r"(?:[su]?i[0-9]++|(?:b|t)?f[0-9]\w*+|index|none|tensor|memref|vector|complex|tuple)(?![\w$.])"
# These come between two parts of an op, and so neither start nor end one.
_LINKS = "to|into|from|in|as|of|with|step|else|do|case|attributes|applies|wraps"
_KEYWORDS = "private|public|nested|default|ins|outs|loc|iter_args|shared_outs|output_shape"
NEVER_AN_OP = rf"{BUILTIN_TYPE}|(?:{_LINKS}|{_KEYWORDS})(?![\w$.])"

_results = regex(RESULTS).match
_value_at_line_start = regex(r"(?s).*\n[ \t]*+(?=%)").match
_word = regex(WORD).match
_op_name = regex(rf"(?:{DOTTED}|{BARE_OP})(?!{TRIVIA}=)").match
_quoted_name = regex(rf"{STRING}(?={TRIVIA}\()").match
_generic_op = regex(rf"{STRING}{TRIVIA}\((?:{TRIVIA}(?:{VALUE}|,))*+{TRIVIA}\){TRIVIA}(?:[\[<({{]|:{TRIVIA}[(!])").match
_alias_definition = regex(rf"{ALIAS}{TRIVIA}=").match
_label_name = regex(rf"\^(?:{SUFFIX}){TRIVIA}").match
_colon_before_no_type = regex(rf"{TRIVIA}(:)(?!{TRIVIA}(?:[(!]|{BUILTIN_TYPE}))").match
_ends_in_a_link = regex(rf"(?<![\w$.%@#!^-])(?:{_LINKS})\Z").search
_ends_in_a_word = regex(rf"(?<![\w$.%@#!^-])(?!{BUILTIN_TYPE}|true|false|unit){WORD}\Z").search
_never_an_op = regex(NEVER_AN_OP).match
_like_a_clause = regex(rf"{WORD}(?:[ \t]*+[<\[{{]|{TRIVIA}[=,(]|:)|[a-z]{{1,2}}[0-9]").match
_like_an_op = regex(r"[\w$.]++(?:(?<=return)|(?<=yield)|(?<=terminator)| [%@^]| \(%)").match
_before_braces = regex(rf"{WORD} *+\{{(?!{NOT_A_REGION})").match
_before_a_clause = regex(rf"{WORD} {WORD}[({{]").match
_outer_colon = regex(r":(?![^()]*+\))").search
_NEIGHBOURS = 8
UNFINISHED = (",", ":", "=", "->")
# How the names of ops end that a quoted name usually follows.
TAKE_A_NAME = ("operator", "operation", "intrinsic", "opaque", "constraint", "rewrite", "format")


class _Generic(OpSyntax):
    """The generic form of any op, or an alias: neither has keywords of its own."""

    is_declared = has_format = True


_GENERIC = _Generic()


def end_of_label(text: str, start: int, end: int, slashes: list[int] | None = None) -> int | None:
    """The offset after the label at `start`, if it is one. A colon may follow a successor too, but then a type."""
    name = _label_name(text, start, end)
    if name is None:
        return None
    position = end_of_group(text, name.end(), end, slashes) if text.startswith("(", name.end(), end) else name.end()
    colon = _colon_before_no_type(text, position, end)
    return colon and colon.end()


class Gap:
    """The space between `current`, whose tokens so far end at `after`, and the token at `start`."""

    __slots__ = ("after", "chunk", "current", "has_line_break", "start", "text")

    def __init__(self, current: Op | Alias, after: int, start: int) -> None:
        self.current = current
        self.chunk = current.region.chunk if isinstance(current, Op) else current.chunk
        self.text = self.chunk.text
        self.after = after
        self.start = start
        self.has_line_break = self.text.find("\n", after, start) >= 0

    def next_start(self) -> int | None:
        """Where the next op or alias starts, if this token is part of one. That is nearly always at the token."""
        text, start, end = self.text, self.start, self.chunk.end
        char = text[start]
        if char == "%":
            results = _results(text, start, end)
            return self._start_of_results(results.end()) if results and self._takes_results(results.end()) else None
        if char in "#!":
            is_at_top = isinstance(self.current, Alias) or self.current.region is self.chunk.body
            is_new = is_at_top and bool(_alias_definition(text, start, end)) and not self._is_unfinished
        elif name := _op_name(text, start, end) or _quoted_name(text, start, end):
            is_new = self._is_op(name[0])
        else:
            word = _word(text, start, end)
            is_new = word is not None and "." not in word[0] and self._is_bare_op(word[0])
        return start if is_new else None

    @property
    def _syntax(self) -> OpSyntax:
        current = self.current
        return _GENERIC if isinstance(current, Alias) or current.is_generic else current.syntax

    @property
    def _is_unfinished(self) -> bool:
        text, after = self.text, self.after
        return text.endswith(UNFINISHED, 0, after) or bool(_ends_in_a_link(text, max(0, after - 11), after))

    @property
    def _follows_the_name(self) -> bool:
        current = self.current
        return isinstance(current, Op) and self.text.endswith(current.name, 0, self.after) and (
            self.after == current.name_end
        )  # fmt: skip

    @property
    def _needs_more(self) -> bool:
        """Whether the declaration shows that the op cannot end here."""
        syntax = self._syntax
        if not (isinstance(self.current, Op) and syntax.is_declared):
            return False
        if self._follows_the_name:
            return not syntax.stands_alone
        return len(self.current.regions) < syntax.least_regions and not self._has_its_types

    @property
    def _has_its_types(self) -> bool:
        start = self.current.name_end if isinstance(self.current, Op) else self.current.start
        before = self.text[max(start, self.after - 200) : self.after]
        return before.endswith("}") or bool(_outer_colon(before))

    @property
    def _is_indented(self) -> bool:
        text, first = self.text, self.current.start
        head = text[text.rfind("\n", 0, first) + 1 : first].expandtabs()
        return len(text[text.rfind("\n", 0, self.start) + 1 : self.start].expandtabs()) > len(head) - len(head.lstrip())

    def _takes_results(self, name_start: int) -> bool:
        """`%i = max ...` and `%i = 0` may also be the header of a loop."""
        text, end = self.text, self.chunk.end
        if _op_name(text, name_start, end) or _quoted_name(text, name_start, end):
            return True
        if self._is_unfinished or self._needs_more:
            return False
        if _word(text, name_start, end):
            return self.has_line_break or self._syntax.has_format or self._has_its_types
        # It is no op, and is taken for one only so that this is reported.
        return self.has_line_break and not (self._is_indented or self._follows_the_name)

    def _start_of_results(self, name_start: int) -> int:
        """In `a.b %x,` above `%y = c.d`, the comma is a slip, and `%x` an operand."""
        if self._follows_the_name and not self.has_line_break and self._syntax.takes_operands:
            line = _value_at_line_start(self.text, self.start, name_start)
            return line.end() if line else self.start
        return self.start

    def _is_op(self, name: str) -> bool:
        """For a name that has a dot or quotes, or is one of the usual bare ones."""
        text, start, syntax = self.text, self.start, self._syntax
        if name[0] == '"' and not _generic_op(text, start, self.chunk.end):
            return False
        if self._is_unfinished:
            if text.endswith("wraps", 0, self.after):
                self.chunk.wrapped = appended(self.chunk.wrapped, start)
            return False
        if syntax.is_declared:
            return name not in syntax.keywords and not (self._follows_the_name and not syntax.stands_alone)
        # `torch.operator "a.b"(%x)` and `my.op(%a init: %b) a.keyword` are one op each.
        if name[0] == '"' and text.endswith(TAKE_A_NAME, 0, self.after):
            return False
        if self.has_line_break or self._has_its_types or _like_an_op(text, start):
            return True
        self.chunk.doubts = appended(self.chunk.doubts, Span(start, start + len(name)))
        return False

    def _is_bare_op(self, word: str) -> bool:
        """For any other name without a dialect. Only the op around it says which dialect MLIR would look in."""
        text, start, current = self.text, self.start, self.current
        if _never_an_op(text, start) or self._is_unfinished or isinstance(current, Alias):
            return False
        owner = None if current.region is self.chunk.body else current.region.op
        is_known_region = owner is not None and owner.syntax.is_declared
        is_aligned = self.has_line_break and not self._is_indented
        if not (is_aligned or is_known_region) or word in self._syntax.keywords or self._needs_more:
            return False
        is_like_a_clause = bool(_like_a_clause(text, start))
        if owner and is_known_region and self.chunk.table.syntax_of(f"{default_dialect(owner)}.{word}").is_declared:
            follows_a_word = not self._follows_the_name and _ends_in_a_word(text, max(0, self.after - 40), self.after)
            is_sure = self._syntax.is_declared and owner.syntax.default_dialect and not follows_a_word
            return bool(is_sure) or (is_aligned and not is_like_a_clause)
        if not is_aligned:
            return False
        if is_like_a_clause:
            # `loop {` is an op among others of its kind, and `cond {` a part of `stablehlo.while`.
            return word == current.name or (bool(_before_braces(text, start)) and _omits_its_dialect(current))
        return self._is_bare_line(word, current, is_known_region=is_known_region)

    def _is_bare_line(self, word: str, current: Op, *, is_known_region: bool) -> bool:
        """For a word that starts a line below an op, such as `sink %x` or `clock %c`, where no table helps."""
        text, start = self.text, self.start
        is_like_an_op = bool(_like_an_op(text, start))
        if self._syntax.is_declared:
            may_end = self._follows_the_name or self._has_its_types
            if is_known_region and not _has_bare_neighbours(current):
                # MLIR would know no such op here, so it is a slip or old text, if it is not a keyword.
                return is_like_an_op and (may_end or text[self.after - 1] in ")]")
            return may_end or is_like_an_op
        is_rules_text = current.region is self.chunk.body and current.parent is not None
        if is_rules_text or _has_bare_neighbours(current):
            return True
        if self._has_its_types and not is_known_region and not _before_a_clause(text, start):
            return True
        if is_like_an_op:
            self.chunk.doubts = appended(self.chunk.doubts, Span(start, start + len(word)))
        return False


def _is_bare(op: Op) -> bool:
    return "." not in op.name and not op.syntax.is_declared


def _omits_its_dialect(op: Op) -> bool:
    """Whether it does so, or could do as the op around it does."""
    owner = op.parent
    return _is_bare(op) or bool(owner and _is_bare(owner) and op.name.startswith(default_dialect(owner) + "."))


def _has_bare_neighbours(op: Op) -> bool:
    """Whether ops nearby have no dialect, as in CUDA Tile, or in the `func` of old text."""
    is_in_bare = any("." not in each.name and (_is_bare(each) or each.syntax.is_function) for each in op.ancestors())
    return is_in_bare or any(map(_is_bare, op.region.ops[-_NEIGHBOURS:]))
