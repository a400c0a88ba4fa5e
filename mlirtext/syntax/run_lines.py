"""Reads the RUN lines of a test as lit does. Nothing here runs them.

Words keep `%s`, `%t` and `%%` as they are written. Whoever runs a line expands those word by word, so that a path
with a space in it stays one argument.
"""

from collections.abc import Iterator

from ..tuples import NamedTuple
from .regex import regex

# lit takes the first of these on a line, whatever stands before it.
_keywords = regex(r"(RUN:|DEFINE:|REDEFINE:|END\.|XFAIL:|REQUIRES:|UNSUPPORTED:|ALLOW_RETRIES:)([^\n]*+)").finditer
_line_number = regex(r"%\(line(?: *([+-]) *(\d{1,9}))?\)").sub
_is_defined_name = regex(r"%\{[_a-zA-Z][-\w:]*\}").fullmatch
_defined_names = regex(r"%%|%\{[_a-zA-Z][-\w:]*\}").sub
_branch_marks = regex(r"(%%|%if [^%]*+%\{|%\}\s*+%else\s*+%\{|%\})").split
_operator = regex(r"\s*+(\|\||&&|&>|\d*+(?:>&|>>|>|<&|<)|[|&;()])").match
_blank = regex(r"\s*+").match
_word_part = regex(r"""'([^']*+)'|"((?:[^"\\]|\\.)*+)"|\\(.)|([^\s|&;<>'"\\()]++|[()])""").match
_quoted_escape = regex(r'\\([\\"$])').sub

_MOST_NESTING = 20
_LONGEST_COMMAND = 1 << 20


class Glob(str):
    """A word with a `*` or `?` outside quotes."""

    __slots__ = ()


class Command(NamedTuple):
    """A program with its arguments, or else a `group` of pipelines in parentheses.

    `2>&1` is the redirection `("2>&", "1")`.
    """

    words: tuple[str, ...]
    redirections: tuple[tuple[str, str], ...] = ()
    group: tuple["Pipeline", ...] = ()

    @property
    def invocation(self) -> tuple[str, ...]:
        """The program and its arguments, without a `not`, `not --crash` or `env NAME=VALUE` before them."""
        words = self.words
        while words and words[0] in ("not", "env"):
            words = words[1:]
            while words and (words[0] == "--crash" or "=" in words[0]):
                words = words[1:]
        return words

    @property
    def program(self) -> str:
        """Its name, without a folder."""
        return "".join(self.invocation[:1]).rpartition("/")[2]

    @property
    def is_negated(self) -> bool:
        return "not" in self.words[: len(self.words) - len(self.invocation)]

    @property
    def is_filecheck(self) -> bool:
        """True of `FileCheck`, `FileCheck-22`, `%FileCheck`, `filecheck`, `IreeFileCheck` and the like."""
        return "filecheck" in self.program.lower()

    def option(self, *names: str) -> list[str]:
        """The values of the option with one of these names, spelt `-name=value`, `--name=value` or `--name value`."""
        values = []
        words = iter(self.invocation[1:])
        for word in words:
            name, equals, value = word.lstrip("-").partition("=")
            if word.startswith("-") and name in names:
                values.append(value if equals else next(words, ""))
        return values

    def has_flag(self, name: str) -> bool:
        """Whether `-name` or `--name` is given, and not as `=false` or `=0`."""
        given = [word.lstrip("-").partition("=") for word in self.invocation[1:] if word.startswith("-")]
        return any(each == name and value.lower() not in ("false", "0") for each, _, value in given)


class Pipeline(NamedTuple):
    """Commands joined by `|`. `after` is the `&&`, `||` or `;` that joins it to the pipeline before."""

    commands: tuple[Command, ...]
    after: str = ""


class RunLine(NamedTuple):
    """One command line, with its continuations joined and the test's own `DEFINE`s expanded.

    `spans` cover what follows `RUN:` on each of its lines. If it cannot be read, `problem` says why, and it has no
    pipelines. Only lit's configuration decides an `%if`, so such a line comes twice, with `is_conditional`: as if every
    condition held, and as if none did.
    """

    text: str
    line: int
    spans: tuple[tuple[int, int], ...]
    pipelines: tuple[Pipeline, ...] = ()
    problem: str = ""
    is_conditional: bool = False

    @property
    def commands(self) -> list[Command]:
        """Every command that names a program, those in groups too."""
        return list(_commands(self.pipelines))


class Keyword(NamedTuple):
    """A line that lit reads, such as `REQUIRES: asserts`. `start` and `end` are the offsets of `value`."""

    name: str
    value: str
    line: int
    start: int
    end: int


def keywords(text: str, end: int | None = None) -> Iterator[Keyword]:
    """The lines that lit reads, up to an `END.`"""
    line, counted = 1, 0
    for found in _keywords(text, 0, len(text) if end is None else end):
        name, value, start = found[1][:-1], found[2].rstrip(), found.start(2)
        if name == "END" and not value:
            return
        line, counted = line + text.count("\n", counted, start), start
        if name != "END":
            yield Keyword(name, value, line, start, start + len(value))


