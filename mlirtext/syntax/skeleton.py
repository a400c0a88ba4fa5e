"""The structural parser: where each op, region, block label and alias of a chunk starts and ends.

One match of `_steps` reads an op up to the end of its line or its first region; brackets may span lines.
A custom op has no terminator, so a line that starts nothing new continues what came before it.
"""

from .brackets import (
    MAX_NESTING,
    SURELY_A_REGION,
    Open,
    end_of_group,
    is_operator,
    opens_region,
    read_brackets,
)
from .diagnostics import Locator, PastLimit, Unreadable
from .lexicon import ALIAS, BARE_OP, COMMENT, DOTTED, NOT_A_REGION, RESULT, RESULTS, STRING, SUFFIX, TRIVIA, WORD, group
from .regex import regex
from .tree import Alias, Chunk, Op, Region, Span

# `.`, `@`, `u` and `^` are left out to notice what else starts on the line: `a.b`, ` call @f`, ` return`, `^bb1:`.
_PLAIN = r"[A-Za-tv-z0-9 \t%,:=_\-+*?$|&~']*+"
_LIKE_A_LABEL = r"[\w$.\-]++(?:\((?:[^()\n]++|\([^()\n]*+\))*+\))?+:"
# Outside other brackets, only the op can tell whether a final `{a.b}` is a region.
_GROUP = group(rf"\{{(?={NOT_A_REGION})", rf"\{{(?={NOT_A_REGION})(?!{DOTTED}\}}[ \t]*+(?:[\r\n{{}}/]|else |loc\(|\Z))")
# The commonest of the lines that `_continued` would give to the op before them.
_CONTINUATION = r"\n *+(?:: |->|in |ins(?=\()|outs(?=\())"
_REST_OF_LINE = (
    rf"{_PLAIN}(?:(?:{_GROUP}|>(?<=[-=]>)|u(?!rn\b)|[!#@](?<! call @)[A-Za-z0-9_$.]*+|{_CONTINUATION}"
    rf"|\.(?![A-Za-z_])|{STRING}(?!\()|/(?!/)|\^(?!{_LIKE_A_LABEL})){_PLAIN})*+"
)
_PLAIN_LABEL = r'\^\w++(?:\([^()"/{}]*+\))?+:(?=[ \t]*+(?:[\r\n]|//))'
_steps = regex(
    rf"{TRIVIA}(?:((?:"
    rf"\}}()|(?:{RESULTS}|(?=(?:{DOTTED}|{BARE_OP})(?![ \t]*+=)))({WORD})"
    rf'|(?:{RESULTS})?+"([^"\n]*+)"(?=[ \t\r\n]*+\()|({ALIAS})[ \t]*+=|(?!\^|\{{-#)'
    rf"){_REST_OF_LINE})(?:(?<![ \t])(?=[\r\n]|\Z)|\{{()(?={SURELY_A_REGION})|())"
    rf"|({_PLAIN_LABEL})|())"
).finditer
# `_LINE` is the last group to close, unless something other than the end of a line stopped it.
_LINE, _CLOSE, _NAME, _QUOTED_NAME, _ALIAS, _REGION, _OBSTACLE, _LABEL, _UNUSUAL = range(1, 10)

MAX_REGIONS = 10_000

