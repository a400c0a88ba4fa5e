"""Matches a whole pattern: its root, the ops that def-use links to it, and the ops in their regions."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from operator import attrgetter, itemgetter

from ...syntax.lexicon import TRIVIA
from ...syntax.regex import regex
from ...syntax.tokens import inside, is_group, items
from ..errors import Misfit, RunFailure
from ..ir.dominance import op_dominates
from ..ir.effects import known_effects
from ..ir.forms import LABEL
from ..ir.lines import reindented
from ..ir.module import newline_of
from ..ir.nodes import Op, Region
from ..ir.payloads import MARK
from ..ir.reader import nodes_in, users_of
from ..ir.subject import Outline, Subject
from ..ir.view import View
from .captures import AnchoredSpan, Captured, Layout, Memo, layout_of
from .matcher import MAX_STEPS, Matcher
from .patterns import GROUP, OPTIONAL, SPARE, WORD, Element, Fragment, OpPattern, Pattern, RegionPattern, is_generic
from .sequences import ops_of
from .words import whole_words

_order_of = attrgetter("order")


class Match:
    """`holes` has the value of each of the rule's holes.

    `others` are the ops matched besides the root. `linked` are those outside regions, in the pattern's order.
    """

    __slots__ = ("holes", "layout", "linked", "others", "pattern", "subject")

    def __init__(
        self,
        pattern: Pattern,
        subject: Subject,
        layout: Layout,
        holes: tuple[Captured, ...],
        others: Sequence[tuple[Op, Subject, Layout]] = (),
        linked: Sequence[Op] = (),
    ) -> None:
        self.pattern = pattern
        self.subject = subject
        self.layout = layout
        self.holes = holes
        self.others = others
        self.linked = linked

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


def _subject(fragment: Fragment, op: Op, view: View) -> Subject:
    if fragment.parts is None:
        return view.subject(op)
    if fragment.name not in (None, op.name):
        raise Misfit(f"expected `{fragment.name}`")
    from ..ir.parts import NamedSubject

    return NamedSubject(op, fragment.parts, view, is_any_op=fragment.name is None)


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
    first = fragment.elements[0]
    # A part never starts inside an alias, so a leading word must stand there as it is.
    word = first.text if first.kind == WORD and first.text == literal else ""
    pending = [items(outline.text)]
    while pending:
        sequence, reached = pending.pop(), -1
        for index, item in enumerate(sequence):
            # A symbol or a block may be called like a type or a keyword.
            if item[1] < reached or (index and sequence[index - 1][0] in ("@", "^")):
                continue
            # The tokens of the number `0xf16` are those of the shape in `tensor<0xf16>`.
            if outline.text.endswith("0x", 0, item[1]) and not any(whole_words(outline.text, iter([item]))):
                continue
            may_start = not word or item[0] == word
            matches = may_start and matcher.match_prefix(fragment.elements, sequence, index)
            if layout := matches and layout_of(fragment, matcher, outline, is_part=True):
                layouts.append(layout)
                reached = matcher.reach
            elif len(item[0]) > 2 and item[0][0] in "([{<" and literal in item[0]:
                pending.append(matcher.open(item))
    return layouts


def _sure(elements: tuple[Element, ...]) -> list[Element]:
    """The leading elements that every match has."""
    return list(takewhile(lambda each: each.kind not in (OPTIONAL, SPARE), elements))


class Searcher:
    """A pattern, with what it has learnt of the outlines that it has met."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self.name = None if pattern.is_part else pattern.root.fragment.name
        self.first_literal = "".join(pattern.literals[:1])
        self._root = Memo(pattern.root.fragment, _attempt_part if pattern.is_part else _attempt_op)
        self._memos: dict[int, Memo] = {id(pattern.root.fragment): self._root}
        # Picks the values of the rule's holes from those of the pattern's slots.
        self.holes = itemgetter(*pattern.slots, -1, -1)

    @cached_property
    def words(self) -> list[re.Pattern[str]]:
        """What a text with all the literals must also have: `call` is not in `locally`, nor `offset:` in `offsets`."""
        if self.name and is_generic(self.pattern.root.fragment):
            return [regex(rf'"{re.escape(self.name)}"{TRIVIA}\(')]
        if self.name:
            return [regex(rf"{re.escape(self.name)}(?<!\w{re.escape(self.name)})(?!\w)")]
        # Anything deeper than a part's own brackets may be in an alias.
        elements = _sure(self.pattern.root.fragment.elements) if self.pattern.is_part else []
        runs = [elements, *(_sure(each.children) for each in elements if each.kind == GROUP)]
        pairs = [
            (word.text, mark.text) for run in runs for word, mark in pairwise(run) if word.kind == mark.kind == WORD
        ]
        return [regex(f"{word}{TRIVIA}:") for word, mark in pairs if word.isidentifier() and mark == ":"]

    def fits(self, text: str, start: int = 0, end: int = sys.maxsize) -> bool:
        """Whether the text has the words without which this part is not in it."""
        has_literal = text.find(self.first_literal, start, end) >= 0
        return has_literal and all(each.search(text, start, end) for each in self.words)

    def matches(self, op: Op, view: View) -> Iterator[Match]:
        """Each way in which the pattern fits with `op` as its root."""
        pattern = self.pattern
        try:
            subject = _subject(pattern.root.fragment, op, view)
        except Misfit:
            return
        layout = self._root.get(subject, view.aliases)
        if layout is None:
            return
        if pattern.is_part:
            yield from self.parts(subject, view, layout)
        elif pattern.links or pattern.root.regions:
            search = _Search(self, view)
            for _ in search.whole(op):
                if not search.objection():
                    yield Match(pattern, subject, layout, self.holes(search.values), search.found[1:], search.linked())
        else:
            values = layout.values(subject)
            if not (pattern.equal and _difference(pattern, values, view)):
                yield Match(pattern, subject, layout, self.holes(values))

    def matches_beside(self, op: Op, root: Op, match: Match, view: View) -> Iterator[Match]:
        """Each way in which the pattern fits `op`, as a further op of the `match` that `root` has."""
        search = _Search(self, view)
        search.found.append((root, match.subject, match.layout))
        for _ in search.whole(op):
            if not search.objection():
                _, subject, layout = search.found[1]
                holes, linked = self.holes(search.values), [*search.linked(), op]
                yield Match(self.pattern, subject, layout, holes, search.found[1:], linked)

    def parts(self, subject: Subject, view: View, layouts: list[Layout] | None = None) -> Iterator[Match]:
        for layout in layouts or self._root.get(subject, view.aliases):
            values = layout.values(subject)
            if not _difference(self.pattern, values, view):
                yield Match(self.pattern, subject, layout, self.holes(values))

    def complaint(self, op: Op, view: View) -> tuple[int, str]:
        """How far the pattern got with an op that it does not match, and why no further."""
        search = _Search(self, view, explain=True)
        for _ in search.whole(op):
            search.complain(search.objection())
        return search.complaint[0], view.with_real_names(search.complaint[1])

    def layout(self, fragment: Fragment, subject: Subject, view: View, *, is_label: bool) -> Layout | None:
        if id(fragment) not in self._memos:
            self._memos[id(fragment)] = Memo(fragment, _attempt_label if is_label else _attempt_op)
        layout: Layout | None = self._memos[id(fragment)].get(subject, view.aliases)
        return layout


