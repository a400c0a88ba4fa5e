"""Matches a test's directives against a tool's output as FileCheck does, and keeps where each one matched."""

import os
import shlex
from collections import ChainMap
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..syntax.diagnostics import Locator, Unreadable
from ..syntax.filecheck import Directives, Line, Options
from ..syntax.patterns import (
    NUMBER,
    REGEX,
    TEXT,
    BadPattern,
    Captures,
    Found,
    Pattern,
    Piece,
    Variables,
    canonical,
    compiled,
    number_value,
    pieces_of,
    python_regex,
)
from ..syntax.run_lines import Command
from ..tuples import NamedTuple
from .sandbox import Refused

NEXT, SAME, DAG, NOT, LABEL, EMPTY, COUNT = "-NEXT", "-SAME", "-DAG", "-NOT", "-LABEL", "-EMPTY", "-COUNT-"

_MOST_COPIED = 200
_FLAGS = (
    "match-full-lines", "strict-whitespace", "ignore-case", "enable-var-scope", "allow-empty", "allow-unused-prefixes",
    "allow-deprecated-dag-overlap",
)  # fmt: skip
_WITH_VALUES = (
    "check-prefix", "check-prefixes", "comment-prefixes", "implicit-check-not", "input-file", "D", "dump-input",
    "dump-input-context", "dump-input-filter",
)  # fmt: skip


class Settings(NamedTuple):
    """The options of one FileCheck command."""

    options: Options = Options()
    flags: frozenset[str] = frozenset()
    forbidden: tuple[str, ...] = ()
    defined: tuple[str, ...] = ()

    @classmethod
    def of(cls, command: Command) -> "Settings":
        """Raises `Refused` unless the command checks a text against the test itself."""
        given = [*shlex.split(os.environ.get("FILECHECK_OPTS", "")), *command.invocation[1:]]
        words = ["-D=" + word[2:] if word.startswith("-D") and word[2:] else word for word in given]
        files, rest = [], iter(words)
        for word in rest:
            name = word.lstrip("-").partition("=")[0]
            if not word.startswith("-"):
                files.append(word)
            elif name in _WITH_VALUES and "=" not in word:
                next(rest, None)
            elif name not in (*_FLAGS, *_WITH_VALUES, "v", "vv", "color"):
                raise Refused(f"FileCheck's option `{word}` is not supported")
        if command.is_negated or files != ["%s"]:
            raise Refused("its FileCheck is to fail" if command.is_negated else "its FileCheck does not read `%s`")
        command = Command(("FileCheck", *(word.replace("%%", "%") for word in words)))
        flags = frozenset(filter(command.has_flag, _FLAGS))
        return cls(Options.of(command), flags, tuple(command.option("implicit-check-not")), tuple(command.option("D")))

    @property
    def arguments(self) -> list[str]:
        """For FileCheck itself, which is given nothing that was not understood here."""
        return [
            f"--check-prefixes={','.join(self.options.prefixes)}",
            f"--comment-prefixes={','.join(self.options.comment_prefixes)}",
            *(f"--{flag}" for flag in sorted(self.flags)),
            *(f"--implicit-check-not={each}" for each in self.forbidden),
            *(f"-D{each}" for each in self.defined),
        ]


class Check(NamedTuple):
    """One run of FileCheck: its settings, the number of its RUN line, and what it is given, prepared and not."""

    settings: Settings
    line: int
    output: str
    given: str

    @classmethod
    def of(cls, settings: Settings, line: int, given: str) -> "Check":
        output = given.replace("\r\n", "\n")
        return cls(settings, line, output if "strict-whitespace" in settings.flags else canonical(output), given)

    @property
    def is_full_line(self) -> bool:
        return self.settings.options.matches_full_lines


class Directive(NamedTuple):
    """`source` is the pattern as written. One that `--implicit-check-not` makes has no `line`."""

    line: Line | None
    suffix: str
    source: str
    is_literal: bool
    pattern: Pattern

    @property
    def repeats(self) -> int:
        return int(self.suffix[len(COUNT) :]) if self.suffix.startswith(COUNT) else 1


