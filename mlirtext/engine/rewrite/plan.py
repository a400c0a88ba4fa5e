"""A change that has passed the gate, as steps that refer to ops and values by their place in a list.

With the list of another op, for which the guards gave the same answers, the same plan changes that op.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from ...syntax.tokens import comments
from ..errors import Decline
from ..ir.editing import erase_op, insert_op, replace_uses, update_op
from ..ir.forms import Form
from ..ir.module import Module
from ..ir.nodes import AFTER, BEFORE, CHANGED, Op, Value
from ..ir.printer import Printer
from ..ir.replay import Known, picker
from .draft import ABOVE, BLOCK_START, OWN_RANK, Draft, Line, NewOp, note
from .extras import Extras
from .gate import Gate
from .naming import give_names
from .rule import Rule
from .site import Site
from .suspects import Suspect
from .type_changes import TypeChange, type_changes

# Further places for a step: in the anchor's place as a new op, after the op of the step before, after a definition.
# `_UNLESS_UNDOING` is before the anchor, unless the op would only undo the conversion that gave its operand.
# `_IF_NEEDED` is after it, for a conversion that can be held back until it is known to keep a user.
_REWRITTEN, _NEXT, _FOLLOWING, _UNLESS_UNDOING, _IF_NEEDED = range(AFTER + 1, AFTER + 6)
# Keys of `Form.memo`: the types that an op of that form converts between, and the same the other way round.
_CONVERTS, _UNDOES = object(), object()

# The place in the list of the anchor, where the op goes, its form, and what picks its values from the list.
Step = tuple[int, int, Form, Callable[[Known], Sequence[Value]]]
# For the result of each conversion that is held back: its form, its values, and the op that it is to follow.
Held = dict[Value, tuple[Form, Sequence[Value], Op]]


class NoChange(Decline):
    def __init__(self) -> None:
        super().__init__("it would change nothing")


def plan_for(rule: Rule, site: Site) -> "Plan":
    """Raises `Decline` if the change is not safe."""
    assert site.node is not None
    draft = Draft(site.change, site.node, site.view)
    if draft.is_empty:
        raise NoChange
    gate = Gate(draft, rule, site.match)
    gate.check()
    # A part is changed wherever it stands, and so at both ends of every value.
    changes = [] if site.match.layout.is_part else type_changes(gate, must_keep=site.context.keeps_types)
    if "//" in draft.text or draft.dropped or any("//" in op.form.template for op in gate.removed):
        _rescue_comments(draft, gate.removed)
    give_names(gate)
    return Plan(gate, changes)


def _rescue_comments(draft: Draft, removed: list[Op]) -> None:
    """Each comment that the change would drop goes on a line of its own, above the op that it was in."""
    printer, kept = Printer(draft.view.module), Counter([comment for comment, _ in comments(draft.text)])
    for op in removed:
        texts = [*op.form.pieces, *(printer.region_text(region) for region in op.regions if region in draft.dropped)]
        lost = []
        for comment, _ in (each for text in texts for each in comments(text)):
            kept[comment] -= 1
            lost += [comment] * (kept[comment] < 0)
        draft.new_ops[:0] = [NewOp(note(each), Line(each, op, ABOVE), (ABOVE, -1, at)) for at, each in enumerate(lost)]


class Plan:
    """`stems` are those of the fresh values, which come last in the list. `growth` is how much text it adds."""

    __slots__ = (
        "_erased", "_extras", "_names", "_replacements", "_steps", "growth", "matched", "released", "removed",
        "rule", "shared", "stems",
    )  # fmt: skip

    def __init__(self, gate: Gate, changes: list[TypeChange]) -> None:
        draft, view = gate.draft, gate.view
        known = view.known
        self.rule = gate.rule
        self.stems = tuple(draft.change.fresh.values())
        known += draft.change.fresh
        places: dict[Any, int] = {each: place for place, each in reversed([*enumerate(known)])}

        def place_of(thing: Any) -> int:
            if thing not in places:
                view.is_repeatable = False
                places[thing] = len(known)
                known.append(thing)
            return places[thing]

        new_ops = _in_order(draft)
        self._steps: list[Step] = []
        for index, new in enumerate(new_ops):
            previous = new_ops[index - 1] if index else None
            anchor, where = _placement(new, previous, draft)
            values = [place_of(draft.real.get(value, value)) for value in new.op.values]
            self._steps.append((place_of(anchor), where, new.op.form, picker(values)))
        self._replacements = [(place_of(old), place_of(new)) for old, new in gate.replacements.items()]
        self._erased = [place_of(op) for op in draft.erased if not draft.is_dropped(op)]
        self._names = {new.op.name for new in new_ops}
        # The other ops of the pattern, and the operands that the root no longer has: their ops may now be unused.
        self.matched = [place_of(op) for op, _, _ in gate.match.others]
        rewritten = [op for op, change in draft.change.ops.items() if change.lines is not None]
        self.released = [place_of(value) for op in rewritten for value in op.operands]
        # The ops that go, and the values that go or whose uses do.
        lost = [op.values[index] for op in gate.removed for index in op.form.definitions]
        lost = [value for value in lost if value not in gate.definers and gate.is_lost(value)]
        self.removed = [*map(place_of, [*lost, *gate.replacements]), *self._erased]
        # Of two equal ops the first stays, and what is in the root's regions comes before what follows the root.
        shared = [gate.definers.get(value) for value in draft.change.shared]
        in_text_order = sorted(new_ops, key=lambda new: new.anchor is draft.root and new.rank > OWN_RANK)
        ops = [new.op for new in in_text_order if new in shared and not new.regions]
        self.shared = [(place_of(draft.real.get(op.values[0], op.values[0])), op.form) for op in ops]
        self.growth = len(draft.text) - sum([len(op.form.template) for op in gate.removed])
        extras = Extras(gate, new_ops, changes)
        self._extras = extras if extras.are_needed else None
        # Extras count on an op for each step.
        for value, *types in () if self._extras else draft.change.converted:
            if (cast := gate.definers.get(value)) and not cast.regions and len(cast.op.values) == 2:
                self._mark_conversion(new_ops.index(cast), types, place_of(draft.real[cast.op.values[1]]))

    def _mark_conversion(self, step: int, types: list[str], operand: int) -> None:
        anchor, where, form, pick = self._steps[step]
        form.memo[_CONVERTS], form.memo[_UNDOES] = types, types[::-1]
        if where == BEFORE:
            self._steps[step] = anchor, _UNLESS_UNDOING, form, pick
            self.released.append(operand)
        elif where == AFTER and step == len(self._steps) - 1 and not self._erased:
            self._steps[step] = anchor, _IF_NEEDED, form, pick

    def apply(
        self, known: Known, module: Module, written: list[Op], suspects: list[Suspect], held: Held | None = None
    ) -> None:
        """Change the IR, and add the ops that are new or have new text to `written`.

        With `held`, the IR is not whole until `insert_held` is called.
        """
        if extras := self._extras:
            extras.before_steps(known, suspects)
        if self._replacements:
            replace_uses({known[old]: known[new] for old, new in self._replacements}, written)
        for anchor, where, form, pick in self._steps:
            if where == BEFORE:
                op = insert_op(form, pick(known), known[anchor], BEFORE)
            elif where == _UNLESS_UNDOING:
                values = pick(known)
                source = held.get(values[1]) if held else None
                if source is None and (definer := values[1].op) and definer.is_new:
                    source = definer.form, definer.values, definer
                if source and source[0].memo.get(_CONVERTS) == form.memo[_UNDOES]:
                    known[known.index(values[0])] = source[1][1]
                    continue
                op = insert_op(form, values, known[anchor], BEFORE)
            elif where == _IF_NEEDED:
                values = pick(known)
                if held is not None and values[0].users:
                    held[values[0]] = form, values, known[anchor]
                    continue
                op = insert_op(form, values, known[anchor], AFTER)
            elif where in (CHANGED, _REWRITTEN):
                op = known[anchor]
                update_op(op, form, pick(known))
                if where == _REWRITTEN:
                    op.is_new = True
            else:
                beside = known[anchor] if where == AFTER else op if where == _NEXT else known[anchor].op
                op = insert_op(form, pick(known), beside, AFTER)
            written.append(op)
        if extras:
            extras.after_steps(known, written, len(written) - len(self._steps), suspects)
        for place in self._erased:
            erase_op(known[place], module.trailing_comments)
        if module.written is not None:
            module.written |= self._names


def insert_held(held: Held, written: list[Op]) -> None:
    """Insert the conversions that still have a user."""
    for value, (form, values, anchor) in held.items():
        if value.users:
            written.append(insert_op(form, values, anchor, AFTER))
        else:
            value.op = None


def _in_order(draft: Draft) -> list[NewOp]:
    """The order in which to put the ops in: anchor by anchor, and last what follows a definition."""
    new_ops = [new for new in draft.new_ops if not draft.is_dropped(new.anchor)]
    return sorted(new_ops, key=lambda new: new.follows is not None) if draft.change.followers else new_ops


def _placement(new: NewOp, previous: NewOp | None, draft: Draft) -> tuple[Op | Value, int]:
    if new.rank == OWN_RANK:
        return new.anchor, CHANGED if draft.change.ops[new.anchor].lines is None else _REWRITTEN
    if new.rank[0] == BLOCK_START or (new.follows is None and new.rank < OWN_RANK):
        return new.anchor, BEFORE
    if (
        previous
        and previous.anchor is new.anchor
        and previous.rank[:-2] == new.rank[:-2]
        and previous.follows is new.follows
    ):
        return new.anchor, _NEXT
    return (new.follows, _FOLLOWING) if new.follows else (new.anchor, AFTER)
