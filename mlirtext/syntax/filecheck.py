"""Finds the directives of a test as FileCheck does, in a file of any language."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..tuples import NamedTuple
from .lexicon import STRING
from .regex import regex
from .run_lines import Command, run_lines

_SUFFIX = r"-(?:NEXT|SAME|DAG|NOT|LABEL|EMPTY|COUNT-[0-9]++)"
_MODIFIERS = r"\{[ \t]*+LITERAL[ \t]*+(?:,[ \t]*+LITERAL[ \t]*+)*+\}"
# A whole word before a colon. Whether it is a directive depends on the prefixes.
_heads = regex(rf"(?<![\w-])([\w-]++)({_MODIFIERS})?+:[ \t]*+").finditer
_is_suffix = regex(_SUFFIX).fullmatch
_without_suffix = regex(rf"([A-Za-z][\w-]*?)({_SUFFIX})?+").fullmatch
_REMARKS = frozenset(["TODO", "FIXME", "NOTE", "NB", "XXX", "HACK", "COM"])
_LIT_KEYWORDS = frozenset(["RUN", "DEFINE", "REDEFINE", "REQUIRES", "UNSUPPORTED", "XFAIL"])


class Line(NamedTuple):
    """A comment or a directive, with its content from `content` to `end`. Prose has no `prefix`.

    `start` is that of the comment's marker, and `head` that of the prefix. A directive outside a comment starts at its
    prefix. It `is_live` if a RUN line makes FileCheck read it, and not if it only looks like a directive.
    """

    start: int
    content: int
    end: int
    prefix: str = ""
    suffix: str = ""
    is_literal: bool = False
    head: int = 0
    is_live: bool = False
    # Under `--match-full-lines`, it must match from the start of a line to its end.
    is_full_line: bool = False

    @property
    def is_pattern(self) -> bool:
        """Whether `[[` and `{{` are special in it."""
        return bool(self.prefix) and not self.is_literal


class Options(NamedTuple):
    """What decides which lines one run of FileCheck reads, and how."""

    prefixes: tuple[str, ...] = ("CHECK",)
    comment_prefixes: tuple[str, ...] = ("COM", "RUN")
    matches_full_lines: bool = False

    @classmethod
    def of(cls, command: Command) -> "Options":
        def listed(*names: str) -> tuple[str, ...]:
            return tuple(each for value in command.option(*names) for each in value.split(",") if each)

        return cls(
            listed("check-prefix", "check-prefixes") or cls().prefixes,
            listed("comment-prefixes") or cls().comment_prefixes,
            command.has_flag("match-full-lines"),
        )

    def first_directive(self, heads: list[re.Match[str]]) -> tuple[re.Match[str], str] | None:
        """Of the words before colons on a line, the one that FileCheck takes for a directive, and its prefix."""
        for head in heads:
            # FileCheck tries only the longest prefix that fits.
            prefix = max(filter(head[1].startswith, self.prefixes + self.comment_prefixes), key=len, default="")
            suffix = head[1][len(prefix) :]
            if prefix in self.comment_prefixes:
                if not (suffix or head[2]):
                    return None
            elif prefix and (not suffix or _is_suffix(suffix)):
                return head, prefix
        return None


class Directives:
    """Tells the directives of one file from its other comments, which start with `marker`.

    The text that a method is given may be a part of the file, or the file after some edits.
    """

    def __init__(self, file_text: str, marker: str = "//") -> None:
        self._file_text = file_text
        self._marker = marker
        sign = re.escape(marker[0])
        self._before_comment = regex(rf'(?:[^"{sign}\n]++|{STRING}|(?!{re.escape(marker)}){sign})*+(?={sign})').match
        # The last line asked about: the text that it is in, its extent and its comment.
        self._last: tuple[str, range, Line | None] = ("", range(0), None)

    @cached_property
    def runs(self) -> list[Options]:
        """Each way in which the file's RUN lines start FileCheck, or a script that passes prefixes on to it."""
        commands = (command for line in run_lines(self._file_text) for command in line.commands)
        checks = (each for each in commands if each.is_filecheck or each.option("check-prefix", "check-prefixes"))
        return list(dict.fromkeys(map(Options.of, checks)))

    def lines(self, text: str) -> Iterator[Line]:
        """Every directive, in order."""
        offset = 0
        while (offset := text.find(":", offset)) >= 0:
            if (line := self.line_at(text, offset)) and line.prefix:
                yield line
            offset = self._last[1].stop

    def line_at(self, text: str, offset: int) -> Line | None:
        """The directive or else the comment on the line of `offset`, if it has one."""
        if text is not self._last[0] or offset not in self._last[1]:
            start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset)
            end = len(text) if end < 0 else end
            self._last = (text, range(start, end + 1), self._line(text, start, start + len(text[start:end].rstrip())))
        return self._last[2]

    def _line(self, text: str, start: int, end: int) -> Line | None:
        heads = list(_heads(text, start, end))
        code = self._before_comment(text, start, end)
        comment = code.end() if code else end
        readers = [(run, found) for run in self.runs if (found := run.first_directive(heads))] if heads else []
        if readers:
            head, prefix = min([found for _, found in readers], key=lambda found: found[0].start())
            is_full_line = any(run.matches_full_lines for run, _ in readers) and head[1] != prefix + "-NOT"
            return _directive(head, prefix, comment, end)._replace(is_live=True, is_full_line=is_full_line)
        if code is None:
            return None
        content = end - len(text[comment:end].lstrip(self._marker + " \t"))
        if found := self._look_alike([head for head in heads if head.start() >= content], content):
            return _directive(*found, comment, end)
        return Line(comment, content, end)

    def _look_alike(self, heads: list[re.Match[str]], content: int) -> tuple[re.Match[str], str] | None:
        """A directive that is switched off, or that another file's RUN line may use."""
        if not heads or heads[0][1] in _LIT_KEYWORDS:
            return None
        if heads[0].start() == content and (word := _without_suffix(heads[0][1])):
            # A text that says how FileCheck is run has said what its prefixes are.
            is_prefix = word[1].isupper() and word[1] not in _REMARKS and ("CHECK" in word[1] or not self.runs)
            if is_prefix or word[2] or heads[0][2]:
                return heads[0], word[1]
        prefixes = ("CHECK", *(prefix for run in self.runs for prefix in run.prefixes))
        return Options(prefixes, comment_prefixes=()).first_directive(heads)

    def neighbours(self, text: str, line: Line, step: int) -> Iterator[Line]:
        """The directives with the prefix of `line` that come after it, or with `step` -1 before it."""
        offset = line.end if step > 0 else line.start
        while (offset := text.find(line.prefix, offset) if step > 0 else text.rfind(line.prefix, 0, offset)) >= 0:
            other = self.line_at(text, offset)
            if other and (other.prefix, other.head, other.is_live) == (line.prefix, offset, line.is_live):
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


def _directive(head: re.Match[str], prefix: str, comment: int, end: int) -> Line:
    suffix = head[1][len(prefix) :]
    return Line(min(comment, head.start()), head.end(), end, prefix, suffix, bool(head[2]), head.start())


def uses_variable(text: str, variable: str) -> bool:
    """Whether `text` uses a variable before it defines it anew."""
    name = re.escape(variable)
    found = re.search(rf"\[\[(?:#(?:[^\][]*[^\][\w])?)?{name}\b *(:)?", text)
    return found is not None and not found[1]
