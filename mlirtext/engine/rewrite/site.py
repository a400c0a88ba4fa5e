"""One match of a rule. The compiled rule calls a method here for each of its clauses."""

from collections.abc import Callable, Sequence
from typing import Any

from ...syntax.diagnostics import PastLimit, Severity, Unreadable
from ...syntax.regex import regex
from ...syntax.tokens import comments
from ...syntax.values import key, mentions
from ..errors import Decline
from ..ir.edits import Edit
from ..ir.lines import reindented
from ..ir.module import newline_of
from ..ir.nodes import Op, Region, Value, defining_op
from ..ir.view import View, region_tokens
from ..match.search import Match, Searcher
from .change import AT_ROOT, Change, Finding, OpChange, without_repeats
from .context import Context
from .definitions import Definitions
from .dictionaries import entry_spans
from .enclosing import enclosing_holes
from .holes import hole_edits, outside_aliases, part_replacement
from .locations import with_location
from .operators import Budget, equal
from .packs import respelled_packs, stem_for
from .spelling import EMPTY, region_text, spell

_is_stem = regex(r"[A-Za-z_$.][\w$.\-]*+").fullmatch
_is_value = regex(r"%[\w$.\-]++(?:#[0-9]++)?+").fullmatch

# The holes of a nested pattern that the rule has already bound: their numbers and their values.
Bound = tuple[tuple[int, Any], ...]