_trivia = regex(TRIVIA).match
_lines_of_values = regex(rf"(?:{RESULT},{TRIVIA})+{RESULT},(?=[ \t]*+[\r\n/])").match
_label = regex(rf"\^(?:{SUFFIX}){TRIVIA}").match
_resources = regex(rf'\{{-#(?:[^"#/]++|{STRING}|//[^\n]*+|/|#(?!-\}}))*+#-\}}').match
_colour_codes = regex(rf"(\x1b\[)|{STRING}|{COMMENT}").finditer
_word = regex(r"[\w$.]++").match
_string = regex(STRING).match
_results = regex(RESULTS).match
_results_before = regex(rf"(?<![\w$.]){RESULTS}\Z").search
_op_name = regex(rf'(?:{DOTTED}|{BARE_OP})(?![ \t]*+=)|"[^"\n]*+"\(').match
_label_and_op = regex(rf'\^{_LIKE_A_LABEL}{TRIVIA}(?:[%"^}}]|{DOTTED}|{BARE_OP})').match
# A word at the start of a line that carries on an op, whatever its indentation.
_clause = regex(
    rf"{WORD}(?:[ \t]*+[(<\[={{,]|:)|(?:[a-z]{{1,2}}[0-9]\w*+|index|else|do|to|into|from|in|as|with|step|case"
    r"|default|attributes|ins|outs|loc|iter_args|shared_outs|output_shape)(?![\w$.])"
).match
_surely_an_op = regex(r"[\w$.]++(?:(?<=return)|(?<=yield)|(?<=terminator)| [%@]| \(%)").match
_outer_colon = regex(r":(?![^()]*+\))").search
_bare_word = regex(WORD).match
_UNFINISHED = (",", ":", "=", "->")
# How the names of ops end that a quoted name is known to follow.
_TAKE_A_NAME = ("operator", "operation", "intrinsic", "opaque", "constraint", "rewrite", "format")
# Upstream's ops whose first `{`, unless `attributes` comes before it, opens a region.
_NEED_A_REGION = frozenset([
    "scf.if", "scf.for", "scf.forall", "scf.parallel", "scf.execute_region", "affine.if", "affine.for",
    "affine.parallel", "memref.alloca_scope", "gpu.launch", "omp.parallel", "module", "builtin.module", "gpu.module",
    "func.func", "gpu.func", "llvm.func",
])  # fmt: skip


def read_chunk(text: str, start: int, end: int, parent: Op | None = None, locator: Locator | None = None) -> Chunk:
    """Read `text[start:end]`, as if it stood in a region of `parent`. Bad text gives a chunk with an error."""
    chunk = Chunk(text, start, end, parent, locator)
    try:
        _Reader(chunk).read()
    except Unreadable as error:
        chunk = Chunk(text, start, end, parent, locator)
        chunk.error = _colour_code(text, start, end) or error
    return chunk


def _colour_code(text: str, start: int, end: int) -> Unreadable | None:
    """An error for the first escape sequence outside strings and comments, which is then the likely cause of any."""
    if text.find("\x1b[", start, end) < 0:
        return None
    found = next((each for each in _colour_codes(text, start, end) if each[1]), None)
    message = "this is a terminal colour code; print the IR without colours, or strip them from the file"
    return found and Unreadable(message, found.start())


def read_region(text: str) -> Region:
    """Read `{...}`, or else a sequence of ops, as the region of an op that is the first of a chunk of its own."""
    wrapped = '"a.b"() (' + (text if text.startswith("{") else f"{{\n{text}\n}}") + ")"
    chunk = read_chunk(wrapped, 0, len(wrapped))
    if chunk.error or len(chunk.body.ops) != 1 or len(chunk.ops[0].regions) != 1:
        raise chunk.error or Unreadable(f"`{text[:40]}` is not a region or a sequence of ops")
    return chunk.ops[0].regions[0]


