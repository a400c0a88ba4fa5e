"""A file as the list of what can be edited: ops, block labels, aliases, directives and other comments."""

import re
from functools import cached_property
from zlib import crc32

from ..syntax.aliases import Aliases
from ..syntax.document import Document
from ..syntax.fields import REGION, REGION_CONTENT
from ..syntax.filecheck import Directives, Line
from ..syntax.lexicon import BARE_OP, DOTTED, OPAQUE, STRING
from ..syntax.passages import PLACEHOLDER, Passage
from ..syntax.tokens import without_comments
from ..syntax.tree import Chunk, Op, unmasked

_placeholder = re.compile(PLACEHOLDER)
_results = re.compile(rf"(?:(?:%|{re.escape(OPAQUE)})[^=()<>\[\]{{}}]*+)?+= *+(?=[\w\"])").match
_op_name = re.compile(rf'({DOTTED}|{BARE_OP})(?! *+=)|"({DOTTED})"(?= *+(?:\(|$))').match
_spacing = re.compile(rf"({STRING})|\s+")
_location = re.compile(r" loc\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)\Z")


class Statement:
    """`kind` is "op", "label", "alias", "directive" or "comment". `source` has no regions' contents."""

    def __init__(self, kind: str, source: str, start: int, chunk: Chunk | None = None, op: Op | None = None) -> None:
        self.kind = kind
        self.source = source
        self.start = start
        self.chunk = chunk
        self.op = op
        self.identity = "".join(source.split())

    @property
    def is_ir(self) -> bool:
        return self.chunk is not None

    @property
    def aliases(self) -> Aliases:
        return self.chunk.aliases if self.chunk else _NO_ALIASES

    @cached_property
    def _split(self) -> tuple[str, str]:
        """The results with their `=`, and the rest."""
        text = _spacing.sub(lambda found: found[1] or " ", self._plain()).strip()
        if self.op:
            cut = len(text.partition("=")[0]) + 1 if text[0] == "%" else 0
            return text[:cut], _location.sub("", text[cut:].lstrip())
        results = None if self.is_ir else _results(text)
        cut = results.end() if results else 0
        return text[:cut], text[cut:-1] + REGION if text.endswith(" {") else text[cut:]

    def _plain(self) -> str:
        return self.source

    @property
    def results(self) -> str:
        return self._split[0]

    @property
    def text(self) -> str:
        """On one line, without results or a location."""
        return self._split[1]

    @cached_property
    def name(self) -> str:
        """That of the op that it is or shows, if any."""
        if self.is_ir:
            return self.op.name if self.op else ""
        found = _op_name(self.text) if self.kind == "directive" else None
        return found[1] or found[2] if found else ""

    @cached_property
    def test(self) -> int:
        """Where the function around it starts, or else its outermost op."""
        around = [self.op, *self.op.ancestors()] if self.op else []
        named = (op for op in around if op.regions and "@" in op.code[op.start : op.regions[0].start])
        return next(named, around[-1]).start if around else self.start


class _Directive(Statement):
    """A directive with its `-SAME` lines. It is read as MLIR only if it is asked for its text."""

    def __init__(self, file_text: str, lines: list[Line]) -> None:
        super().__init__(
            "directive", " ".join([file_text[line.content : line.end] for line in lines]), lines[0].content
        )
        self.identity = lines[0].prefix + self.identity
        self._passage = (file_text, lines)

    def _plain(self) -> str:
        passage = Passage(*self._passage)

        def by_spelling(found: re.Match[str]) -> str:
            """A placeholder's number is its place in the line, which an edit may change."""
            spelling = passage.sources.get(found[0], "").encode(errors="replace")
            return f"{found[0].rstrip('0123456789_')}{crc32(spelling)}_"

        return _placeholder.sub(by_spelling, passage.plain).replace("//", "/ /")


_NO_ALIASES = Aliases({})


def ir_statements(document: Document) -> list[Statement]:
    found = []
    for chunk in document.chunks:
        code = chunk.code
        for alias in chunk.alias_definitions:
            found.append(Statement("alias", _clean(code[alias.start : alias.end]), alias.start, chunk))
        for op in chunk.ops:
            own = code[op.start : op.end]
            if op.regions:
                own = REGION_CONTENT.join([code[start:end] for start, end in op.own_spans()])
                for start, end in (label for region in op.regions for label in region.labels):
                    found.append(Statement("label", _clean(code[start:end]), start, chunk))
            found.append(Statement("op", _clean(own), op.start, chunk, op))
    return sorted(found, key=lambda statement: statement.start)


def _clean(code: str) -> str:
    return unmasked(without_comments(code))


def comment_statements(text: str) -> list[Statement]:
    directives = Directives(text)
    passages: list[list[Line]] = []
    open_passages: dict[str, list[Line]] = {}
    offset = 0
    while (offset := text.find("//", offset)) >= 0:
        if (line := directives.line_at(text, offset)) and line.content < line.end:
            if line.suffix == "-SAME" and line.prefix in open_passages:
                open_passages[line.prefix].append(line)
            else:
                passages.append([line])
                open_passages[line.prefix] = passages[-1]
        offset = text.find("\n", offset) + 1 or len(text)
    return [
        _Directive(text, lines)
        if lines[0].prefix
        else Statement("comment", text[lines[0].content : lines[0].end], lines[0].content)
        for lines in passages
    ]
