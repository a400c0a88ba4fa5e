"""Finds the passage around a mention in a comment, and tells a file's age from its other mentions."""

from ...syntax.document import Document
from ...syntax.fields import REGION
from ...syntax.filecheck import Directives, Line, Passage
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.tokens import without_comments
from ..change import Finding
from ..edits import History
from ..errors import RunFailure
from ..rules import RuleSet
from ..search import subjects_at
from .leftovers import own_text
from .mentions import Mention
from .recognition import migrations_of
from .verdicts import UNREADABLE, Age, Verdict, judge

MAX_MENTIONS = 200

_MOST_LINES = 40
_starts_an_op = regex(r'(?:%[^=\n]*+=\s*+)?+"?+').match


class File:
    """What migrations need to know of the whole file, as it was before any rule ran."""

    def __init__(self, text: str, rules: RuleSet) -> None:
        self.text = text
        self.directives = Directives(text)
        # For each chunk's history, the mentions that were left and then renamed, and after how many revisions.
        self.renamed: dict[History, list[tuple[int, Finding]]] = {}
        self._rules = rules
        self._ages: dict[str, Age] = {}

    def comment_at(self, text: str, offset: int) -> Line | None:
        line = self.directives.line_at(text, offset)
        return line if line and line.start <= offset else None

    def passage(self, text: str, line: Line, offset: int) -> Passage:
        if line.prefix:
            lines = self.directives.with_continuations(text, line)
        else:
            name = _starts_an_op(text, line.content)
            lines = self._lines_of_op(text, line) if name and name.end() == offset else [line]
        # A passage is read anew for each of its mentions.
        if lines[-1].end - lines[0].start > MAX_MENTIONS:
            found = list(self._rules.mentions.find(text[lines[0].start : lines[-1].end]))
            if len(found) > MAX_MENTIONS:
                raise RunFailure(f"one comment may have at most {MAX_MENTIONS} mentions to migrate", lines[0].start)
        return Passage(text, lines)

    def _lines_of_op(self, text: str, first: Line) -> list[Line]:
        """Commented-out IR goes on for as long as its lines are still one op."""
        lines = [first]
        while len(lines) < _MOST_LINES and (following := text.find("\n", lines[-1].end) + 1):
            later = self.directives.line_at(text, following)
            if later is None or later.prefix or later.content == later.end or text[following : later.start].strip():
                break
            lines.append(later)
        for count in range(len(lines), 1, -1):
            indented = "\n".join(text[each.start + 2 : each.end] for each in lines[:count])
            if len(read_chunk(indented, 0, len(indented)).body.ops) == 1:
                return lines[:count]
        return [first]

    def verdict(self, passage: Passage, name: str, offset: int) -> Verdict:
        """The verdict on a mention in a comment, in the light of the rest of the file."""
        verdict = self._verdict_alone(passage, name, offset)
        if verdict.is_doubt and passage.text[passage.start : passage.end] not in self.text:
            # A rule has just written it.
            return Verdict()
        return verdict if verdict.needs == Age.CURRENT or verdict.needs <= self._age(name) else Verdict()

    def _verdict_alone(self, passage: Passage, name: str, offset: int) -> Verdict:
        first, start = passage.lines[0], passage.offset_in_plain(offset)
        if passage.plain.startswith(name, start) and offset >= passage.start:
            mention = Mention(passage.plain, start, name, bool(first.prefix), passage.may_go_on, first.suffix == "-NOT")
            return judge(mention, self._rules)
        # It is inside a regex or a variable.
        retiring = [forms.rule for forms in migrations_of(name, self._rules) if forms.is_retired]
        return Verdict(retiring[0].name, reason=UNREADABLE) if retiring else Verdict()

    def _age(self, name: str) -> Age:
        if name not in self._ages:
            verdicts = self._verdicts(name)
            if any(verdict.is_surely_old for verdict in verdicts):
                self._ages[name] = Age.OLD
            else:
                self._ages[name] = Age.CURRENT if any(verdict.is_surely_new for verdict in verdicts) else Age.UNKNOWN
        return self._ages[name]

    def _verdicts(self, name: str) -> list[Verdict]:
        text, verdicts, in_ir = self.text, [], []
        for offset in [offset for found, offset in self._rules.mentions.names.find(text) if found == name]:
            if line := self.comment_at(text, offset):
                verdicts.append(self._verdict_alone(self.passage(text, line, offset), name, offset))
            else:
                in_ir.append(offset)
        for chunk in Document(text).chunks if in_ir else ():
            for offset in [offset for offset in in_ir if chunk.start <= offset < chunk.end]:
                for subject in subjects_at(chunk, offset):
                    own, at = own_text(subject, offset)
                    before, rest = (without_comments(side).replace(REGION, "{a.b}") for side in (own[:at], own[at:]))
                    plain = chunk.aliases.resolve(rest).replace("\t", " ").replace("\r", "")
                    verdicts.append(judge(Mention(before + plain, len(before), name, False, False), self._rules))
        return verdicts