def first_match(searchers: Sequence[Searcher], op: Op, view: View) -> Match | None:
    for searcher in searchers:
        if searcher.name in (None, op.form.name):
            for match in searcher.matches(op, view):
                return match
    return None


def _difference(pattern: Pattern, values: Sequence[Captured], view: View) -> str:
    """Says which repeated hole took two different things, if one did."""
    for first, second in pattern.equal:
        left, right = values[first], values[second]
        if left != right and left is not None and right is not None:
            left, right = (", ".join(side) if isinstance(side, tuple) else side for side in (left, right))
            if not view.same(left, right):
                return f"`{left}` and `{right}` differ"
    return ""


def touching_memory(ops: Sequence[Op], view: View) -> list[Op]:
    """Those of `ops` that are known to read or write memory."""
    return [
        op
        for op in ops
        if op.form.info.effects not in ("none", "unknown")
        and (view.ask(known_effects, view.module, op) if op.regions else known_effects(view.module, op))
    ]


class _Search:
    """One backtracking search. Each generator yields once for each way to fill its slots of `values`."""

    _steps = 0

    def __init__(self, searcher: Searcher, view: View, *, explain: bool = False) -> None:
        self.searcher = searcher
        self.pattern = searcher.pattern
        self.view = view
        self.explain = explain
        self.values: list[Captured] = [None] * searcher.pattern.size + [None, ()]
        self.found: list[tuple[Op, Subject, Layout]] = []
        self.complaint = (-1, "")
        self._by_position: dict[int, Op] = {}

    def complain(self, reason: str, progress: int = 0) -> None:
        self.complaint = max(self.complaint, ((len(self.found) << 32) + progress, reason))

    def linked(self) -> list[Op]:
        return [op for _, op in sorted(self._by_position.items())]

    def objection(self) -> str:
        """Why ops that fit one by one do not match together, if they do not."""
        if difference := _difference(self.pattern, self.values, self.view):
            return difference
        linked = self.linked()
        for first, second in pairwise(touching_memory([*linked, self.found[0][0]], self.view) if linked else ()):
            if not self.view.ask(_is_written_above, first, second):
                return f"`{first.name}` does not come before `{second.name}`"
        return ""

    def _spend(self, steps: int) -> None:
        self._steps += steps
        # A few passes over a region, however long, are no fault of the pattern.
        if self._steps > MAX_STEPS and self._steps > MAX_STEPS + 8 * len(self.view.module.chunk.ops):
            raise RunFailure("matching took too many steps", help="use fewer ops, or holes for ops, in the pattern")

    def whole(self, root: Op) -> Iterator[None]:
        for _ in self._op(self.pattern.root, root):
            yield from self._links(0)

    def _fill(self, fragment: Fragment, subject: Subject, op: Op | None) -> Layout | None:
        """Without `op`, the subject is a block's label."""
        layout = self.searcher.layout(fragment, subject, self.view, is_label=op is None)
        if layout is not None:
            values = layout.values(subject)[:-2]
            if self.found and op and op.regions:
                values = tuple([self._beside_root(value, op) for value in values])
            self.values[fragment.first : fragment.first + len(fragment.kinds)] = values
        elif self.explain:
            matcher = Matcher(Outline(subject).text, self.view.aliases)
            if op is None or matcher.match_op(fragment):
                self.complain("the block's arguments do not match" if op is None else "a hole cuts an alias")
            else:
                self.complain((f"in `{op.name}`, " if self.found else "") + matcher.complaint, matcher.progress)
        return layout

    def _beside_root(self, value: Captured, op: Op) -> Captured:
        """Text of `op`, indented for the root's place, as templates take all text to be."""
        if isinstance(value, tuple):
            return tuple([self._beside_root(member, op) for member in value])
        if value is None or ("\n" not in value and MARK not in value):
            return value
        newlines = [self.view.ask(newline_of, each) for each in (op, self.found[0][0])]
        return reindented(self.view.with_regions(value), *newlines)

    def _op(self, pattern: OpPattern, op: Op) -> Iterator[None]:
        try:
            subject = _subject(pattern.fragment, op, self.view)
        except Misfit as misfit:
            self.complain(f"in `{op.name}`, {misfit}" if self.found else str(misfit))
            return
        layout = self._fill(pattern.fragment, subject, op)
        if layout is not None:
            self.found.append((op, subject, layout))
            yield from self._regions(pattern.regions, subject, layout)
            self.found.pop()

    def _links(self, index: int) -> Iterator[None]:
        links, view = self.pattern.links, self.view
        if index == len(links):
            yield
            return
        link = links[index]
        bound, wanted = self.values[link.slot], link.names or (link.op.fragment.name,)
        name = bound if isinstance(bound, str) else bound[0] if bound else None
        ops: list[Op] = []
        if (value := view.find_value(name, None)) and link.defines:
            ops += filter(None, [view.producer(value, *wanted)])
        elif value:
            view.is_repeatable = False
            users = users_of(value)
            ops = sorted([op for op in users if None in wanted or op.form.name in wanted], key=_order_of)
            self._spend(len(ops) + len(users) // 16)
        if not ops and self.explain:
            listed = " or ".join([f"`{each or 'an op'}`" for each in wanted])
            self.complain(f"`{name}` is not {'defined' if link.defines else 'used'} by {listed}")
        for op in ops:
            if not any(op is each[0] for each in self.found):
                self._by_position[link.position] = op
                for _ in self._op(link.op, op):
                    yield from self._links(index + 1)

    def _regions(self, wanted: tuple[RegionPattern, ...], subject: Subject, layout: Layout) -> Iterator[None]:
        if not wanted:
            yield
            return
        pattern, span = wanted[0], layout.spans[wanted[0].slot]
        region = span and self.view.region_in(subject.text[subject.offset(span[0]) : subject.offset(span[1])])
        if not region:
            yield from self._regions(wanted[1:], subject, layout)
            return
        ops, nodes = self.view.contents(region), nodes_in(region)
        labels = [node for node in nodes if node.form.name == LABEL]
        if labels and labels != nodes[:1]:
            self.complain("the region has several blocks")
            return
        label = self.view.subject(labels[0]) if labels else Subject("", 0, 0)
        if pattern.label is None or self._fill(pattern.label, label, None):
            for _ in self._ops(pattern.ops, region, ops, 0):
                yield from self._regions(wanted[1:], subject, layout)

    def _ops(self, wanted: tuple[OpPattern | int, ...], region: Region, ops: list[Op], index: int) -> Iterator[None]:
        if not wanted:
            if index == len(ops):
                yield
            else:
                self.complain(f"the region goes on with `{ops[index].name}`")
        elif isinstance(wanted[0], int):
            following = wanted[1] if len(wanted) > 1 else None
            self._spend(1 if following is None else 1 + (len(ops) - index) // 2)
            is_read = wanted[0] in self.pattern.slots or any(wanted[0] in pair for pair in self.pattern.equal)
            for end in range(index, len(ops) + 1) if following is not None else [len(ops)]:
                if isinstance(following, OpPattern) and not _may_match(following, ops, end):
                    continue
                for _ in self._ops(wanted[1:], region, ops, end):
                    if is_read:
                        self._spend(end - index)
                        newline = newline_of(self.found[0][0])
                        self.values[wanted[0]] = ops_of(self.view.region_text(region), index, end, newline)
                    yield
            self.complain("the region lacks an op of the pattern")
        elif _may_match(wanted[0], ops, index):
            for _ in self._op(wanted[0], ops[index]):
                yield from self._ops(wanted[1:], region, ops, index + 1)
        else:
            found = f"`{ops[index].name}`" if index < len(ops) else "its end"
            self.complain(f"expected `{wanted[0].fragment.name or 'an op'}` in the region, found {found}")


def _is_written_above(first: Op, second: Op) -> bool:
    """Across blocks, the order in which ops run counts as well as that of the text."""
    if first.block.region is second.block.region or first.order == second.order:
        return op_dominates(first, second) or (first.block is not second.block and first.order < second.order)
    return first.order < second.order or op_dominates(first, second)


def _may_match(pattern: OpPattern, ops: list[Op], index: int) -> bool:
    return index < len(ops) and pattern.fragment.name in (None, ops[index].name)
