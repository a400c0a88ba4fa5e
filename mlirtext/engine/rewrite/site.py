"""The place at which a rule is tried. A compiled rule calls its methods, one for each action."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...syntax.diagnostics import PastLimit, Severity, Unreadable
from ...syntax.lexicon import LEFT_OUT
from ...syntax.regex import regex
from ...syntax.tree import Op, Region, Value, lookup
from ...syntax.values import key, rename_values
from ..errors import Decline, RunFailure
from ..ir.edits import Edit, History, apply_edits
from ..ir.scope import Scopes
from ..language.operators import Budget, equal
from ..match.search import Match, Searcher
from .change import Change, Finding, Retype
from .holes import hole_edits, outside_aliases
from .placement import insertions, replacement_edits, without_repeats
from .safety import undefined_results
from .spelling import newline_at, reindented, spell

if TYPE_CHECKING:
    from ..facts.inference import Inference

_is_stem = regex(r"[A-Za-z_$.][\w$.\-]*+").fullmatch
_is_value = regex(r"%[\w$.\-]++(?:#[0-9]++)?+").fullmatch

# The holes of a nested pattern that the rule has already bound: their numbers and their values.
Known = tuple[tuple[int, Any], ...]


class Surroundings:
    """What is the same for every site of a round. `whole_text` is the chunk of which this may be a piece."""

    stage = ""

    def __init__(self, scopes: Scopes, history: History, whole_text: str) -> None:
        self.scopes = scopes
        self.history = history
        self.whole_text = whole_text
        # Why rules have declined the op that is being tried.
        self.reasons: list[str] = []

    @cached_property
    def inference(self) -> "Inference":
        """Whoever runs rules on IR sets this. The text of a comment has none."""
        raise Decline("it needs the IR around it")


class Site(Budget):
    # As in `Change`, what most sites never touch starts as a class attribute.
    _replacement: Sequence[str] | None = None
    _newline = ""
    parent: "Site | None" = None

    def __init__(self, match: Match, around: Surroundings, change: Change) -> None:
        self.match = match
        self.around = around
        self.aliases = around.scopes.aliases
        self.change = change
        self._edits: list[Edit] = []
        self._before: list[str] = []
        self._after: list[str] = []
        if op := match.subject.op:
            self.op = op

    @cached_property
    def op(self) -> Op:
        """`__init__` hides this with the op, unless a part was matched in a label or an alias."""
        raise Decline("this text belongs to no op")

    @property
    def newline(self) -> str:
        if not self._newline:
            subject = self.match.subject
            self._newline = newline_at(subject.text, subject.starts[0])
        return self._newline

    def satisfies(self, body: Callable[..., str | None]) -> bool:
        """Run a rule here, for a caller that does not care why it might decline."""
        try:
            return body(self, *self.match.holes) is None
        except PastLimit:
            raise
        except (Decline, Unreadable):
            return False

    def find_value(self, name: Any) -> Value | None:
        """The value that a captured name means: for an op's own argument, that and not one outside."""
        op = self.op
        if name.__class__ is not str:
            return None
        for region in op.regions:
            if (value := region.definitions.get(key(name))) and value.op is None and value.offset < region.start:
                return value
        if value := lookup(op.region, name):
            return value
        regions = [*(subject.op.region for subject, _ in self.match.others if subject.op), *op.regions]
        return next(filter(None, (lookup(region, name) for region in regions)), None)

    def value(self, name: Any) -> Value:
        if value := self.find_value(name):
            return value
        raise Decline(f"`{spell(name)}` is not a value that is defined here")

    def fresh(self, stem: str, identity: tuple[Any, ...] = ()) -> str:
        """A name that nothing in the function has. Within one change, the same `identity` gives the same name."""
        change = self.change
        if identity and (known := change.names_by_identity.get((stem, identity))):
            change.repeats_a_name = True
            return known
        scope = self.around.scopes.of(self.op.region)
        number = change.counters.get(stem) or scope.counters.get(stem, 0)
        if not number and not _is_stem(stem):
            return self.fresh("v", identity)
        name = f"%{stem}_{number}" if number else f"%{stem}"
        taken = scope.taken
        while name in taken or name in change.names:
            number += 1
            name = f"%{stem}_{number}"
        change.counters[stem] = number + 1
        change.names.add(name)
        if identity:
            change.names_by_identity[stem, identity] = name
        return name

    # Conditions.

    def inside(self, searchers: tuple[Searcher, ...], known: Known) -> tuple[Any, ...] | None:
        """The holes of the nearest enclosing op that matches."""
        op = self.match.subject.op
        for ancestor in op.ancestors() if op else ():
            match = self.around.scopes.remembered(searchers, ancestor, self._first_match)
            if match and self._agrees(match, known):
                return match.holes
        return None

    def _first_match(self, searchers: tuple[Searcher, ...], op: Op) -> Match | None:
        fitting = [searcher for searcher in searchers if searcher.name in (None, op.name)]
        subject = self.around.scopes.subject(op) if fitting else None
        match = next(
            (found for each in fitting if subject and (found := each.match(subject, self.around.scopes))),
            None,
        )
        if match and op.region.chunk is not self.op.region.chunk and LEFT_OUT in spell(match.holes):
            raise RunFailure("a hole holds the other pieces, so the chunk must be done whole")
        return match

    def _agrees(self, match: Match, known: Known) -> bool:
        return all(equal(self.aliases, match.holes[hole], value) for hole, value in known)

    # Actions.

    def rewrite(self, lines: list[str]) -> None:
        self._replacement = lines

    def insert_before(self, lines: list[str]) -> None:
        self._before += lines

    def insert_after(self, lines: list[str]) -> None:
        self._after += lines

    def insert_before_parent(self, lines: list[str]) -> None:
        if self.parent is None:
            self.change.hoisted += tuple(lines)
        else:
            self.parent.insert_before([reindented(line, self.newline, self.parent.newline) for line in lines])

    def insert_after_value(self, name: Any, lines: list[str]) -> None:
        self.change.followers += ((self.value(name), lines),)

    def infer(self, names: Any, facts: Any) -> None:
        if not isinstance(names, tuple):
            names, facts = (names,), (facts,)
        elif type(facts) is not tuple:
            facts = (facts,) * len(names)
        elif len(facts) != len(names):
            raise Decline(f"{len(names)} values cannot have {len(facts)} facts")
        for name, fact in zip(names, facts, strict=False):
            if fact is not None and name is not None:
                self.change.inferred += ((self.value(name), fact),)

    def redirect(self, index: int, name: Any, new_type: Any) -> None:
        operands = self.op.operands
        if not 0 <= index < len(operands) or not isinstance(name, str) or not _is_value(name):
            raise Decline(f"operand {index} cannot become `{spell(name)}`")
        self._edits.append((operands[index].offset, operands[index].offset + len(operands[index].name), name))
        if new_type is not None and (old := operands[index].value):
            from .restating import restated

            self._edits += restated(self.op, {old: spell(new_type)}, self.around.scopes)

    def retype_by(self, fact: str) -> None:
        self._edits += self.around.inference.usable(fact, self.op).restated(self.op)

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
        if message is None:
            return
        subject = self.match.subject
        if self.match.layout.is_part or subject.op is None:
            start, end = map(subject.offset, self.match.layout.extent)
        else:
            start = subject.op.name_start
            end = start + len(subject.op.name) + 2 * subject.op.is_generic
        self.change.findings += (Finding(severity, spell(message), start, end - start),)

    def set(self, hole: int, value: Any) -> None:
        if value != self.match.holes[hole]:
            self._edits += hole_edits(self.match, hole, value, self.aliases)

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
                    if change.edits[first:] and undefined_results(op, change.edits[first:]) != []:
                        change.needs_audit = True
        if not detach or region is None:
            return self.match.holes[hole]
        text = apply_edits(self.match.holes[hole], sorted(change.edits[edit_count:]), region.start)
        renames = {key(value.name): name for value, name in change.renames[rename_count:]}
        del change.edits[edit_count:]
        change.renames = change.renames[:rename_count]
        return rename_values(text, renames)

    def _region(self, hole: int) -> Region | None:
        slot = self.match.root_slot(hole)
        span = None if slot is None else self.match.layout.spans[slot]
        if span is None:
            return None
        start = self.match.subject.offset(span[0])
        for region in self.op.regions:
            if region.start == start:
                return region
        raise Decline("`each` needs a hole that holds one region")

    def finish(self) -> None:
        """Add this site's edits to the change."""
        match, edits = self.match, self._edits
        before: Sequence[str] = self._before
        after: Sequence[str] = self._after
        if match.layout.expansions and edits:
            edits = outside_aliases(match, edits, self.newline)
        lines = self._replacement
        if self.change.repeats_a_name:
            seen: dict[str, str] = {}
            before, lines, after = (
                without_repeats(before, seen),
                lines and without_repeats(lines, seen),
                without_repeats(after, seen),
            )
        if lines is not None:
            if edits:
                raise TypeError("`set` cannot change an op that is also rewritten or erased")
            edits, before, after = replacement_edits(match, before, lines, after)
            if not match.layout.is_part:
                self.change.replaced += (self.op,)
        if before or after:
            edits += insertions(self.op, before, after, self.newline)
        self.change.edits += edits
