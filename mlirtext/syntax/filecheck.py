"""FileCheck directives and commented-out IR, read as the MLIR that they describe and written back.

A passage's `plain` text has a placeholder word for each variable and regex, and a newline between its lines.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .lexicon import OPAQUE, WILDCARD
from .regex import regex

_SUFFIX = r"-(?:NEXT|SAME|DAG|NOT|LABEL|EMPTY|COUNT-[0-9]++)"
_directive = regex(rf"//[ \t/]*+([A-Za-z][\w-]*?)({_SUFFIX})?+(\{{LITERAL\}})?+:[ \t]*+").match
_declared_prefixes = regex(r"""check-prefix(?:es)?+[= ]["']?+([\w,-]++)""").findall
_before_comment = regex(r'(?:[^"/\n]++|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"|/(?!/))*+(?=//)').match
_REMARKS = frozenset(["RUN", "COM", "TODO", "FIXME", "NOTE", "NB", "XXX", "REQUIRES", "UNSUPPORTED", "XFAIL", "HACK"])

_special = regex(
    r"\{\{(.*?)\}\}|\[\[(?!\[)(?:(\$?+[A-Za-z_]\w*+)(?::((?:[^\[\]\\]|\\.|\[\^?+\]?+(?:\[:\w++:\]|[^\]])*+\])*+))?+"
    r"|[#@][^\]]*+)\]\]"
).finditer
_escaped_text = regex(r"(?:\\[^\w]|\[[^\w^]\]|[\w <>,:=@#!%-])++").fullmatch
_escape = regex(r"\\(.)|\[(.)\]")
_only_space = regex(r"(?:(?:[ ]|\[[ ]\]|\[\[:space:\]\])[*+]?+|[$^])++").fullmatch
_unit = regex(rf"{re.escape(OPAQUE)}\w[0-9]*+_|[ \t]*+\n[ \t]*+|[ \t]++|(?:(?!{re.escape(OPAQUE)})[\w.])++|(?s:.)")


class Line(NamedTuple):
    """A comment that starts at `start`, with its content from `content` to `end`. Prose has no `prefix`."""

    start: int
    content: int
    end: int
    prefix: str = ""
    suffix: str = ""
    is_literal: bool = False


class Directives:
    """Tells the directives of one file from its other comments."""

    def __init__(self, file_text: str) -> None:
        self._file_text = file_text
        self._declared: set[str] | None = None

    def _is_prefix(self, word: str) -> bool:
        if word.isupper():
            return word not in _REMARKS
        if self._declared is None:
            self._declared = {name for names in _declared_prefixes(self._file_text) for name in names.split(",")}
        return word in self._declared

    def line_at(self, text: str, offset: int) -> Line | None:
        """The comment on the line of `offset`, if it has one."""
        code = _before_comment(text, text.rfind("\n", 0, offset) + 1)
        if code is None:
            return None
        start = code.end()
        end = text.find("\n", start)
        end = start + len(text[start : end if end >= 0 else None].rstrip())
        found = _directive(text, start, end)
        if found and (found[2] or found[3] or self._is_prefix(found[1])):
            return Line(start, found.end(), end, found[1], found[2] or "", bool(found[3]))
        return Line(start, end - len(text[start:end].lstrip("/ \t")), end)

    def neighbours(self, text: str, line: Line, step: int) -> Iterator[Line]:
        """The directives with the prefix of `line` that come after it, or with `step` -1 before it."""
        offset = line.end if step > 0 else line.start
        while (offset := text.find(line.prefix, offset) if step > 0 else text.rfind(line.prefix, 0, offset)) >= 0:
            other = self.line_at(text, offset)
            if other and other.prefix == line.prefix and other.start < offset < other.content:
                yield other
                offset = other.end if step > 0 else other.start
            elif step > 0:
                offset += 1

    def with_continuations(self, text: str, line: Line) -> list[Line]:
        """A directive and its `-SAME` lines, from any one of them."""
        lines = [line]
        before = self.neighbours(text, line, -1)
        while lines[0].suffix == "-SAME" and (earlier := next(before, None)):
            lines.insert(0, earlier)
        for later in self.neighbours(text, line, 1):
            if later.suffix != "-SAME":
                break
            lines.append(later)
        return lines


