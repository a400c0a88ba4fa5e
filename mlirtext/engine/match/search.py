"""Matches a whole pattern: its root, the ops that def-use links to it, and the ops in their regions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from operator import itemgetter

from ...syntax.aliases import Aliases
from ...syntax.lexicon import ANONYMOUS, TRIVIA
from ...syntax.regex import regex
from ...syntax.symbols import NameNeeded
from ...syntax.tokens import inside, is_group, items
from ...syntax.tree import Chunk, Op, Region, lookup
from ..errors import RunFailure
from ..ir.scope import Scopes
from ..rewrite.spelling import lifted, newline_at, reindented
from .captures import AnchoredSpan, Captured, Layout, Memo, layout_of
from .matcher import MAX_STEPS, Matcher
from .patterns import (
    OPTIONAL,
    SPARE,
    TEXT,
    TEXTS,
    WORD,
    Element,
    Fragment,
    OpPattern,
    Pattern,
    RegionPattern,
    is_generic,
)
from .subject import Outline, Subject


class Match:
    """`holes` has the value of each of the rule's holes. `others` are the ops matched besides the root."""

    __slots__ = ("holes", "layout", "others", "pattern", "subject")

    def __init__(
        self,
        pattern: Pattern,
        subject: Subject,
        layout: Layout,
        holes: tuple[Captured, ...],
        others: tuple[tuple[Subject, Layout], ...] = (),
    ) -> None:
        self.pattern = pattern
        self.subject = subject
        self.layout = layout
        self.holes = holes
        self.others = others

    def text(self, span: AnchoredSpan) -> str:
        (part, start), (last, end) = span
        if part < 0:
            return self.layout.virtual_text(start, end)
        starts = self.subject.starts
        return self.subject.text[starts[part] + start : starts[last] + end]

    def root_slot(self, hole: int) -> int | None:
        """The slot of one of the rule's holes, if it took text in the root."""
        slot = self.pattern.slots[hole]
        return slot if 0 <= slot < len(self.layout.spans) and self.layout.spans[slot] else None


def _attempt_op(fragment: Fragment, matcher: Matcher, outline: Outline) -> Layout | None:
    return layout_of(fragment, matcher, outline) if matcher.match_op(fragment) else None


def _attempt_label(fragment: Fragment, matcher: Matcher, outline: Outline) -> Layout | None:
    arguments = [item for item in items(outline.text) if is_group(item[0], "(")]
    matches = matcher.match_items(fragment.elements, inside(arguments[0]) if arguments else [])
    return layout_of(fragment, matcher, outline) if matches else None


def _attempt_part(fragment: Fragment, matcher: Matcher, outline: Outline) -> list[Layout]:
    """Every match in the subject, outermost first, leaving out those inside another."""
    layouts = []
    # Whether a group has a piece of a number or of a shape is not the same for all subjects with one key.
    literal = "" if not fragment.name or fragment.name[0] in "0123456789?" or fragment.name == "x" else fragment.name
    pending = [items(outline.text)]
    while pending:
        sequence, reached = pending.pop(), -1
        for index, item in enumerate(sequence):
            # A symbol or a block may be called like a type or a keyword.
            if item[1] < reached or (index and sequence[index - 1][0] in ("@", "^")):
                continue
            matches = matcher.match_prefix(fragment.elements, sequence, index)
            if layout := matches and layout_of(fragment, matcher, outline, is_part=True):
                layouts.append(layout)
                reached = matcher.reach
            elif len(item[0]) > 2 and item[0][0] in "([{<" and literal in item[0]:
                pending.append(matcher.open(item))
    return layouts


def _mentions_symbols(elements: tuple[Element, ...]) -> bool:
    return any("@" in element.text or _mentions_symbols(element.children) for element in elements)