@lru_cache(maxsize=1 << 13)
def pattern_of(source: str, is_literal: bool, flags: frozenset[str], line_number: int = 0) -> Pattern:
    source = source if "strict-whitespace" in flags else canonical(source)
    pieces = [Piece(TEXT, source, source)] if is_literal else pieces_of(source)
    for index, piece in enumerate(pieces if line_number else ()):
        if piece.kind == NUMBER and (value := number_value(piece.text, {"@LINE": (str(line_number), 0)})):
            pieces[index] = Piece(TEXT, piece.source, value)
    # A regex that is wrong raises here, where its directive is known, and not when it is first used.
    for piece in pieces:
        if piece.kind == REGEX and piece.text not in (".*", ".+"):
            compiled(f"(?:{python_regex(piece.text)})")
    return Pattern(pieces, is_full_line="match-full-lines" in flags, ignores_case="ignore-case" in flags)


@lru_cache(maxsize=4)
def live_lines(text: str) -> list[Line]:
    """The directives that some RUN line's FileCheck reads."""
    directives = Directives(text)
    found = {}
    for prefix in {prefix for run in directives.runs for prefix in run.prefixes}:
        offset = 0
        while (offset := text.find(prefix, offset)) >= 0:
            if (line := directives.line_at(text, offset)) and line.is_live:
                found[line.head] = line
            offset = text.find("\n", offset) + 1 or len(text)
    return [found[head] for head in sorted(found)]


def directives_of(text: str, settings: Settings) -> list[Directive]:
    """Raises `Unreadable` for a pattern that is wrong."""
    flags, partial = settings.flags, settings.flags - {"match-full-lines"}
    keeps_margin = {"strict-whitespace", "match-full-lines"} <= flags
    locator = Locator(text)
    line = Line(0, 0, 0)
    try:
        implicit = [Directive(None, NOT, each, False, pattern_of(each, False, partial)) for each in settings.forbidden]
        found = [*implicit]
        for line in live_lines(text):
            if line.prefix in settings.options.prefixes:
                source = text[line.content : line.end]
                if bool(source) == (line.suffix == EMPTY):
                    raise BadPattern("it must have no pattern" if source else "it has no pattern")
                if line.suffix.startswith(COUNT) and not int(line.suffix[len(COUNT) :]):
                    raise BadPattern("its count is 0")
                whole = text[text.index(":", line.head) + 1 : line.end] if keeps_margin else source
                number = locator.line(line.head) if "@LINE" in source else 0
                pattern = pattern_of(whole, line.is_literal, partial if line.suffix == NOT else flags, number)
                found.append(Directive(line, line.suffix, source, line.is_literal, pattern))
                if implicit and line.suffix not in (DAG, NOT):
                    found += implicit
    except BadPattern as error:
        raise Unreadable(f"cannot use this directive: {error}", line.head) from None
    return found


def with_captures(variables: Variables, captured: Captures) -> Variables:
    """Each cursor has its own variables. Where there are many, the older ones are shared and not copied."""
    if not captured:
        return variables
    if len(recent := variables.maps[0] if isinstance(variables, ChainMap) else variables) < _MOST_COPIED:
        recent = {**recent, **captured}
        return ChainMap(recent, variables.maps[1]) if isinstance(variables, ChainMap) else recent
    return ChainMap(dict(captured), as_dictionary(variables))


def as_dictionary(variables: Variables) -> Captures:
    return {**variables.maps[1], **variables.maps[0]} if isinstance(variables, ChainMap) else dict(variables)


class Cursor(NamedTuple):
    """How far the matching has come. In a group of DAG directives, each is sought from `group_start`."""

    position: int
    variables: Variables
    group_start: int = 0
    taken: tuple[Found, ...] = ()

    def origin(self, suffix: str) -> int:
        """Where the search for a directive starts."""
        return self.group_start if self.taken and suffix == DAG else self.position

    def after(self, suffix: str, found: Found) -> "Cursor":
        variables = with_captures(self.variables, found.captured)
        if suffix == DAG:
            return Cursor(max(self.position, found.end), variables, self.origin(DAG), (*self.taken, found))
        return Cursor(found.end, variables)