def run_lines(text: str) -> list[RunLine]:
    last = text.rfind("RUN:")
    if last < 0:
        return []
    found = []
    defined: dict[str, str] = {}
    for parts in _continued(keywords(text, text.find("\n", last) + 1 or None)):
        first = parts[0]
        values = [_with_line_numbers(part) for part in parts]
        heads = [value[:-1] for value in values[:-1]]
        if first.name == "RUN":
            line = RunLine("".join([*heads, values[-1]]).strip(), first.line, tuple((p.start, p.end) for p in parts))
            found += _read(line, defined)
        else:
            name, _, value = " ".join(each.strip() for each in [*heads, values[-1]]).partition("=")
            if _is_defined_name(name.strip()):
                defined[name.strip()] = value.strip()
    return found


def _continued(found: Iterator[Keyword]) -> Iterator[list[Keyword]]:
    """Each RUN, DEFINE and REDEFINE, with the lines that a final backslash joins to it."""
    parts: list[Keyword] = []
    for keyword in found:
        if keyword.name in ("RUN", "DEFINE", "REDEFINE"):
            if parts and not (parts[-1].name == keyword.name and parts[-1].value.endswith("\\")):
                yield parts
                parts = []
            parts.append(keyword)
    if parts:
        yield parts


def _with_line_numbers(keyword: Keyword) -> str:
    return _line_number(lambda found: str(keyword.line + int(found[1] + found[2] if found[1] else 0)), keyword.value)


def _read(line: RunLine, defined: dict[str, str]) -> list[RunLine]:
    try:
        if line.text.endswith("\\"):
            raise ValueError("it ends in `\\`, and no RUN line continues it")
        text = _expanded(line.text, defined)
        if "%if " not in text:
            return [line._replace(text=text, pipelines=_Parser(text).line())]
        branches = dict.fromkeys(_branch(text, holds) for holds in (True, False))
        return [line._replace(text=each, pipelines=_Parser(each).line(), is_conditional=True) for each in branches]
    except ValueError as error:
        return [line._replace(problem=str(error))]


def _expanded(text: str, defined: dict[str, str]) -> str:
    longest = max(map(len, defined.values()), default=0)
    for _ in range(_MOST_NESTING):
        if len(text) + longest * text.count("%{") > _LONGEST_COMMAND:
            break
        text, before = _defined_names(lambda found: defined.get(found[0], found[0]), text), text
        if text == before:
            return text.strip()
    raise ValueError("it is too long, or a DEFINE in it names itself")


def _branch(text: str, holds: bool) -> str:
    """The text with each `%if CONDITION %{ ... %} %else %{ ... %}` decided."""
    kept = []
    taken: list[bool] = []
    for index, part in enumerate(_branch_marks(text)):
        if index % 2 and part.startswith("%if"):
            taken.append(holds)
        elif index % 2 and part != "%%" and taken:
            taken[-1:] = [not holds] if "%else" in part else []
        elif all(taken):
            kept.append(part)
    if taken:
        raise ValueError("an `%if` has no `%}`")
    return "".join(kept).strip()


def _commands(pipelines: tuple[Pipeline, ...]) -> Iterator[Command]:
    for pipeline in pipelines:
        for command in pipeline.commands:
            yield from _commands(command.group) if command.group else [command]


class _Parser:
    """lit's own shell syntax, and the parentheses that suites run under bash use."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.depth = 0

    def line(self) -> tuple[Pipeline, ...]:
        pipelines = self.pipelines() if self.text else ()
        if rest := self.text[self.position :].strip():
            raise ValueError(f"`{rest[0]}` is not expected there")
        return pipelines

    def take(self, *operators: str) -> str:
        found = _operator(self.text, self.position)
        if not found or found[1] not in operators:
            return ""
        self.position = found.end()
        return found[1]

    def pipelines(self) -> tuple[Pipeline, ...]:
        found: list[Pipeline] = []
        after = ""
        while not found or (after := self.take("&&", "||", ";")):
            commands = [self.command()]
            while self.take("|"):
                commands.append(self.command())
            found.append(Pipeline(tuple(commands), after))
        return tuple(found)

    def command(self) -> Command:
        group: tuple[Pipeline, ...] = ()
        if self.take("("):
            self.depth += 1
            if self.depth > _MOST_NESTING:
                raise ValueError("its parentheses are nested too deep")
            group = self.pipelines()
            if not self.take(")"):
                raise ValueError("a `(` is not closed")
            self.depth -= 1
        words, redirections = [], []
        while True:
            found = _operator(self.text, self.position)
            if found and ("<" in found[1] or ">" in found[1]):
                self.position = found.end()
                if (target := self.word()) is None:
                    raise ValueError(f"`{found[1]}` names no file")
                redirections.append((found[1], target))
            elif not group and (word := self.word()) is not None:
                words.append(word)
            elif words or group:
                return Command(tuple(words), tuple(redirections), group)
            else:
                raise ValueError("a command is missing")

    def word(self) -> str | None:
        blank = _blank(self.text, self.position)
        self.position = blank.end() if blank else self.position
        parts = []
        is_glob, unclosed = False, 0
        while found := _word_part(self.text, self.position):
            single, double, escaped, plain = found.groups()
            if plain == ")" and self.depth and not unclosed:
                break
            unclosed += (plain == "(") - (plain == ")")
            is_glob = is_glob or bool(plain and ("*" in plain or "?" in plain))
            parts.append(_quoted_escape(r"\1", double) if double else single or escaped or plain or "")
            self.position = found.end()
        if self.text.startswith(("'", '"'), self.position):
            raise ValueError("a quote is not closed")
        if not parts:
            return None
        return Glob("".join(parts)) if is_glob else "".join(parts)
