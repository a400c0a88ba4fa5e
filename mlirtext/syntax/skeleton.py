"""The structural parser: where each op, region, block label and alias of a chunk starts and ends.

The regex of `steps` reads most lines by itself. Where it stops, `boundaries` and `braces` decide.
"""

from functools import partial

from .boundaries import UNFINISHED, Gap, end_of_label
from .braces import holds_region, is_region_of
from .brackets import MAX_NESTING, Open, end_of_group, is_operator, read_brackets
from .diagnostics import Locator, PastLimit, Unreadable
from .lexicon import (
    COMMENT,
    RESULT,
    RESULTS,
    STRING,
    SUFFIX,
    TRIVIA,
    WORD,
)
from .regex import regex
from .repeated import LONGEST_REPEAT, RepeatedRegion
from .steps import ALIAS_NAME, CLOSE, LABEL, LINE, NAME, QUOTED_NAME, REGION, UNUSUAL, steps_for
from .tokens import token_before
from .tree import Alias, Chunk, Op, Region, Span, appended

MAX_REGIONS = 10_000

# A list of values is one token here, so that it is searched for a `=` only once.
_token = regex(
    rf"{TRIVIA}((?:{RESULT},{TRIVIA}(?=%))*+[%^](?:{SUFFIX})|@?+{STRING}|[#!@][\w$.\-]*+|{WORD}"
    r"|[0-9]++(?:x[0-9a-fA-F]++|\.[0-9]*+(?:[eE][-+]?+[0-9]++)?+)?+|->|[^ \t\r\n\0])"
).match
_resources = regex(rf'\{{-#(?:[^"#/]++|{STRING}|{COMMENT}|/|#(?!-\}}))*+#-\}}').match
_colour_codes = regex(rf"(\x1b\[)|{STRING}|{COMMENT}").finditer
_results = regex(RESULTS).match
_bare_op = regex(rf"(?:{RESULTS})?+({WORD})").match


class _SharedLine(Exception):
    """Two ops share a line. Others may then do so in ways that the regex does not notice."""


