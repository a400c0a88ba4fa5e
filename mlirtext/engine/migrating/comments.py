"""Applies migrations to the directives and the commented-out IR of a chunk."""

from collections.abc import Iterator

from ...syntax.filecheck import Directives, Line, Passage
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ..edits import Edit
from ..errors import Decline
from ..rules import RuleSet
from .mentions import Mention, Verdict, judge

_MOST_LINES = 40
_starts_an_op = regex(r'(?:%[^=\n]*+=\s*+)?+"?+').match


class File:
    """What migrations need to know of the whole file, as it was before any rule ran."""

    def __init__(self, text: str, rules: RuleSet) -> None:
        self.text = text
        self.directives = Directives(text)
        self._rules = rules
        self._is_current: bool | None = None

    @property
    def is_current(self) -> bool:
        """Whether some mention is surely in a new form, and none surely in an old one."""
        if self._is_current is None:
            verdicts = [verdict for _, verdict in self._verdicts()]
            is_old = any(verdict.plain is not None and not verdict.is_ambiguous for verdict in verdicts)
            self._is_current = not is_old and any(verdict.is_surely_new for verdict in verdicts)
        return self._is_current

    def _verdicts(self) -> Iterator[tuple[Passage, Verdict]]:
        text = self.text
        for name, offset in self._rules.mentions.find(text):
            line = self.directives.line_at(text, offset)
            if line is None or offset < line.start:
                start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset) % (len(text) + 1)
                code = text[start : line.start if line else end]
                line = Line(start, start + len(code) - len(code.lstrip()), start + len(code.rstrip()))
                passage = Passage(text, [line])
            else:
                passage = self.passage(text, line, offset)
            yield passage, verdict_on(passage, name, offset, self._rules)

    def passage(self, text: str, line: Line, offset: int) -> Passage:
        if line.prefix:
            return Passage(text, self.directives.with_continuations(text, line))
        lines = [line]
        name = _starts_an_op(text, line.content)
        while name and name.end() == offset and len(lines) < _MOST_LINES:
            following = text.find("\n", lines[-1].end) + 1
            later = self.directives.line_at(text, following) if following else None
            if later is None or later.prefix or text[following : later.start].strip():
                break
            lines.append(later)
        # Commented-out IR goes on for as long as its lines are still one op.
        for count in range(len(lines), 1, -1):
            indented = "\n".join(text[each.start + 2 : each.end] for each in lines[:count])
            ops = read_chunk(indented, 0, len(indented)).body.ops
            if len(ops) == 1 and lines[count - 1].content < lines[count - 1].end:
                return Passage(text, lines[:count])
        return Passage(text, lines[:1])


def verdict_on(passage: Passage, name: str, offset: int, rules: RuleSet) -> Verdict:
    start = passage.offset_in_plain(offset)
    if offset < passage.start or not passage.plain.startswith(name, start):
        # It is in the directive's own prefix, or inside a variable or a regex.
        return Verdict()
    return judge(Mention(passage.plain, start, name, bool(passage.lines[0].prefix)), rules)


def comment_edits(passage: Passage, plain: str, file: File, end: int) -> list[Edit]:
    """The edits that give the passage the text `plain`. Declines if a variable that is used later would go.

    `end` is where the passage's chunk ends in the file.
    """
    text = passage.text
    for placeholder, variable in passage.definitions.items():
        uses = [each for each, source in passage.placeholders.items() if source == f"[[{variable}]]" and each in plain]
        if plain.count(placeholder) > 1 or any(plain.find(use) < plain.find(placeholder) for use in uses):
            raise Decline(f"`[[{variable}]]` would be defined twice, or used too early")
        if placeholder not in plain and (uses or _is_used_later(variable, text[passage.end :] + file.text[end:])):
            raise Decline(f"`[[{variable}]]`, which a later line uses, would be lost")
    if not plain:
        return list(_erased(passage, file.directives))
    source = passage.respelled(plain)
    if source is None:
        raise Decline("the new form cannot be written in these lines")
    return [(passage.start, passage.end, source)]


def _is_used_later(variable: str, text: str) -> bool:
    return f"[[{variable}]]" in text.partition(f"[[{variable}:")[0]


def _erased(passage: Passage, directives: Directives) -> Iterator[Edit]:
    text, first = passage.text, passage.lines[0]
    if first.suffix == "-LABEL":
        raise Decline("the label would go")
    for line in passage.lines:
        start = text.rfind("\n", 0, line.start) + 1
        if code := text[start : line.start].rstrip():
            yield start + len(code), line.end, ""
        else:
            yield start, text.find("\n", line.end) + 1 or len(text), ""
    # The next line was pinned to the erased one, which could itself stand anywhere.
    following = next(directives.neighbours(text, passage.lines[-1], 1), None) if first.prefix else None
    if following and following.suffix == "-NEXT" and first.suffix not in ("-NEXT", "-NOT"):
        at = text.index("-NEXT", following.start)
        yield at, at + len("-NEXT"), ""