class Passage:
    """`lines` as MLIR. `units` are the pieces of `plain`, and `sources` how each is spelt in `text`."""

    def __init__(self, text: str, lines: list[Line]) -> None:
        self.text = text
        self.lines = lines
        self.start, self.end = lines[0].content, lines[-1].end
        self.units: list[str] = []
        self.sources: list[str] = []
        # For each placeholder, its source; and for those that define a variable, its name.
        self.placeholders: dict[str, str] = {}
        self.definitions: dict[str, str] = {}
        for index, line in enumerate(lines):
            if index:
                self._add("\n", text[lines[index - 1].end : line.content])
            position = line.content
            for found in _special(text, line.content, line.end) if line.prefix and not line.is_literal else ():
                self._add_text(text[position : found.start()])
                self._add_special(found)
                position = found.end()
            self._add_text(text[position : line.end])
        self.plain = "".join(self.units)

    def _add(self, unit: str, source: str) -> None:
        self.units.append(unit)
        self.sources.append(source)

    def _add_text(self, text: str) -> None:
        units = _unit.findall(text)
        self.units += units
        self.sources += units

    def _add_special(self, found: re.Match[str]) -> None:
        expression, variable, definition = found.groups()
        if expression is not None and _only_space(expression):
            self._add(" ", found[0])
        elif expression and _escaped_text(expression):
            units = _unit.findall(_escape.sub(r"\1\2", expression))
            self.units += units
            self.sources += [found[0], *[""] * (len(units) - 1)]
        else:
            is_wild = (expression or "").startswith((".*", ".+")) and not self.text.endswith(
                ("%", "#", "@", "^", "!"), 0, found.start()
            )
            known = [unit for unit, source in self.placeholders.items() if variable and source == found[0]]
            unit = known[0] if known else f"{WILDCARD if is_wild else OPAQUE + 'v'}{len(self.placeholders)}_"
            self.placeholders[unit] = found[0]
            if definition is not None:
                self.definitions[unit] = variable
            if self._holds_the_sigil(found):
                self._add("%", "")
                self.placeholders["%" + unit] = found[0]
            self._add(unit, found[0])

    def _holds_the_sigil(self, found: re.Match[str]) -> bool:
        """Whether a piece such as `[[X:%.+]]`, or a later `[[X]]`, stands for a value with its `%`."""
        expression, variable, definition = found.groups()
        if variable and definition is None and not self.text.endswith("%", 0, found.start()):
            defined = self.text.rfind(f"[[{variable}:", 0, found.start())
            return defined >= 0 and self.text.startswith("%", defined + len(variable) + 3)
        return (definition or expression or "").startswith("%")

    def offset_in_plain(self, offset: int) -> int:
        position, reached = 0, self.start
        for unit, source in zip(self.units, self.sources, strict=True):
            if reached + len(source) > offset:
                break
            position, reached = position + len(unit), reached + len(source)
        return position

    def respelled(self, plain: str) -> str | None:
        """The source for a changed `plain`, or None if it cannot be written. What is unchanged keeps its spelling."""
        from difflib import SequenceMatcher

        new = _unit.findall(plain)
        kept: list[int | None] = [None] * len(new)
        for old_start, new_start, size in SequenceMatcher(None, self.units, new, autojunk=False).get_matching_blocks():
            kept[new_start : new_start + size] = range(old_start, old_start + size)
        dropped = set(range(len(self.units))).difference(kept)
        if any(self.units[index] == "\n" and not self._is_plain_break(index) for index in dropped):
            return None
        spelled = [self._spelling(new, kept, index) for index in range(len(new))]
        is_pattern = self.lines[0].prefix and not all(line.is_literal for line in self.lines)
        if not is_pattern and any(unit.startswith(OPAQUE) for unit in new):
            return None
        for index in range(len(spelled) - 1) if is_pattern else ():
            follower = next((text for text in spelled[index + 1 : index + 3] if text), "")
            were_neighbours = kept[index] is not None and kept[index + 1] == (kept[index] or 0) + 1
            if spelled[index] in ("[", "{") and follower.startswith(spelled[index]) and not were_neighbours:
                spelled[index] = "{{\\[}}" if spelled[index] == "[" else "{{[{]}}"
        return "".join(spelled)

    def _is_plain_break(self, index: int) -> bool:
        """Whether nothing but the next line's own prefix lies between two lines."""
        return self.sources[index].count("\n") == 1 and self.sources[index].lstrip().startswith("//")

    def _spelling(self, new: list[str], kept: list[int | None], index: int) -> str:
        unit, old = new[index], kept[index]
        if unit == "%" and "%" + "".join(new[index + 1 : index + 2]) in self.placeholders:
            return ""
        if unit.startswith(OPAQUE):
            return self.placeholders.get(unit, "{{.*}}")
        if old is None:
            return " " if "\n" in unit else unit
        # One escape may stand for several units, and serves only if they all stayed together.
        first = last = old
        while not self.sources[first] and self.units[first] != "%":
            first -= 1
        while last + 1 < len(self.units) and not self.sources[last + 1] and self.units[last + 1] != "%":
            last += 1
        is_whole = kept[max(0, index - old + first) : index - old + last + 1] == list(range(first, last + 1))
        return self.sources[old] if is_whole else "{{\\[}}" if unit == "[" else unit