def read_chunk(text: str, start: int, end: int, parent: Op | None = None, locator: Locator | None = None) -> Chunk:
    """Read `text[start:end]`, as if it stood in a region of `parent`. Bad text gives a chunk with an error."""
    chunk = Chunk(text, start, end, parent, locator)
    try:
        try:
            _Reader(chunk).read()
        except _SharedLine:
            chunk = Chunk(text, start, end, parent, locator)
            _Reader(chunk, checks_every_token=True).read()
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
    __slots__ = (
        "checked", "checks_every_token", "chunk", "depth", "end", "models", "open_brackets", "region", "steps", "text",
    )  # fmt: skip

    def __init__(self, chunk: Chunk, checks_every_token: bool = False) -> None:
        self.chunk = chunk
        self.checks_every_token = checks_every_token
        # Up to here, no token needs to be looked at again. It lies outside all brackets.
        self.checked = 0
        self.text = chunk.text
        self.end = chunk.end
        self.region = chunk.body
        self.depth = 0
        self.steps = steps_for(chunk.text, chunk.start, chunk.end)
        # For a region inside brackets, such as the generic form's `({...})`, the brackets around it.
        self.open_brackets: dict[Region, list[Open]] = {}
        # By their text, short regions that the regex read by itself. Such a text reads the same wherever it stands.
        self.models: dict[str, Region] = {}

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
        chunk, region, text = self.chunk, self.region, self.text
        ops, body = chunk.first_ops, chunk.body
        # The text of the open region up to its first `}`, while only the regex has read it.
        content = ""
        whole_line, sure_region = (0, 0) if self.checks_every_token else (LINE, REGION)
        for step in self.steps(text, position, self.end):
            last = step.lastindex
            if name := step[NAME] or step[QUOTED_NAME]:
                current = op = Op()
                op.name = name
                op.start, op.end = step.span(LINE)
                op.region = region
                op.regions = ()
                op._results = None
                ops.append(op)
                region.ops.append(op)
                if last == whole_line:
                    continue
                if last == sure_region and step[NAME] and self.depth < MAX_NESTING:
                    # `_open_region`, less its checks, for an op's first region.
                    self.depth += 1
                    # At the top it is a function or a module, which seldom comes twice.
                    if region is not body:
                        closer = text.find("}", op.end, op.end + LONGEST_REPEAT)
                        if (model := self.models.get(content := text[op.end : closer + 1])) and closer < self.end:
                            self.region = region = RepeatedRegion(op, model)
                            op.regions = (region,)
                            chunk.repeats = appended(chunk.repeats, region)
                            return None, closer
                    self.region = region = Region(chunk, op, op.end)
                    op.regions, current = (region,), None
                    continue
                return self._obstacle(op, op.end)

            start, end = step.span(LINE)
            if step[CLOSE] is not None:
                owner = region.op
                if owner is None or region is body:
                    raise Unreadable("this `}` closes nothing", start)
                region.end = start + 1
                if content and len(content) == region.end - region.start:
                    self.models[content] = region
                content = ""
                self.region = owner.region
                self.depth -= 1
                if self.open_brackets and region in self.open_brackets:
                    return self._brackets(owner, region.end, self.open_brackets.pop(region))
                region, current = owner.region, owner
            elif start == self.end:
                break
            elif last == LABEL:
                if region is body:
                    raise Unreadable("a block label must stand in a region", step.start(LABEL))
                region.labels = appended(region.labels, Span(*step.span(LABEL)))
                current = None
                continue
            elif last == UNUSUAL:
                return self._label_or_resources(current, step.end())
            elif step[ALIAS_NAME] and region is body and not (current and text.endswith(UNFINISHED, 0, current.end)):
                current = Alias(step[ALIAS_NAME], start, end, chunk)
                chunk.alias_definitions = appended(chunk.alias_definitions, current)
            elif current is None or Gap(current, current.end, start).next_start() == start:
                current, content = self._bare_op(start), ""
            else:
                content = ""

            if last == whole_line:
                current.end = end
            elif last == sure_region and isinstance(current, Op):
                region, current, content = self._open_region(current, end), None, ""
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

    def _bare_op(self, start: int) -> Op:
        """The op without a dialect that must start here."""
        chunk = self.chunk
        found = _bare_op(self.text, start, self.end)
        if found is None or (self.region.op is None and found.start(1) == start and "_" not in found[1]):
            expected = "an op after `=`" if _results(self.text, start, self.end) else "an op, a block or an alias"
            raise Unreadable(f"expected {expected}", start)
        op = Op()
        op.name, op.start, op.end, op.region = found[1], start, found.end(), self.region
        op.regions, op._results = (), None
        chunk.first_ops.append(op)
        self.region.ops.append(op)
        return op

    def _obstacle(self, current: Op | Alias, position: int) -> tuple[Op | Alias | None, int]:
        """Get past whatever stopped the regex."""
        text, end = self.text, self.end
        char = text[position] if position < end else "\n"
        if char in '.uy@"=#!':
            return self._check_tokens(current, position)
        if self.checks_every_token:
            following, resume = self._check_tokens(current, position - 1)
            if following is None or resume > position:
                return following, resume
        if char in "\r\n\0}" or text.startswith(("//", "{-#"), position):
            self._end_at(current, position)
            # The next line then cannot be judged without this one.
            token = _token(text, position, end) if text.endswith((",", " applies", " wraps"), 0, current.end) else None
            if token and (token[1][0] == "%" or text[current.end - 1] != ","):
                return self._check_tokens(current, token.start(1))
            return current, position
        if char == "{" and isinstance(current, Op) and not current.is_generic and is_region_of(current, position):
            self._open_region(current, position)
            return None, position + 1
        if char in "([{<":
            name_start = self._word_start(position)
            is_dialect_body = char == "<" and text[name_start - 1 : name_start] in ("#", "!")
            return self._brackets(current, name_start - 1 if is_dialect_body else position, [])
        if char == "^" and end_of_label(text, position, end):
            self._end_at(current, position)
            return None, position
        if char == "^":
            return self._check_tokens(current, position)
        if char == ">" and (is_operator(text, position) or token_before(text, position) == "="):
            current.end = self.checked = position + 1
            return current, position + 1
        if char in ")]>":
            raise Unreadable(f"this `{char}` closes nothing", position)
        shown = f"`{char}`" if char.isprintable() else f"U+{ord(char):04X}"
        raise Unreadable(f"unexpected character {shown}", position)

    def _check_tokens(self, current: Op | Alias, last: int) -> tuple[Op | Alias | None, int]:
        """Go through the tokens of `current` up to the one at `last`, and end it if another op starts among them."""
        text, end = self.text, self.end
        if isinstance(current, Op):
            after = max(self.checked, current.regions[-1].end if current.regions else current.name_end)
        else:
            after = max(self.checked, current.value_start)
        while (token := _token(text, after, end)) and (start := token.start(1)) <= last:
            if token[1] == '"':
                raise Unreadable("this string is never closed", start)
            gap = Gap(current, after, start)
            if (following := gap.next_start()) is not None:
                if not (gap.has_line_break or self.checks_every_token):
                    raise _SharedLine
                current.end = after if following == start else text.rfind(",", start, following) + 1
                return None, following
            after = end_of_group(text, start, end) if token[1] in "([{<" else token.end()
        current.end = self.checked = after
        return current, after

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
        is_region = partial(holds_region, current) if isinstance(current, Op) else None
        position = read_brackets(self.text, position, self.end, stack, is_region=is_region, slashes=self.chunk.slashes)
        if stack and isinstance(current, Op):
            self.open_brackets[self._open_region(current, position)] = stack
            return None, position + 1
        current.end = self.checked = position
        return current, position

    def _label_or_resources(self, current: Op | Alias | None, start: int) -> tuple[Op | Alias | None, int]:
        text, end = self.text, self.end
        if text.startswith("{-#", start):
            resources = _resources(text, start, end)
            if resources is None:
                raise Unreadable("this `{-#` is never closed", start)
            self.chunk.resources = appended(self.chunk.resources, Span(start, resources.end()))
            return None, resources.end()
        if label_end := end_of_label(text, start, end, self.chunk.slashes):
            if self.region is self.chunk.body:
                raise Unreadable("a block label must stand in a region", start)
            self.region.labels = appended(self.region.labels, Span(start, label_end))
            return None, label_end
        if current is None:
            raise Unreadable("expected a block label, such as `^bb0(%x: i32):`", start)
        # A successor at the start of a line.
        return self._check_tokens(current, start)
