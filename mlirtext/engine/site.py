"""The place at which a rule is tried. A compiled rule calls its methods, one for each action."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..syntax.diagnostics import Severity
from ..syntax.regex import regex
from ..syntax.tree import Op, Region
from ..syntax.values import Value, key, lookup, rename_values
from . import patterns
from .annotations import attached_comments_start
from .captures import AnchoredSpan
from .change import Change, Finding, Retype
from .dictionaries import changed_dictionary, entry_spans, new_dictionary
from .edits import Edit, History, apply_edits, deletion, part_replacement
from .errors import Decline
from .operators import equal
from .safety import surely_defines_results
from .scope import Scopes
from .search import Match, Searcher
from .spacing import Heir, choose_gaps
from .subject import VIRTUAL, Subject
from .writing import EMPTY, line_end, newline_at, region_text, reindented, repaired, spell, spread

_is_stem = regex(r"[A-Za-z_$.][\w$.\-]*+").fullmatch
_is_value = regex(r"%[\w$.\-]++(?:#[0-9]++)?+").fullmatch

# The holes of a nested pattern that the rule has already bound: their numbers and their values.
Known = tuple[tuple[int, Any], ...]


class Surroundings(NamedTuple):
    """What is the same for every site of a round. `whole_text` is the chunk of which this may be a piece."""

    scopes: Scopes
    history: History
    whole_text: str


class HeirText(str):
    """The text of the op that takes the matched op's place."""

    __slots__ = ()