class _Reader:
    __slots__ = ("chunk", "depth", "end", "open_brackets", "region", "text")

    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.text = chunk.text
        self.end = chunk.end
        self.region = chunk.body
        self.depth = 0
        # For a region inside brackets, such as the generic form's `({...})`, the brackets around it.
        self.open_brackets: dict[Region, list[Open]] = {}

    def read(self) -> None:
        chunk = self.chunk
        current: Op | Alias | None = None
        position = chunk.start + self.text.startswith("\ufeff", chunk.start)
        while position >= 0:
            current, position = self._lines(current, position)
        if self.region is not chunk.body:
            raise Unreadable("this `{` is never closed", self.region.start)

    def _lines(self, current: Op | Alias | None, position: int) -> tuple[Op | Alias | None, int]:
        """Read as far as the regex gets by itself. Returns where to go on, or -1 at the end.

        `current` is what the next line may continue. This loop is most of the time that reading takes.
        """
        chunk, region = self.chunk, self.region
        ops, body = chunk.ops, chunk.body
        for step in _steps(self.text, position, self.end):
            last = step.lastindex
            if name := step[_NAME] or step[_QUOTED_NAME]:
                current = op = Op()
                op.name = name
                op.start, op.end = step.span(_LINE)
                op.region = region
                op.regions = ()
                op._results = None
                ops.append(op)
                region.ops.append(op)
                if last == _LINE:
                    continue
                if last == _REGION and step[_NAME]:
                    region, current = self._open_region(op, op.end), None
                    continue
                return self._obstacle(op, op.end)

            start, end = step.span(_LINE)
            if step[_CLOSE] is not None:
                owner = region.op
                if owner is None or region is body:
                    raise Unreadable("this `}` closes nothing", start)
                region.end = start + 1
                self.region = owner.region
                self.depth -= 1
                if self.open_brackets and region in self.open_brackets:
                    return self._brackets(owner, region.end, self.open_brackets.pop(region))
                region, current = owner.region, owner
            elif start == self.end:
                break
            elif last == _LABEL:
                if region is body:
                    raise Unreadable("a block label must stand in a region", step.start(_LABEL))
                region.add_label(Span._make(step.span(_LABEL)))
                current = None
                continue
            elif last == _UNUSUAL:
                return self._label_or_resources(current, step.end())
            elif step[_ALIAS] and region is body:
                current = Alias(step[_ALIAS], start, end, chunk)
                chunk.alias_definitions.append(current)
            else:
                current = self._continued(current, start)
                # These were just read in search of a `=`, and would be again from each of their lines.
                if self.text[start] == "%" and (values := _lines_of_values(self.text, start, self.end)):
                    current.end = values.end()
                    return current, current.end

            if last == _LINE:
                current.end = end
            elif last == _REGION and isinstance(current, Op):
                region, current = self._open_region(current, end), None
            else:
                return self._obstacle(current, end)
        return None, -1

    def _open_region(self, op: Op, brace: int) -> Region:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise PastLimit(f"regions are nested more than {MAX_NESTING} deep", brace)
        if len(op.regions) == MAX_REGIONS:
            raise PastLimit(f"an op may have at most {MAX_REGIONS} regions", brace)
        self.region = region = Region(self.chunk, op, brace)
        op.regions += (region,)
        return region

    def _continued(self, current: Op | Alias | None, start: int) -> Op | Alias:
        """What text that does not look like an op belongs to: `current`, or an op without its dialect."""
        text = self.text
        if current is not None and text.find("\n", current.end, start) < 0:
            return current
        word = _bare_word(text, start, self.end)
        if current is not None and (
            (_clause(text, start) if word else not _results(text, start, self.end))
            or text.endswith(_UNFINISHED, 0, current.end)
            or self._column(start) > self._indentation(current.start)
        ):
            return current
        if word is None or (self.region.op is None and "_" not in word[0]):
            found = "an op after `=`" if _results(text, start, self.end) else "an op, a block or an alias"
            raise Unreadable(f"expected {found}", start)
        op = Op()
        op.name, op.start, op.end, op.region = word[0], start, word.end(), self.region
        op.regions, op._results = (), None
        self.chunk.ops.append(op)
        self.region.ops.append(op)
        return op

    def _column(self, offset: int) -> int:
        return len(self.text[self.text.rfind("\n", 0, offset) + 1 : offset].expandtabs())

    def _indentation(self, offset: int) -> int:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset].expandtabs()
        return len(line) - len(line.lstrip())

    def _obstacle(self, current: Op | Alias, position: int) -> tuple[Op | Alias | None, int]:
        """Get past whatever stopped the regex in the middle of a line."""
        text, end = self.text, self.end
        char = text[position] if position < end else "\n"
        if char in "\r\n}" or text.startswith("//", position):
            self._end_at(current, position)
            return current, position
        if char == "{" and isinstance(current, Op) and not current.is_generic:
            is_due = current.name in _NEED_A_REGION and not current.regions
            if opens_region(text, position, end, is_due=is_due):
                self._open_region(current, position)
                return None, position + 1
        if char in "([{<":
            name_start = self._word_start(position)
            is_dialect_body = char == "<" and text[name_start - 1 : name_start] in ("#", "!")
            return self._brackets(current, name_start - 1 if is_dialect_body else position, [])
        if char in '.u@"':
            return current, self._second_op(current, position)
        if char == "^":
            # A successor may have a colon after it too, but then a type follows.
            if _label_and_op(text, position, end):
                self._end_at(current, position)
                return current, position
            current.end = position + 1
            return current, position + 1
        if char == ">" and is_operator(text, position):
            current.end = position + 1
            return current, position + 1
        if char in ")]>":
            raise Unreadable(f"this `{char}` closes nothing", position)
        shown = f"`{char}`" if char.isprintable() else f"U+{ord(char):04X}"
        raise Unreadable(f"unexpected character {shown}", position)

    def _second_op(self, current: Op | Alias, position: int) -> int:
        """End `current` if another op starts around `position`, and return where to read on."""
        text = self.text
        if text[position] == '"':
            start, token = position, _string(text, position, self.end)
        elif text[position] == "@":
            start, token = position - len("call "), _word(text, position + 1, self.end)
        else:
            start, token = self._word_start(position), _word(text, position, self.end)
        if token is None and text[position] == '"':
            raise Unreadable("this string is never closed", position)
        is_own_name = isinstance(current, Op) and start <= current.name_start
        if not is_own_name and text[start - 1] not in "%^@#!-" and _op_name(text, start, self.end):
            first = current.name_start if isinstance(current, Op) else current.start
            before = text[max(first, start - 200) : start].rstrip()
            results = before.endswith("=") and _results_before(text, max(current.start + 1, start - 2000), start)
            # `torch.operator "a.b"(%x)` and `my.op(%a init: %b) a.keyword` are one op each.
            is_argument = not _outer_colon(before) and not before.endswith("}") and not _surely_an_op(text, start)
            is_unfinished = before.endswith(_UNFINISHED)
            if results or not (is_argument or is_unfinished):
                start = results.start() if results else start
                self._end_at(current, start)
                return start
            if token and not is_unfinished and not before.endswith(_TAKE_A_NAME):
                self.chunk.doubts.append(Span(start, token.end()))
        current.end = token.end() if token else position + 1
        return current.end

    def _word_start(self, position: int) -> int:
        text = self.text
        while position and (text[position - 1].isalnum() or text[position - 1] in "_$."):
            position -= 1
        return position

    def _end_at(self, current: Op | Alias, position: int) -> None:
        while self.text[position - 1] in " \t":
            position -= 1
        current.end = position

    def _brackets(self, current: Op | Alias, position: int, stack: list[Open]) -> tuple[Op | Alias | None, int]:
        is_op = isinstance(current, Op)
        position = read_brackets(self.text, position, self.end, stack, regions=is_op, slashes=self.chunk.slashes)
        if stack and isinstance(current, Op):
            self.open_brackets[self._open_region(current, position)] = stack
            return None, position + 1
        current.end = position
        return current, position

    def _label_or_resources(self, current: Op | Alias | None, start: int) -> tuple[Op | Alias | None, int]:
        text, end = self.text, self.end
        if text.startswith("{-#", start):
            resources = _resources(text, start, end)
            if resources is None:
                raise Unreadable("this `{-#` is never closed", start)
            self.chunk.resources.append(Span(start, resources.end()))
            return None, resources.end()
        label = _label(text, start, end)
        position = label.end() if label else start
        if text.startswith("(", position, end):
            position = _skip_trivia(text, end_of_group(text, position, end, self.chunk.slashes), end)
        if label and text.startswith(":", position, end):
            if self.region is self.chunk.body:
                raise Unreadable("a block label must stand in a region", start)
            self.region.add_label(Span(start, position + 1))
            return None, position + 1
        if label is None or current is None:
            raise Unreadable("expected a block label, such as `^bb0(%x: i32):`", start)
        # A successor at the start of a line.
        current.end = start + 1
        return current, start + 1


def _skip_trivia(text: str, position: int, end: int) -> int:
    trivia = _trivia(text, position, end)
    return trivia.end() if trivia else position