class Site(Budget):
    """`node` is the op, label or alias that matched. `reasons` say why earlier rules declined it."""

    parent: "Site | None" = None
    reasons: Sequence[str] = ()
    # Set once a clause has asked where the matched ops stand. If it then declines, other ops may still fit.
    has_asked_of_order = False
    # Each value that `retype` changes, with its old and its new type.
    _retypes: dict[Value, tuple[str | None, str]] | None = None
    definitions: Definitions | None = None
    # What `set` has given to holes of a pattern that names parts. Several may go into one dictionary.
    _set_parts: dict[int, Any] | None = None

    def __init__(self, match: Match, node: Op | None, view: View, context: Context, change: Change) -> None:
        self.match = match
        self.node = node
        self.view = view
        self.context = context
        self.change = change

    @property
    def op(self) -> Op:
        if self.node is None or not self.node.form.is_op:
            raise Decline("this text belongs to no op")
        return self.node

    @property
    def newline(self) -> str:
        return self.view.ask(newline_of, self.node) if self.node else "\n"

    @property
    def _own_text(self) -> str:
        return (self.match.subject if self.match.layout.fragment.parts is None else self.view.subject(self.op)).text

    def run(self, body: Callable[..., str | None]) -> str | None:
        """Run a rule here. Returns the reason if it declines."""
        try:
            return body(self, *self.match.holes)
        except PastLimit:
            raise
        except (Decline, Unreadable) as declined:
            return str(declined)

    def value(self, name: Any) -> Value:
        value = self.view.find_value(name, self.op)
        if value is None or value.op is None:
            raise Decline(f"`{spell(name)}` is not a value that is defined here")
        return value

    def fresh(self, stem: str, identity: tuple[Any, ...] = ()) -> str:
        """The name of a new value. Within one change, the same `identity` gives the same value."""
        change = self.change
        if identity and (known := change.fresh_by_identity.get((stem, identity))):
            change.repeats_a_name = True
            return known
        asked = stem
        if not (number := change.next_numbers.get(stem, 0)) and not _is_stem(stem):
            stem, number = "v", change.next_numbers.get("v", 0)
        name, change.next_numbers[stem] = self.op.block.region.scope.unused(stem, self.view.values, number)
        change.fresh[self.view.add_value(name)] = stem
        if identity:
            change.fresh_by_identity[asked, identity] = name
        return name

    def defined(self, call: tuple[Any, ...], stem: Any, template: Callable[[str], list[str]]) -> str:
        """The value that a define gives. `template` writes its ops, given the value's name."""
        if self.match.layout.is_part:
            raise Decline("a rule that matches a part cannot add ops")
        stem = spell(stem)
        if stem.startswith("%") and self.parent is not None:
            # A name from `fresh` is one value in all the nested rewrites, so its ops go before the outermost root.
            return self.parent.defined(call, stem, template)
        definitions = self.definitions = self.definitions or Definitions()
        if (name := definitions.by_call.get(spelling := repr(call))) is None:
            name = definitions.by_call[spelling] = stem if stem.startswith("%") else self.fresh(stem)
            definitions.unwritten[name] = template(name)
        return name

    def fact(self, name: str, names: Any) -> Any:
        """The fact of a value, or the facts of a list of values. None where there is none."""
        if isinstance(names, tuple):
            return tuple([self.fact(name, each) for each in names])
        return self.context.facts.read(name, self.view, self.op, self.view.find_value(names, self.node))

    def inside(self, searchers: tuple[Searcher, ...], bound: Bound) -> tuple[Any, ...] | None:
        """The holes of the nearest enclosing op that matches."""
        is_op = self.node is not None and self.node.form.is_op
        found = enclosing_holes(self.context, self.view, self.op, searchers) if is_op else ()
        return next((holes for holes in found if self.agrees(holes, bound)), None)

    def producer(self, name: Any, searchers: tuple[Searcher, ...], bound: Bound) -> tuple[Any, ...] | None:
        """The holes of the op that defines a value, if it matches. From then on it is one of the matched ops."""
        match, view, value = self.match, self.view, self.value(name)
        for searcher in searchers:
            op = view.producer(value, searcher.name)
            for found in searcher.matches_beside(op, self.op, match, view) if op else ():
                if self.agrees(found.holes, bound):
                    match.others = [*match.others, *found.others]
                    match.linked = [*(each for each in found.linked if each not in match.linked), *match.linked]
                    return found.holes
        return None

    def symbol(self, reference: Any, searchers: tuple[Searcher, ...], bound: Bound) -> tuple[Any, ...] | None:
        """The holes of the op that defines a symbol, if it matches."""
        from .lookups import symbol_holes

        holes = symbol_holes(self.context, self.view, self.op, spell(reference), searchers)
        return holes if holes is not None and self.agrees(holes, bound) else None

    def collect(self, token: Any, searchers: tuple[Searcher, ...], bound: Bound, count: int) -> list[tuple[Any, ...]]:
        """For each of `count` holes, the list of what it takes in the ops of a region."""
        from .lookups import matches_in

        found = [holes for holes in matches_in(self.view, self._region(token), searchers) if self.agrees(holes, bound)]
        return [tuple([holes[index] for holes in found]) for index in range(count)]

    def _region(self, token: Any) -> Region:
        if (region := self.view.region_in(token)) is None:
            raise Decline(f"`{spell(token)}` is not one region")
        return region

    def agrees(self, holes: tuple[Any, ...], bound: Bound) -> bool:
        return all(equal(self.view, holes[hole], value) for hole, value in bound)

    # Actions.

    def change_of(self, op: Op | None = None) -> OpChange:
        op = op or self.node
        if op not in self.change.ops:
            text = self._own_text if op is self.node or op is None else self.view.subject(op).text
            self.change.ops[op] = OpChange(text)  # type: ignore[index]
        return self.change.ops[op]  # type: ignore[index]

    def rewrite(self, lines: list[str]) -> None:
        match = self.match
        if match.layout.is_part:
            start, end = map(match.subject.offset, match.layout.extent)
            self.change_of().edits.append(part_replacement(match.subject.text, start, end, "".join(lines) or EMPTY))
        else:
            self.change_of().lines = with_location(match, lines)

    def insert_before(self, lines: list[str]) -> None:
        if lines:
            self.change_of().before += lines

    def insert_after(self, lines: list[str]) -> None:
        if lines:
            self.change_of().after += lines

    def insert_before_parent(self, lines: list[str]) -> None:
        if self.parent is None:
            self.change.hoisted += tuple(lines)
        else:
            lines = self.definitions.woven(lines) if self.definitions else lines
            moved = (reindented(self.view.with_regions(line), self.newline, self.parent.newline) for line in lines)
            self.parent.insert_before(list(moved))

    def insert_after_value(self, name: Any, lines: list[str]) -> None:
        self.change.followers += ((self.value(name), lines),)

    def insert_into(self, hole: int, lines: list[str]) -> None:
        """At the end of a region, but before a terminator."""
        token = self.match.holes[hole]
        # Braces with nothing in them may have been read as a dictionary.
        is_blank = isinstance(token, str) and "".join(token.split()) == "{}"
        ops = [] if is_blank else self.view.contents(self._region(token))
        if lines and ops:
            moved = [reindented(line, self.newline, self.view.ask(newline_of, ops[-1])) for line in lines]
            change = self.change_of(ops[-1])
            (change.before if ops[-1].form.info.is_terminator else change.after).extend(moved)
        elif lines:
            empty = self.view.with_regions(token)
            if "^" in empty:
                raise Decline("its region has a block label and no op")
            self.set(hole, region_text([*(comment for comment, _ in comments(empty)), *lines], self.newline))

    def infer(self, names: Any, facts: Any) -> None:
        if not isinstance(names, tuple):
            names, facts = (names,), (facts,)
        elif type(facts) is not tuple:
            facts = (facts,) * len(names)
        elif len(facts) != len(names):
            raise Decline(f"{len(names)} values cannot have {len(facts)} facts")
        pairs = zip(names, facts, strict=False)
        self.change.inferred += tuple(
            [(self.value(a), fact) for a, fact in pairs if fact is not None and a is not None]
        )

    def redirect(self, index: int, name: Any, new_type: Any) -> None:
        op = self.op
        if not 0 <= index < len(op.form.operands) or not isinstance(name, str) or not _is_value(name):
            raise Decline(f"operand {index} cannot become `{spell(name)}`")
        text = self._own_text
        tokens = [found.span() for found in region_tokens.finditer(text)]
        named = [item for item in mentions(text) if not any(start < item[1] < end for start, end in tokens)]
        old, offset = named[op.form.mentioned.index(op.form.operands[index])]
        self.change_of().edits.append((offset, offset + len(old), name))
        if new_type is not None:
            from .retyping import edits_for_operand

            self._add_edits(edits_for_operand(op, op.operands[index], spell(new_type), self.view))

    def retype_by(self, fact: str) -> None:
        from .retyping import edits_in_op, values_typed_in

        op, facts, view = self.op, self.context.facts, self.view
        # This declines if the facts of the function are incomplete.
        facts.read(fact, view, op, None)
        found = {value: facts.read(fact, view, op, value) for value in values_typed_in(op, view)}
        types: dict[Value, tuple[str | None, str]] = {
            each: (None, spell(new)) for each, new in found.items() if new is not None
        }
        if types:
            self._add_edits(edits_in_op(op, types, view))

    def retype(self, names: Any, old: Any, new: Any) -> None:
        if not equal(self.view, old, spell(new)):
            values = [self.value(name) for name in (names if isinstance(names, tuple) else (names,))]
            self._retypes = (self._retypes or {}) | dict.fromkeys(values, (spell(old), spell(new)))

    def _add_edits(self, edits: Sequence[tuple[Op, Edit]]) -> None:
        """Text that the rule replaces anyway is left to the rule."""
        taken = {op: [edit[:2] for edit in change.edits] for op, change in self.change.ops.items()}
        for op, edit in edits:
            change = self.change_of(op)
            if change.lines is None and not any(start <= edit[0] < end for start, end in taken.get(op, ())):
                change.edits.append(edit)

    def replace(self, old: Any, new: Any) -> None:
        olds, news = (side if isinstance(side, tuple) else (side,) for side in (old, new))
        if len(olds) != len(news):
            raise Decline(f"{len(olds)} values cannot be replaced with {len(news)}")
        for name, replacement in zip(olds, news, strict=True):
            if not isinstance(replacement, str) or not _is_value(replacement):
                raise Decline(f"`{spell(replacement)}` is not a value")
            if key(name) != key(replacement):
                self.change.replacements += ((self.value(name), replacement),)

    def erase(self, name: Any) -> None:
        value = self.value(name[0] if isinstance(name, tuple) and name else name)
        self.view.is_repeatable &= value.op in self.view.known
        op = defining_op(value)
        if op is None:
            raise Decline(f"`{spell(name)}` is a block argument")
        if op is self.op:
            self.rewrite([])
        elif op not in self.change.erased:
            self.change.erased += (op,)

    def report(self, severity: Severity, message: Any) -> None:
        if message is None:
            return
        offset, length = AT_ROOT, 1
        if self.match.layout.is_part:
            extent = self.extent()
            offset, length = extent.start, len(extent)
        elif self.parent:
            self.view.is_repeatable = False
            offset, length = self.view.module.name_span(self.op)
        self.change.findings += (Finding(severity, self.view.with_real_names(spell(message)), offset, length),)

    def extent(self) -> range:
        """Where the match is in the chunk. In an op that has changed, that is known no better than where the op is."""
        node, subject = self.node, self.match.subject
        self.view.is_repeatable = False
        start, end = map(subject.offset, self.match.layout.extent)
        if node is None:
            return range(start, end)
        if node.place or node.is_new:
            return range(int(node.order), int(node.order) + 1)
        tokens = [*zip(region_tokens.finditer(subject.text), node.regions, strict=False)]
        bases = [(0, node.home.start), *((token.end(), region.source.end) for token, region in tokens)]

        def in_chunk(offset: int) -> int:
            own, source = max(base for base in bases if base[0] <= offset)
            return source + self.view.real_length(subject.text[own:offset])

        return range(in_chunk(start), in_chunk(end))

    def set(self, hole: int, value: Any) -> None:
        if value == self.match.holes[hole]:
            return
        if self.match.layout.fragment.parts is None:
            self.change_of().edits += hole_edits(self.match, hole, value, self.view.aliases)
        else:
            self._set_parts = (self._set_parts or {}) | {hole: value}

    def finish(self) -> None:
        """Complete this site's part of the change, once the rule's clauses have run."""
        match = self.match
        if self._set_parts:
            from .parts import part_edits

            self.change_of().edits += part_edits(match, self._set_parts, self.view, lambda: self.newline)
        if self._retypes:
            from .retyping import edits_everywhere

            self._add_edits(edits_everywhere(self._retypes, self.view))
        if self.definitions:
            self.definitions.write(self.change, self.change_of(), is_nested=self.parent is not None)
        change = self.change.ops.get(self.node)  # type: ignore[arg-type]
        if change is None:
            return
        change.is_nested = self.parent is not None
        if match.layout.expansions and change.edits and match.layout.fragment.parts is None:
            change.edits = outside_aliases(match, change.edits, lambda: self.newline)
        if self.change.repeats_a_name:
            seen: dict[str, str] = {}
            change.before = without_repeats(change.before, seen)
            change.lines = change.lines and without_repeats(change.lines, seen)
            change.after = without_repeats(change.after, seen)
        if change.lines is not None:
            self._keep_dictionaries(change.lines)
        if match.layout.has_packs and not match.layout.is_part:
            members = {self.view.name_of(result): result for result in self.op.results if "#" in result.name}
            replaced = {value for value, _ in self.change.replacements}
            renamed = respelled_packs(change, members, lambda member: self.fresh(self.view.ask(stem_for, member)))
            self.change.replacements += tuple([pair for pair in renamed if pair[0] not in replaced])

    def _keep_dictionaries(self, lines: Sequence[str]) -> None:
        """Decline rather than drop, or pass over, a dictionary that the pattern does not mention."""
        match = self.match
        for op, subject, layout in ((self.op, match.subject, match.layout), *match.others):
            if layout.fragment.parts is not None:
                from .parts import check_all_named

                check_all_named(subject, self.view)
            for start, end in layout.dictionaries:
                dictionary = subject.text[subject.offset(start) : subject.offset(end)]
                if entry_spans(dictionary) and not any(dictionary in line for line in lines):
                    raise Decline(f"it is unclear what becomes of `{dictionary}` on `{op.name}`")