def first_cursor(settings: Settings) -> Cursor:
    pairs = (each.lstrip("#").partition("=") for each in settings.defined)
    return Cursor(0, {name: (value, -1) for name, _, value in pairs})


def after_label(cursor: Cursor, settings: Settings) -> Cursor:
    if "enable-var-scope" not in settings.flags:
        return cursor
    return cursor._replace(variables={name: value for name, value in cursor.variables.items() if name[0] == "$"})


def find(directive: Directive, output: str, cursor: Cursor, end: int) -> Found | None:
    """The match that FileCheck takes, whether or not it is on the line that `-NEXT` or `-SAME` asks for."""
    start, search = cursor.origin(directive.suffix), directive.pattern.search
    if directive.suffix == EMPTY:
        empty = compiled(r"\n$").search(output, start, end)
        return Found(empty.end(), empty.end(), {}) if empty else None
    found = search(output, start, end, cursor.variables)
    if directive.suffix == DAG:
        while found and (other := overlapping(found, cursor.taken)):
            found = search(output, other.end, end, cursor.variables)
    for _ in range(min(directive.repeats - 1, len(output))):
        if not (found and (again := search(output, found.end, end, with_captures(cursor.variables, found.captured)))):
            return None
        found = Found(found.start, again.end, again.captured)
    return found


def overlapping(found: Found, others: Iterable[Found]) -> Found | None:
    start, end, _ = found
    for other in others:
        if other[0] < end and start < other[1]:
            return other
    return None


def is_on_its_line(suffix: str, output: str, position: int, found: Found) -> bool:
    return suffix not in (NEXT, SAME, EMPTY) or output.count("\n", position, found.start) == (suffix != SAME)


class Matched(NamedTuple):
    """Where each directive matched, up to the first that is `missing`, and each `-NOT` that has a match."""

    places: list[tuple[Directive, Found]]
    forbidden: list[tuple[Directive, Found | None]]
    missing: Directive | None = None

    @property
    def holds(self) -> bool:
        return not (self.missing or self.forbidden)


def match(directives: Sequence[Directive], output: str, settings: Settings) -> Matched:
    """`output` has been prepared. A `-NOT` whose variable has no value is forbidden with no match."""
    matched = Matched([], [])
    cursor, ends = first_cursor(settings), [0]
    for label in (each for each in directives if each.suffix == LABEL):
        if not (found := label.pattern.search(output, ends[-1], len(output), cursor.variables)):
            return matched._replace(missing=label)
        ends.append(found.end)
    ends = [len(output), *reversed(ends[1:])]
    may_overlap = "allow-deprecated-dag-overlap" in settings.flags
    pending: list[Directive] = []
    pending_start = 0

    def settle(end: int) -> None:
        for each in pending:
            found = each.pattern.search(output, pending_start, end, cursor.variables)
            uses = {piece.name for piece in each.pattern.pieces} - {"", *each.pattern.defines}
            if found or any(name not in cursor.variables for name in uses):
                matched.forbidden.append((each, found))
        pending.clear()

    for directive in directives:
        if pending and cursor.taken and directive.suffix != DAG:
            settle(min(each.start for each in cursor.taken))
        if directive.suffix == NOT:
            pending.append(directive)
            cursor, pending_start = Cursor(cursor.position, cursor.variables), cursor.position
            continue
        found = find(directive, output, cursor, ends[-1])
        if not (found and is_on_its_line(directive.suffix, output, cursor.position, found)):
            return matched._replace(missing=directive)
        matched.places.append((directive, found))
        cursor = cursor.after(directive.suffix, found)
        if may_overlap and cursor.taken:
            cursor = cursor._replace(taken=(Found(min(each.start for each in cursor.taken), 0, {}),))
        if pending and directive.suffix != DAG:
            settle(found.start)
        if directive.suffix == LABEL:
            cursor = after_label(cursor, settings)._replace(position=ends.pop())
    settle(min(each.start for each in cursor.taken) if cursor.taken else len(output))
    return matched
