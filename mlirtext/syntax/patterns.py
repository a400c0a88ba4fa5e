"""The pattern of one directive: its pieces, and the search for it in a tool's output.

Compiling a regex for each directive would take longer than the compiler takes for the test. Nearly all patterns are
text, variables and runs of one class of characters, and those are matched here with `str.find`.
"""

import re
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from ..tuples import NamedTuple
from .regex import regex, with_posix_classes

# The value of each variable, and the offset in the output at which it was captured.
Variables = Mapping[str, tuple[str, int]]
Captures = dict[str, tuple[str, int]]

TEXT, USE, REGEX, NUMBER = "text", "use", "regex", "number"

_BRACKETS = r"\[\^?+\]?+(?:\[:\w++:\]|[^\]])*+\]"
_special = regex(
    r"\{\{(.*?)\}\}"
    r"|\[\[(?!\[)(?:(\$?+[A-Za-z_]\w*+)(?::((?:[^\[\]\\]|\\.|\[(?:[^\[\]\\]|\\.|\[[^\]]*+\])*+\])*+))?+"
    r"|([#@][^\]]*+))\]\]|\{\{|\[\[(?!\[)"
).finditer
_numeric = regex(r"#? *+(?:%#?[.\d]*+([udxX]) *+,)?+ *+(?:(\$?+\w++) *+:)?+ *+(?:==)?+([-+\w$@ ]*+)").fullmatch
_terms = regex(r"([-+]?+) *+([\w$@]++)").findall
_regex_parts = regex(rf"(\\.|{_BRACKETS}|.)([*+]?+)").findall
_blanks = regex(r"[ \t]{2,}+|\t").sub
_DIGITS = {"x": "[0-9a-f]+", "X": "[0-9A-F]+", "d": "-?[0-9]+"}

# The steps of a search, besides TEXT and USE.
_RUN, _ONE, _OPEN, _CLOSE, _LINE_END = "run", "one", "open", "close", "line end"
Step = tuple[str, Any]


class BadPattern(ValueError):
    """A pattern that FileCheck rejects, or that only FileCheck can read."""


class Piece(NamedTuple):
    """`text` is what a TEXT stands for, the regex of a REGEX, or the expression of a NUMBER.

    `name` is the variable that a USE names, or that a REGEX defines.
    """

    kind: str
    source: str
    text: str
    name: str = ""


class Found(NamedTuple):
    start: int
    end: int
    captured: Captures


def canonical(text: str) -> str:
    """To FileCheck, any run of spaces and tabs is one space."""
    return _blanks(" ", text) if "  " in text or "\t" in text else text


def escaped(text: str) -> str:
    """A regex for `text`."""
    return re.sub(r"[\\^$.|?*+()\[\]{}]", lambda found: "[}]" if found[0] == "}" else "\\" + found[0], text)


def pieces_of(source: str) -> list[Piece]:
    pieces, position = [], 0
    for found in _special(source):
        if text := source[position : found.start()]:
            pieces.append(Piece(TEXT, text, text))
        pieces.append(_piece(found[0], *found.groups()))
        position = found.end()
    return [*pieces, Piece(TEXT, source[position:], source[position:])] if source[position:] else pieces


@lru_cache(maxsize=1 << 14)
def _piece(source: str, expression: str | None, name: str | None, definition: str | None, number: str | None) -> Piece:
    if name:
        return Piece(USE, source, "", name) if definition is None else Piece(REGEX, source, definition, name)
    if expression is not None:
        steps = _regex_steps(expression) or []
        is_text = len(steps) == 1 and steps[0][0] == TEXT
        return Piece(TEXT, source, steps[0][1]) if is_text else Piece(REGEX, source, expression)
    if not (found := _numeric(number) if number else None):
        raise BadPattern(f"cannot read `{source}`")
    if found[3].strip() and (found[2] or found[1] in ("x", "X")):
        raise BadPattern(f"`{source}` is not supported")
    if found[3].strip():
        return Piece(NUMBER, source, found[3])
    return Piece(REGEX, source, _DIGITS.get(found[1], "[0-9]+"), found[2] or "")


