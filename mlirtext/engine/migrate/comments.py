"""Finds the passage around a mention in a comment, and tells from a file's other mentions whether it is old."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain

from ...syntax.document import chunk_spans
from ...syntax.fields import REGION
from ...syntax.filecheck import Directives, Line
from ...syntax.passages import Passage
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.tokens import without_comments
from ...syntax.tree import Chunk, Span
from ..errors import RunFailure
from ..ir.edits import History
from ..ir.subject import Subject
from ..language.rule_set import RuleSet
from ..match.roots import subjects_at
from ..rewrite.change import Finding
from .drafts import applies_in_place
from .leftovers import own_text
from .mentions import Mention
from .recognition import migrations_of
from .verdicts import UNREADABLE, Age, Verdict, is_surely_current, judge

MAX_MENTIONS = 200
MAX_LENGTH = 50_000
MAX_PIECES = 1000

_MOST_LINES = 40
_starts_an_op = regex(r'(?:%[^=\n]*+=\s*+)?+"?+').match


class File:
    """What migrations need to know of the whole file, as it was before any rule ran."""

    def __init__(self, text: str, rules: RuleSet) -> None:
        self.text = text
        self.directives = Directives(text)
        # For each chunk's history, the mentions that were left and then renamed, and after how many revisions.
        self.renamed: dict[History, list[tuple[int, Finding]]] = {}
        # Set once some chunk has shown an old form. The keys that any chunk has may then be in a directive's gaps.
        self.has_old_form = False
        self._rules = rules
        self._mentions: dict[tuple[str, str, int], Mention | None] = {}
        self._chunks: dict[Span, Chunk] = {}
        # For each name: the passages that mention it, and whether some mention is surely old, or surely new.
        self._passages: dict[str, set[str]] = {}
        self._old: dict[str, bool] = {}
        self._current: dict[str, bool] = {}

    def comment_at(self, text: str, offset: int) -> Line | None:
        line = self.directives.line_at(text, offset)
        return line if line and line.start <= offset and text.startswith("//", line.start) else None

    def lines_around(self, text: str, line: Line, offset: int) -> list[Line]:
        """The lines of the passage that has the mention at `offset` of `line`."""
        if line.prefix:
            lines = self.directives.with_continuations(text, line)
        else:
            name = _starts_an_op(text, line.content)
            lines = self._lines_of_op(text, line) if name and name.end() == offset else [line]
        if lines[-1].end - lines[0].start > MAX_MENTIONS:
            self._check_limits(text[lines[0].start : lines[-1].end], lines)
        return lines

    def _check_limits(self, source: str, lines: list[Line]) -> None:
        """A passage is read anew for each of its mentions, and matched anew for each of its gaps."""
        mentions = len(list(self._rules.mentions.find(source)))
        if mentions > MAX_MENTIONS:
            limit = f"{MAX_MENTIONS} mentions to migrate"
        elif len(source) > (length := min(MAX_LENGTH, MAX_LENGTH * 10 // max(1, mentions))):
            limit = f"{length} characters, with its mentions to migrate"
        elif source.count("{{") + source.count("[[") + len(lines) > MAX_PIECES:
            limit = f"{MAX_PIECES} regexes, variables and lines, if it has a mention to migrate"
        else:
            return
        raise RunFailure(f"one comment may have at most {limit}", lines[0].start)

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

    def verdict(self, text: str, lines: list[Line], name: str, offset: int) -> Verdict:
        """The verdict on a mention in a comment, in the light of the rest of the file."""
        mention = self.mention(text, lines, name, offset)
        if mention is None:
            retiring = [forms.rule for forms in migrations_of(name, self._rules) if forms.is_retired]
            return Verdict(retiring[0].name, reason=UNREADABLE) if retiring else Verdict()
        verdict = judge(mention, self._rules)
        if verdict.needs_nothing and mention.is_directive and self._is_old(name):
            # In an old file a directive must be shown to be safe, unless a rule has just written it.
            is_original = text[lines[0].start : lines[-1].end] in self._original_passages(name)
            return judge(mention, self._rules, is_beside_old=True) if is_original else verdict
        if verdict.least_age == Age.CURRENT or self._is_old(name):
            return verdict
        return verdict if verdict.least_age == Age.UNKNOWN and not self._is_current(name) else Verdict()

    def mention(self, text: str, lines: list[Line], name: str, offset: int) -> Mention | None:
        """None if the name is inside a regex or a variable. It is kept, since each round asks again."""
        first = lines[0]
        key = (text[first.start : lines[-1].end], name, offset - first.start)
        if key not in self._mentions:
            passage = Passage(text, lines)
            start = passage.offset_in_plain(offset)
            mention = Mention(passage.plain, start, name, bool(first.prefix), passage.may_go_on, first.suffix == "-NOT")
            self._mentions[key] = mention if passage.plain.startswith(name, start) and offset >= passage.start else None
        return self._mentions[key]

    @cached_property
    def _offsets(self) -> dict[str, list[int]]:
        """Where each name may be in an old form."""
        offsets = defaultdict(list)
        for name, offset in self._rules.mentions.find(self.text):
            offsets[name].append(offset)
        return offsets

    def _original_passages(self, name: str) -> set[str]:
        if name not in self._passages:
            passages = (lines for _, lines in self._places(self._offsets[name]) if lines)
            self._passages[name] = {self.text[lines[0].start : lines[-1].end] for lines in passages}
        return self._passages[name]

    def _places(self, offsets: list[int]) -> Iterator[tuple[int, list[Line]]]:
        """Each mention with its passage, or none in IR. A passage past a limit is reported by its own chunk."""
        with suppress(RunFailure):
            for offset in offsets:
                line = self.comment_at(self.text, offset)
                yield offset, self.lines_around(self.text, line, offset) if line else []

    def _is_old(self, name: str) -> bool:
        """Whether some mention is surely in an old form. Comments come first, since they may spare reading the IR."""
        if name not in self._old:
            offsets, migrations = self._offsets[name], migrations_of(name, self._rules)
            is_old = any(judge(each, self._rules).is_surely_old for each in self._in_comments(name, offsets))
            has_local = any(forms.is_local for forms in migrations)
            self._old[name] = is_old or any(
                any(applies_in_place(forms, subject, chunk) for forms in migrations)
                or (has_local and judge(_in_ir(name, offset, subject, chunk), self._rules).is_surely_old)
                for offset, subject, chunk in self._in_ops(offsets)
            )
        return self._old[name]

    def _is_current(self, name: str) -> bool:
        """Whether some mention is surely in a current form."""
        if name not in self._current:
            offsets = [offset for found, offset in self._rules.mentions.every(self.text) if found == name]
            mentions = chain(self._in_comments(name, offsets), (_in_ir(name, *each) for each in self._in_ops(offsets)))
            self._current[name] = any(is_surely_current(each, self._rules) for each in mentions)
        return self._current[name]

    def _in_comments(self, name: str, offsets: list[int]) -> Iterator[Mention]:
        for offset, lines in self._places(offsets):
            if lines and (mention := self.mention(self.text, lines, name, offset)):
                yield mention

    def _in_ops(self, offsets: list[int]) -> Iterator[tuple[int, Subject, Chunk]]:
        for offset in offsets:
            if not self.comment_at(self.text, offset):
                chunk = self._chunk_at(offset)
                yield from ((offset, subject, chunk) for subject in subjects_at(chunk, offset))

    @cached_property
    def _spans(self) -> list[Span]:
        return chunk_spans(self.text)

    def _chunk_at(self, offset: int) -> Chunk:
        span = self._spans[bisect_right(self._spans, offset, key=lambda span: span.start) - 1]
        if span not in self._chunks:
            self._chunks[span] = read_chunk(self.text, *span)
        return self._chunks[span]


def _in_ir(name: str, offset: int, subject: Subject, chunk: Chunk) -> Mention:
    """A mention in an op, read as if the op were commented out."""
    own, at = own_text(subject, offset)
    before, rest = (without_comments(side).replace(REGION, "{a.b}") for side in (own[:at], own[at:]))
    plain = chunk.aliases.resolve(rest).replace("\t", " ").replace("\r", "")
    return Mention(before + plain, len(before), name, is_directive=False, may_go_on=False)
