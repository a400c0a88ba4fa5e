"""Finds the passage around a mention in a comment, and tells a file's age from its other mentions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from ...syntax.document import chunk_spans, marker_is_a_comment
from ...syntax.fields import REGION
from ...syntax.filecheck import Directives, Line, Passage
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.tokens import without_comments
from ...syntax.tree import Chunk, Span
from ..errors import RunFailure
from ..ir.edits import History
from ..language.rule_set import RuleSet
from ..match.search import subjects_at
from ..rewrite.change import Finding
from .drafts import applies_in_place
from .leftovers import own_text
from .mentions import Mention
from .recognition import migrations_of
from .verdicts import UNREADABLE, Age, Verdict, judge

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
        self._rules = rules
        self._mentions: dict[tuple[str, str, int], Mention | None] = {}
        self._chunks: dict[Span, Chunk] = {}
        # For each name: the passages that mention it, and whether some mention is surely old, or surely new.
        self._passages: dict[str, set[str]] = {}
        self._old: dict[str, bool] = {}
        self._current: dict[str, bool] = {}

    def comment_at(self, text: str, offset: int) -> Line | None:
        line = self.directives.line_at(text, offset)
        return line if line and line.start <= offset else None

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
        mention = self._mention(text, lines, name, offset)
        if mention is None:
            retiring = [forms.rule for forms in migrations_of(name, self._rules) if forms.is_retired]
            return Verdict(retiring[0].name, reason=UNREADABLE) if retiring else Verdict()
        verdict = judge(mention, self._rules)
        if not verdict.rule and mention.is_directive and self._is_old(name):
            # What a rule has written is not in doubt.
            is_original = text[lines[0].start : lines[-1].end] in self._comments(name)
            return judge(mention._replace(is_beside_old=True), self._rules) if is_original else verdict
        if verdict.needs == Age.CURRENT or self._is_old(name):
            return verdict
        return verdict if verdict.needs == Age.UNKNOWN and not self._is_current(name) else Verdict()

    def _mention(self, text: str, lines: list[Line], name: str, offset: int) -> Mention | None:
        """None if it is inside a regex or a variable. Each round asks again, and so does the file's age."""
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

    def _comments(self, name: str) -> set[str]:
        if name not in self._passages:
            passages = (lines for _, lines in self._places(self._offsets[name]) if lines)
            self._passages[name] = {self.text[lines[0].start : lines[-1].end] for lines in passages}
        return self._passages[name]

    def _places(self, offsets: list[int]) -> Iterator[tuple[int, list[Line]]]:
        """Each mention with its passage, which is empty in IR. One past a limit is a fault only of its own chunk."""
        with suppress(RunFailure):
            for offset in offsets:
                line = self.comment_at(self.text, offset)
                yield offset, self.lines_around(self.text, line, offset) if line else []

    def _is_old(self, name: str) -> bool:
        if name not in self._old:
            self._old[name] = any(verdict.is_surely_old for verdict in self._verdicts(name, self._offsets[name]))
        return self._old[name]

    def _is_current(self, name: str) -> bool:
        if name not in self._current:
            offsets = [offset for found, offset in self._rules.mentions.names.find(self.text) if found == name]
            self._current[name] = any(
                verdict.is_surely_new for verdict in self._verdicts(name, offsets, asks_if_new=True)
            )
        return self._current[name]

    def _verdicts(self, name: str, offsets: list[int], *, asks_if_new: bool = False) -> Iterator[Verdict]:
        """Comments come first, since they may spare reading the IR."""
        text, in_ir, migrations = self.text, [], migrations_of(name, self._rules)
        for offset, lines in self._places(offsets):
            if not lines:
                in_ir.append(offset)
            elif mention := self._mention(text, lines, name, offset):
                yield judge(mention, self._rules)
        for offset in in_ir:
            chunk = self._chunk_at(offset)
            for subject in subjects_at(chunk, offset):
                if any(applies_in_place(forms, subject, chunk) for forms in migrations):
                    yield Verdict(is_declined=True)
                if not (asks_if_new or any(forms.is_local for forms in migrations)):
                    continue
                own, at = own_text(subject, offset)
                before, rest = (without_comments(side).replace(REGION, "{a.b}") for side in (own[:at], own[at:]))
                plain = chunk.aliases.resolve(rest).replace("\t", " ").replace("\r", "")
                yield judge(Mention(before + plain, len(before), name, False, False), self._rules)

    @cached_property
    def _spans(self) -> list[Span]:
        return chunk_spans(self.text)

    def _chunk_at(self, offset: int) -> Chunk:
        span = self._spans[bisect_right(self._spans, offset, key=lambda span: span.start) - 1]
        if span not in self._chunks:
            chunk = read_chunk(self.text, *span)
            is_whole = marker_is_a_comment(self.text, chunk)
            self._chunks[span] = read_chunk(self.text, 0, len(self.text)) if is_whole else chunk
        return self._chunks[span]