def number_value(expression: str, variables: Variables) -> str | None:
    try:
        terms = _terms(expression)
        return str(sum(int(sign + (word if word.isdigit() else variables[word][0])) for sign, word in terms))
    except (KeyError, ValueError):
        return None


def _python_part(part: str) -> str:
    """In a POSIX regex, a backslash in brackets is itself, `\\d` is a `d`, and `[^x]` takes no newline."""
    if part[0] == "[" and len(part) > 1:
        members = with_posix_classes(part[1:-1].replace("\\", "\\\\")).replace("[", "\\[")
        return f"(?:(?!\n)[{members}])" if members[0] == "^" else f"[{members}]"
    return re.escape(part[1]) if part[0] == "\\" and len(part) > 1 else part


@lru_cache(maxsize=1024)
def python_regex(expression: str) -> str:
    return "".join([_python_part(part) + repeat for part, repeat in _regex_parts(expression)])


@lru_cache(maxsize=1024)
def compiled(expression: str, flags: int = 0) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(expression, re.MULTILINE | re.ASCII | flags)
    except (re.error, RecursionError, OverflowError) as error:
        raise BadPattern(f"its regex is wrong: {error}") from None


@lru_cache(maxsize=1024)
def _regex_steps(expression: str) -> list[Step] | None:
    """None for a regex that needs `re`."""
    if expression in ("$", " *$"):
        return [*(_regex_steps(expression[:-1]) or ()), (_LINE_END, None)]
    steps: list[Step] = []
    for part, repeat in _regex_parts(expression):
        if part in "()|?{^$*+" or ("[:space:]" in part and part[1] != "^"):
            return None
        if not repeat and (part[0] not in ".[" or (len(part) == 3 and part[1] != "^")):
            before = steps.pop()[1] if steps and steps[-1][0] == TEXT else ""
            steps.append((TEXT, before + part[len(part) > 1]))
        else:
            members = None if part == "." else compiled(_python_part(part) + "*").match
            steps.append((_RUN, (members, repeat == "+")) if repeat else (_ONE, members))
    return steps


class Pattern:
    __slots__ = ("_flags", "_is_full_line", "_steps", "defines", "pieces")

    def __init__(self, pieces: list[Piece], *, is_full_line: bool = False, ignores_case: bool = False) -> None:
        self.pieces = pieces
        self.defines = [name for kind, _, _, name in pieces if name and kind == REGEX]
        self._is_full_line = is_full_line
        self._flags = re.IGNORECASE if ignores_case else 0
        self._steps = None if is_full_line or ignores_case else _steps_of(pieces)

    def search(self, text: str, start: int, end: int, variables: Variables) -> Found | None:
        """The first match, which is None also if a variable has no value."""
        if self._steps is None:
            return self._search_with_re(text, start, end, variables)
        steps: list[Step] = []
        texts: list[str] = []
        for step in self._steps:
            kind, value = step
            if kind == USE and not (value in self.defines and (_CLOSE, value) in steps):
                if value not in variables:
                    return None
                kind, value = step = (TEXT, variables[value][0])
            if kind == TEXT:
                if steps and steps[-1][0] == TEXT:
                    step = (TEXT, texts.pop() + value)
                    steps.pop()
                texts.append(step[1])
            steps.append(step)
        key = max(texts, key=len, default="")
        while (at := text.find(key, start, end)) >= 0:
            if len(steps) == len(texts):
                return Found(at, at + len(key), {})
            first, last = max(start, text.rfind("\n", start, at) + 1), text.find("\n", at + len(key), end)
            last = end if last < 0 else last
            if found := _in_line(steps, texts, text, first, last):
                return found
            start = last + 1
        return None

    def _search_with_re(self, text: str, start: int, end: int, variables: Variables) -> Found | None:
        parts: list[str] = []
        groups: dict[str, str] = {}
        for kind, _, value, name in self.pieces:
            if kind == REGEX:
                if name:
                    groups[name] = f"g{len(parts)}"
                parts.append(f"(?P<g{len(parts)}>{python_regex(value)})")
            elif name in groups:
                parts.append(f"(?P={groups[name]})")
            else:
                known = variables.get(name, (None,))[0] if kind == USE else value
                if known is None or (known := number_value(value, variables) if kind == NUMBER else known) is None:
                    return None
                parts.append(re.escape(known))
        expression = f"^ *{''.join(parts)} *$" if self._is_full_line else "".join(parts)
        # To FileCheck, a line also starts where the search does.
        found = compiled(expression, self._flags).search(text[start:end])
        if found is None:
            return None
        captured = {name: (found[group], start + found.start(group)) for name, group in groups.items()}
        return Found(start + found.start(), start + found.end(), captured)