class Site:
    # As in `Change`, what most sites never touch starts as a class attribute.
    _before: Sequence[str] = ()
    _after: Sequence[str] = ()
    _replacement: Sequence[str] | None = None
    _newline = ""
    parent: "Site | None" = None

    def __init__(self, match: Match, around: Surroundings, change: Change) -> None:
        self.match = match
        self.around = around
        self.aliases = around.scopes.aliases
        self.change = change
        self._edits: list[Edit] = []

    @property
    def op(self) -> Op:
        op = self.match.subject.op
        if op is None:
            raise Decline("this text belongs to no op")
        return op

    @property
    def newline(self) -> str:
        if not self._newline:
            subject = self.match.subject
            self._newline = newline_at(subject.text, subject.starts[0])
        return self._newline

    def value(self, name: Any) -> Value:
        """The value that a captured name means."""
        if isinstance(name, str):
            for subject in (self.match.subject, *(subject for subject, _ in self.match.others)):
                if subject.op and (value := lookup(subject.op.region, name)):
                    return value
            for region in self.op.regions:
                if value := region.definitions.get(key(name)):
                    return value
        raise Decline(f"`{spell(name)}` is not a value that is defined here")

    def fresh(self, stem: str, identity: tuple[Any, ...] = ()) -> str:
        """A name that nothing in the function has. Within one change, the same `identity` gives the same name."""
        change = self.change
        if identity and (known := change.names.get((stem, identity))):
            change.repeats_a_name = True
            return known
        if not _is_stem(stem):
            stem = "v"
        scope = self.around.scopes.of(self.op.region)
        number = change.counters.get(stem) or scope.counters.get(stem, 0)
        name = f"%{stem}_{number}" if number else f"%{stem}"
        taken, chosen = scope.taken, change.names.values()
        while name in taken or name in chosen:
            number += 1
            name = f"%{stem}_{number}"
        change.counters[stem] = number + 1
        change.names[(stem, identity) if identity else (name,)] = name
        return name

    # Conditions.

    def inside(self, searchers: tuple[Searcher, ...], known: Known) -> tuple[Any, ...] | None:
        """The holes of the nearest enclosing op that matches."""
        op = self.match.subject.op
        for ancestor in op.ancestors() if op else ():
            match = self.around.scopes.remembered(searchers, ancestor, self._first_match)
            if match and self._agrees(match, known):
                return match.holes  # type: ignore[no-any-return]
        return None

    def _first_match(self, searchers: tuple[Searcher, ...], op: Op) -> Match | None:
        fitting = [searcher for searcher in searchers if searcher.name in (None, op.name)]
        subject = Subject.of(op) if fitting else None
        return next(
            (found for each in fitting if subject and (found := each.match(subject, self.around.scopes))),
            None,
        )

    def _agrees(self, match: Match, known: Known) -> bool:
        return all(equal(self.aliases, match.holes[hole], value) for hole, value in known)

    # What templates are written with.

    def _text(self, span: AnchoredSpan) -> str:
        (part, start), (last, end) = span
        if part < 0:
            return self.match.layout.virtual_text(start, end)
        subject = self.match.subject
        return subject.text[subject.starts[part] + start : subject.starts[last] + end]

    def _root_slot(self, hole: int) -> int | None:
        slot = self.match.pattern.slots[hole]
        return slot if 0 <= slot < len(self.match.layout.spans) and self.match.layout.spans[slot] else None

    def spelled(self, hole: int) -> str:
        """A captured list, with the spacing that it had."""
        slot, layout = self._root_slot(hole), self.match.layout
        if slot is None or layout.has_packs or layout.fragment.kinds[slot] == patterns.DICTIONARY:
            return spread(self.match.holes[hole])
        return self._text(layout.spans[slot]) or EMPTY  # type: ignore[arg-type]

    def gaps(self, heir: Heir) -> list[str]:
        layout = self.match.layout
        if heir.first not in layout.gaps:
            layout.gaps[heir.first] = choose_gaps(heir, self.match.pattern.alignment, layout)
        gaps = layout.gaps[heir.first]
        newline = self.newline
        return [gap.replace("\n", newline) if isinstance(gap, str) else self._text(gap) for gap in gaps]

    def _source_of(self, token: int) -> str | None:
        """The source text of the pattern's token that the template's `token` stands for."""
        span = self.match.layout.tokens.get(self.match.pattern.alignment[token]) if token >= 0 else None  # type: ignore[arg-type]
        return self._text(span) if span else None

    def has(self, token: int) -> bool:
        return self._source_of(token) is not None

    def dictionary(self, token: int, entries: list[str], wrapper: str) -> str:
        entries = [repaired(entry) for entry in entries if entry != EMPTY]
        source = self._source_of(token)
        if source is None or (wrapper == "<") != source.startswith("<"):
            return new_dictionary(entries, wrapper)
        written = source if "{" in source else self.aliases.definitions[source]
        changed = changed_dictionary(written, entries, self.aliases)
        if changed == EMPTY:
            return new_dictionary([], wrapper)
        return source if changed == written else changed

    def region(self, token: int, lines: list[str]) -> str:
        written, source = region_text(lines, self.newline), self._source_of(token)
        return source if source and self.aliases.same(source, written) else written

    def heir(self, heir: Heir, text: str) -> HeirText:
        """Give the op that succeeds the matched one what the pattern did not mention."""
        layout, subject = self.match.layout, self.match.subject
        text = text if layout.is_part and text == EMPTY else repaired(text)
        for _, alias in reversed(layout.expansions):
            text = text.replace(alias.definition, alias.name)
        if layout.is_part:
            return HeirText(text)
        if results := self._text(((0, 0), layout.results_end)):
            if heir.has_results:
                raise Decline("the op has results that the pattern does not mention")
            text = results + text
        if layout.dictionaries and heir.is_generic != self.op.is_generic:
            if any(self._text(span).startswith("<") for span in layout.dictionaries):
                raise Decline("it is unclear where the op's properties go in the other form")
        if layout.location:
            text += subject.text[subject.offset(layout.location[0]) : self.op.end]
        return HeirText(text)

    # Actions.

    def rewrite(self, lines: list[str]) -> None:
        self._replacement = lines

    def insert_before(self, lines: list[str]) -> None:
        self._before = [*self._before, *lines]

    def insert_after(self, lines: list[str]) -> None:
        self._after = [*self._after, *lines]

    def insert_before_parent(self, lines: list[str]) -> None:
        assert self.parent is not None
        self.parent.insert_before([reindented(line, self.newline, self.parent.newline) for line in lines])

    def replace(self, old: Any, new: Any) -> None:
        olds, news = (side if isinstance(side, tuple) else (side,) for side in (old, new))
        if len(olds) != len(news):
            raise Decline(f"{len(olds)} values cannot be replaced with {len(news)}")
        for name, replacement in zip(olds, news, strict=True):
            if not isinstance(replacement, str) or not _is_value(replacement):
                raise Decline(f"`{spell(replacement)}` is not a value")
            if key(name) != key(replacement):
                self.change.renames += ((self.value(name), replacement),)

    def erase(self, name: Any) -> None:
        op = self.value(name[0] if isinstance(name, tuple) and name else name).op
        if op is None:
            raise Decline(f"`{spell(name)}` is a block argument")
        if op is self.op:
            self._replacement = []
        else:
            self.change.erased += (op,)

    def retype(self, names: Any, old: Any, new: Any) -> None:
        if not equal(self.aliases, old, spell(new)):
            for name in names if isinstance(names, tuple) else (names,):
                self.change.retypes += (Retype(self.value(name), spell(old), spell(new)),)

    def report(self, severity: Severity, message: Any) -> None:
        subject = self.match.subject
        if self.match.layout.is_part or subject.op is None:
            start, end = map(subject.offset, self.match.layout.extent)
        else:
            start = subject.op.name_start
            end = start + len(subject.op.name) + 2 * subject.op.is_generic
        self.change.findings += (Finding(severity, spell(message), start, end - start),)

    def set(self, hole: int, value: Any) -> None:
        """Put `value` where the hole's text is, and leave the rest of the op alone."""
        match = self.match
        old = match.holes[hole]
        if value == old:
            return
        slot, layout = match.pattern.slots[hole], match.layout
        span = layout.spans[slot] if 0 <= slot < len(layout.spans) else None
        if span is None:
            raise Decline("`set` has no place for its text, since that piece of the op is absent")
        starts = match.subject.starts
        start, end = starts[span[0][0]] + span[0][1], starts[span[1][0]] + span[1][1]
        kind = layout.fragment.kinds[slot]
        if kind == patterns.DICTIONARY:
            self._set_entries(slot, start, end, [spell(entry) for entry in value])
        elif kind not in patterns.LISTS:
            self._edits.append((start, end, spell(value)))
        elif not value:
            self._edits.append(part_replacement(match.subject.text, start, end, EMPTY))
        elif len(old) < 2 or layout.has_packs or (written := self._text(span)) == ", ".join(old):
            self._edits.append((start, end, spread(value)))
        elif len(value) == len(old):
            for member, was, now in zip(layout.members[slot], old, value, strict=True):
                if now != was:
                    self._edits.append((*map(match.subject.offset, member), spell(now)))  # type: ignore[arg-type]
        else:
            separator = self._text((layout.members[slot][0][1], layout.members[slot][1][0]))
            self._edits.append((start, end, (", " if "//" in written else separator).join(map(spell, value))))

    def _set_entries(self, slot: int, start: int, end: int, entries: list[str]) -> None:
        layout = self.match.layout
        span = layout.spans[slot]
        if start == end or span is None:
            self._edits.append((start, end, " " + new_dictionary(entries, layout.elements[slot].text)))
            return
        source = self._text(span)
        source = source if "{" in source else self.aliases.definitions[source]
        rest = [self._text(member) for member in layout.members[slot]]
        named = [entry for a, b in entry_spans(source) if (entry := source[a:b]) not in rest]
        changed = changed_dictionary(source, named + entries, self.aliases)
        self._edits.append(part_replacement(self.match.subject.text, start, end, changed))

    def each(
        self,
        hole: int,
        searchers: tuple[Searcher, ...],
        known: Known,
        body: Callable[..., str | None],
        detach: bool,
    ) -> Any:
        """Apply a nested rule to the ops directly in a region. With `detach`, give the region's new text instead."""
        region = self._region(hole)
        names = [searcher.name for searcher in searchers]
        change = self.change
        edit_count, rename_count = len(change.edits), len(change.renames)
        for op in region.ops if region else ():
            if op.name not in names and None not in names:
                continue
            match = self._first_match(searchers, op)
            if match is None and op.name in names:
                raise Decline(f"its region has a `{op.name}` in a form that the rule does not know")
            if match and self._agrees(match, known):
                inner = Site(match, self.around, change)
                inner.parent = self
                if body(inner, *match.holes) is None:
                    first = len(change.edits)
                    inner.finish()
                    if change.edits[first:] and not surely_defines_results(op, change.edits[first:]):
                        change.needs_audit = True
        if not detach or region is None:
            return self.match.holes[hole]
        text = apply_edits(self.match.holes[hole], sorted(change.edits[edit_count:]), region.start)
        renames = {key(value.name): name for value, name in change.renames[rename_count:]}
        del change.edits[edit_count:]
        change.renames = change.renames[:rename_count]
        return rename_values(text, renames)

    def _region(self, hole: int) -> Region | None:
        slot = self._root_slot(hole)
        span = None if slot is None else self.match.layout.spans[slot]
        if span is None:
            return None
        start = self.match.subject.offset(span[0])
        for region in self.op.regions:
            if region.start == start:
                return region
        raise Decline("`each` needs a hole that holds one region")

    # From actions to edits.

    def finish(self) -> None:
        edits, layout, subject = self._edits, self.match.layout, self.match.subject
        if layout.expansions and edits:
            edits = self._outside_aliases(edits)
        before, after = self._before, self._after
        if self._replacement is not None:
            if edits:
                raise TypeError("`set` cannot change an op that is also rewritten or erased")
            before, after = self._replace(self._replacement, list(before), list(after), edits)
        if before or after:
            newline = self.newline
            if self.change.repeats_a_name:
                before, after = _without_repeats(before), _without_repeats(after)
            if before:
                start = attached_comments_start(subject.text, self.op.start)
                edits.append((start, start, newline.join(before) + newline))
            if after:
                end = line_end(subject.text, self.op.end) or self.op.end
                edits.append((end, end, newline + newline.join(after)))
        self.change.edits += edits

    def _replace(
        self, lines: Sequence[str], before: list[str], after: list[str], edits: list[Edit]
    ) -> tuple[list[str], list[str]]:
        """Add the edits for the matched text itself. Returns what goes before and after it."""
        layout, subject = self.match.layout, self.match.subject
        if layout.is_part:
            start, end = map(subject.offset, layout.extent)
            edits.append(part_replacement(subject.text, start, end, "".join(lines) or EMPTY))
            return before, after
        op = self.op
        self._keep_dictionaries(lines)
        self.change.replaced += (op,)
        if not lines:
            lines, before, after = before + after, [], []
        if not lines:
            edits.append(deletion(subject.text, op.start, op.end))
            return before, after
        main = next((index for index, line in enumerate(lines) if isinstance(line, HeirText)), len(lines) - 1)
        # A region that is still there is left out of the edit, so that what is in it keeps its place.
        text, start = str(lines[main]), op.start
        for region in op.regions:
            head, kept, tail = text.partition(subject.text[region.start : region.end])
            if kept:
                edits.append((start, region.start, head))
                text, start = tail, region.end
        edits.append((start, op.end, text))
        return [*before, *lines[:main]], [*lines[main + 1 :], *after]

    def _keep_dictionaries(self, lines: Sequence[str]) -> None:
        """Decline rather than drop, or pass over, a dictionary that the pattern does not mention."""
        for subject, layout in ((self.match.subject, self.match.layout), *self.match.others):
            for start, end in layout.dictionaries:
                dictionary = subject.text[subject.offset(start) : subject.offset(end)]
                if entry_spans(dictionary) and not any(dictionary in line for line in lines):
                    name = subject.op.name if subject.op else ""
                    raise Decline(f"it is unclear what becomes of `{dictionary}` on `{name}`")

    def _outside_aliases(self, edits: list[Edit]) -> list[Edit]:
        """An alias is shared, so an edit inside one writes a changed copy of its definition in its place."""
        for place, alias in reversed(self.match.layout.expansions):
            inner = sorted(edit for edit in edits if edit[0] >= VIRTUAL and edit[0] >> 32 == alias.base >> 32)
            if inner:
                start = self.match.subject.offset(place)
                copy = reindented(apply_edits(alias.definition, inner, alias.base), "\n", self.newline)
                edits = [edit for edit in edits if edit not in inner] + [
                    (start, start + len(alias.name), copy)
                ]
        return edits


def _without_repeats(lines: Sequence[str]) -> list[str]:
    """An op with results that a change would write twice, word for word, is written once."""
    return [line for index, line in enumerate(lines) if line[0] != "%" or line not in lines[:index]]