class Searcher:
    """A pattern, with what it has learnt of the outlines that it has met."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self.name = None if pattern.is_part else pattern.root.fragment.name
        self._root = Memo(pattern.root.fragment, _attempt_part if pattern.is_part else _attempt_op)
        self._memos: dict[int, Memo] = {}
        self._is_single = not pattern.links and not pattern.root.regions
        self._pick = itemgetter(*pattern.slots, -1, -1)
        # An op that must define one of the root's operands: a cheap test before any matching.
        first = pattern.links[0] if pattern.links else None
        is_direct = first and first.defines and first.slot < len(pattern.root.fragment.kinds)
        self.producer = first.op.fragment.name if first and is_direct else None
        root = pattern.root.fragment
        texts = {slot for slot, kind in enumerate(root.kinds) if kind in (TEXT, TEXTS)}
        self._may_read_names = not texts.isdisjoint(pattern.slots) or _mentions_symbols(root.elements)

    @cached_property
    def words(self) -> list[re.Pattern[str]]:
        """What a text with all the literals must also have: `call` is not in `locally`, nor `offset:` in `offsets`."""
        if self.name and is_generic(self.pattern.root.fragment):
            return [regex(rf'"{re.escape(self.name)}"{TRIVIA}\(')]
        if self.name:
            return [regex(rf"{re.escape(self.name)}(?<!\w{re.escape(self.name)})(?!\w)")]
        elements = self.pattern.root.fragment.elements
        is_sure = self.pattern.is_part and not any(each.kind in (OPTIONAL, SPARE) for each in elements)
        pairs = [(word.text, mark.text) for word, mark in pairwise(elements) if word.kind == mark.kind == WORD]
        return [regex(f"{word}{TRIVIA}:") for word, mark in pairs if is_sure and word.isidentifier() and mark == ":"]

    def match(self, subject: Subject, scopes: Scopes) -> Match | None:
        if self._may_read_names and ANONYMOUS in subject.key:
            raise NameNeeded
        layout = self._root.get(subject, scopes.aliases)
        if layout is None:
            return None
        if self._is_single:
            values = layout.values(subject)
            if self.pattern.equal and self._difference(values, scopes.aliases):
                return None
            return Match(self.pattern, subject, layout, self._pick(values))
        search = _Search(self, scopes)
        for _ in search.whole(subject):
            if not self._difference(search.values, scopes.aliases):
                return Match(self.pattern, subject, layout, self._pick(search.values), tuple(search.found[1:]))
        return None

    def parts(self, subject: Subject, aliases: Aliases) -> Iterator[Match]:
        if self._may_read_names and ANONYMOUS in subject.key:
            raise NameNeeded
        for layout in self._root.get(subject, aliases):
            values = layout.values(subject)
            if not self._difference(values, aliases):
                yield Match(self.pattern, subject, layout, self._pick(values))

    def complaint(self, subject: Subject, scopes: Scopes) -> tuple[int, str]:
        """How far the pattern got with an op that it does not match, and why no further."""
        search = _Search(self, scopes, explain=True)
        for _ in search.whole(subject):
            search.complain(self._difference(search.values, scopes.aliases))
        return search.complaint

    def layout(self, fragment: Fragment, subject: Subject, aliases: Aliases) -> Layout | None:
        if fragment is self._root.fragment:
            memo = self._root
        elif (memo := self._memos.get(id(fragment))) is None:  # type: ignore[assignment]
            memo = self._memos[id(fragment)] = Memo(fragment, _attempt_op if subject.op else _attempt_label)
        layout: Layout | None = memo.get(subject, aliases)
        return layout

    def _difference(self, values: "tuple[Captured, ...] | list[Captured]", aliases: Aliases) -> str:
        for first, second in self.pattern.equal:
            left, right = values[first], values[second]
            if left != right and left is not None and right is not None:
                left, right = (", ".join(side) if isinstance(side, tuple) else side for side in (left, right))
                if not aliases.same(left, right):
                    return f"`{left}` and `{right}` differ"
        return ""


class _Search:
    """One backtracking search. Each generator yields once for each way to fill its slots of `values`."""

    _steps = 0

    def __init__(self, searcher: Searcher, scopes: Scopes, *, explain: bool = False) -> None:
        self.searcher = searcher
        self.scopes = scopes
        self.explain = explain
        self.values: list[Captured] = [None] * searcher.pattern.size + [None, ()]
        self.found: list[tuple[Subject, Layout]] = []
        self.complaint = (-1, "")

    def complain(self, reason: str, progress: int = 0) -> None:
        self.complaint = max(self.complaint, ((len(self.found) << 32) + progress, reason))

    def _spend(self, steps: int) -> None:
        self._steps += steps
        # A few passes over a region, however long, are no fault of the pattern.
        if self._steps > MAX_STEPS + 8 * len(self.scopes.chunk.ops):
            raise RunFailure("matching took too many steps", help="use fewer ops, or holes for ops, in the pattern")

    def whole(self, subject: Subject) -> Iterator[None]:
        for _ in self._op(self.searcher.pattern.root, subject):
            yield from self._links(0)

    def _fill(self, fragment: Fragment, subject: Subject) -> Layout | None:
        layout = self.searcher.layout(fragment, subject, self.scopes.aliases)
        if layout is not None:
            values = layout.values(subject)[:-2]
            if self.found and subject.op and subject.op.regions:
                # Templates take all text to be indented for the root's place.
                newlines = [newline_at(each.text, each.starts[0]) for each in (subject, self.found[0][0])]
                values = tuple(_moved(value, *newlines) for value in values)
            self.values[fragment.first : fragment.first + len(fragment.kinds)] = values
        elif self.explain:
            matcher = Matcher(Outline(subject).text, self.scopes.aliases)
            if subject.op is None or matcher.match_op(fragment):
                self.complain("the block's arguments do not match" if subject.op is None else "a hole cuts an alias")
            else:
                place = f"in `{subject.op.name}`, " if self.found else ""
                self.complain(place + matcher.complaint, matcher.progress)
        return layout

    def _op(self, pattern: OpPattern, subject: Subject) -> Iterator[None]:
        layout = self._fill(pattern.fragment, subject)
        if layout is not None:
            self.found.append((subject, layout))
            yield from self._regions(pattern.regions, subject, layout)
            self.found.pop()

    def _links(self, index: int) -> Iterator[None]:
        links = self.searcher.pattern.links
        if index == len(links):
            yield
            return
        link = links[index]
        bound = self.values[link.slot]
        name = bound if isinstance(bound, str) else bound[0] if bound else None
        value = name and lookup(self._region_of(link.slot), name)
        ops = [] if not value else [value.op] if link.defines else [use.op for use in self.scopes.uses(value)]
        wanted = link.op.fragment.name
        fitting = [op for op in dict.fromkeys(ops) if op and wanted in (None, op.name)]
        if not fitting and self.explain:
            self.complain(f"`{name}` is not {'defined' if link.defines else 'used'} by `{wanted or 'an op'}`")
        if len(ops) > 1:
            self._spend(len(fitting) + len(ops) // 16)
        for op in fitting:
            if not any(subject.op is op for subject, _ in self.found):
                for _ in self._op(link.op, self.scopes.subject(op)):
                    yield from self._links(index + 1)

    def _region_of(self, slot: int) -> Region:
        """The region in which the name in `slot` was written."""
        for subject, layout in self.found:
            if subject.op and 0 <= slot - layout.fragment.first < len(layout.fragment.kinds):
                return subject.op.region
        return self.scopes.chunk.body

    def _regions(self, wanted: tuple[RegionPattern, ...], subject: Subject, layout: Layout) -> Iterator[None]:
        if not wanted:
            yield
            return
        pattern, span = wanted[0], layout.spans[wanted[0].slot]
        if span is None or subject.op is None:
            yield from self._regions(wanted[1:], subject, layout)
            return
        region = next(region for region in subject.op.regions if region.start == subject.offset(span[0]))
        if len(region.labels) > region.has_entry_label:
            self.complain("the region has several blocks")
            return
        label = region.labels[0] if region.labels else (region.start, region.start)
        if pattern.label is None or self._fill(pattern.label, Subject(subject.text, *label)):
            for _ in self._ops(pattern.ops, region, 0):
                yield from self._regions(wanted[1:], subject, layout)

    def _ops(self, wanted: tuple[OpPattern | int, ...], region: Region, index: int) -> Iterator[None]:
        ops = region.ops
        if not wanted:
            if index == len(ops):
                yield
            else:
                self.complain(f"the region goes on with `{ops[index].name}`")
        elif isinstance(wanted[0], int):
            following = wanted[1] if len(wanted) > 1 else None
            self._spend(1 if following is None else 1 + (len(ops) - index) // 2)
            for end in range(index, len(ops) + 1) if following is not None else [len(ops)]:
                if isinstance(following, OpPattern) and not _may_match(following, ops, end):
                    continue
                for _ in self._ops(wanted[1:], region, end):
                    self._spend(end - index)
                    self.values[wanted[0]] = lifted(region, index, end, self._root())
                    yield
            self.complain("the region lacks an op of the pattern")
        elif _may_match(wanted[0], ops, index):
            for _ in self._op(wanted[0], self.scopes.subject(ops[index])):
                yield from self._ops(wanted[1:], region, index + 1)
        else:
            found = f"`{ops[index].name}`" if index < len(ops) else "its end"
            self.complain(f"expected `{wanted[0].fragment.name or 'an op'}` in the region, found {found}")

    def _root(self) -> Op:
        root = self.found[0][0].op
        assert root is not None
        return root


def _moved(value: Captured, old: str, new: str) -> Captured:
    if isinstance(value, tuple):
        return tuple(reindented(member, old, new) for member in value)
    return value and reindented(value, old, new)


def _may_match(pattern: OpPattern, ops: list[Op], index: int) -> bool:
    return index < len(ops) and pattern.fragment.name in (None, ops[index].name)


def subjects_at(chunk: Chunk, *offsets: int) -> list[Subject]:
    """The ops, block labels and alias definitions whose own text holds one of `offsets`."""
    spans: dict[tuple[int, int], Op | None] = {}
    for offset in offsets:
        op = chunk.op_at(offset)
        region = op and next((region for region in op.regions if region.start < offset < region.end), None)
        if op and not region:
            spans[op.start, op.end] = op
            continue
        others = region.labels if region else chunk.alias_definitions
        if (index := bisect_right(others, offset, key=lambda other: other.start)) and offset < others[index - 1].end:
            spans[others[index - 1].start, others[index - 1].end] = None
    return [Subject(chunk.text, start, end, op) for (start, end), op in spans.items()]


def subjects_with(chunk: Chunk, part: Searcher) -> list[Subject]:
    """Those in which a part's leading literal occurs."""
    text, literal = chunk.text, part.pattern.literals[0]
    if literal not in text or not all(word.search(text) for word in part.words):
        return []
    offsets = [text.find(literal)]
    while offsets[-1] >= 0:
        offsets.append(text.find(literal, offsets[-1] + 1))
    return subjects_at(chunk, *offsets[:-1])