def _steps_of(pieces: list[Piece]) -> list[Step] | None:
    steps: list[Step] = []
    for kind, _, text, name in pieces:
        if kind in (TEXT, USE):
            steps.append((kind, name or text))
        elif kind == NUMBER or (inner := _regex_steps(text)) is None:
            return None
        else:
            steps += [(_OPEN, name), *inner, (_CLOSE, name)] if name else inner
    return steps if len(steps) < 600 else None


def _in_line(steps: list[Step], texts: list[str], text: str, first: int, last: int) -> Found | None:
    position = first
    for each in texts:
        if (position := text.find(each, position, last)) < 0:
            return None
    search = _LineSearch(steps, text, last)
    kind, lead = steps[steps[0][0] == _OPEN]
    while (first := text.find(lead, first, last) if kind == TEXT else first) >= 0 and first <= last:
        if (end := search.end_from(0, first)) >= 0:
            return Found(first, end, search.captured)
        first += 1
    return None


class _LineSearch:
    """Backtracks through the steps, giving each run as much as it can take."""

    __slots__ = ("captured", "failed", "last", "opened", "steps", "text")

    def __init__(self, steps: list[Step], text: str, last: int) -> None:
        self.steps, self.text, self.last = steps, text, last
        self.captured: Captures = {}
        self.opened: dict[str, int] = {}
        self.failed: set[tuple[int, int]] = set()

    def end_from(self, first_step: int, position: int) -> int:
        steps, text, last = self.steps, self.text, self.last
        for index in range(first_step, len(steps)):
            kind, value = steps[index]
            if kind in (TEXT, USE):
                if kind == USE:
                    value = self.captured[value][0]
                    # What failed with one value may succeed with another.
                    self.failed = set()
                if not text.startswith(value, position, last):
                    return -1
                position += len(value)
            elif kind == _OPEN:
                self.opened[value] = position
            elif kind == _CLOSE:
                self.captured[value] = (text[self.opened[value] : position], self.opened[value])
            elif kind == _RUN:
                return self._run(index, position, *value)
            elif kind == _ONE and self._reach(value, position) > position:
                position += 1
            elif kind == _ONE or position < last:
                return -1
        return position

    def _reach(self, members: Callable[[str, int, int], Any] | None, position: int) -> int:
        return members(self.text, position, self.last).end() if members else self.last

    def _run(self, index: int, position: int, members: Callable[[str, int, int], Any] | None, least: int) -> int:
        steps, failed = self.steps, self.failed
        if (index, position) in failed:
            return -1
        after = index + 1 + (index + 1 < len(steps) and steps[index + 1][0] == _CLOSE)
        following = steps[after][1] if after < len(steps) and steps[after][0] == TEXT else ""
        stop = self._reach(members, position)
        while (stop := self.text.rfind(following, position + least, min(stop + len(following), self.last))) >= 0:
            if (end := self.end_from(index + 1, stop)) >= 0:
                return end
            if (stop := stop - 1) < position:
                break
        failed.add((index, position))
        return -1
