"""A change that has passed the gate, as steps that refer to ops and values by their place in a list.

With the list of another op, for which the guards gave the same answers, the same plan changes that op.
"""

from collections import Counter
from collections.abc import Callable, Sequence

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
from .reuse import CONVERTS, Held, Reuse, value_instead
from .rule import Rule
from .site import Site
from .suspects import Suspect
from .type_changes import TypeChange, type_changes

# Further places for a step: in the anchor's place as a new op, after the op of the step before, after a definition.
# `_IF_NEEDED` is after the anchor, for a conversion that can be held back until it is known to keep a user.
_REWRITTEN, _NEXT, _FOLLOWING, _IF_NEEDED = range(AFTER + 1, AFTER + 5)

# The place in the list of the anchor, where the op goes, its form, what picks its values from the list, and what may
# make it needless.
Step = tuple[int, int, Form, Callable[[Known], Sequence[Value]], Reuse | None]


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
        self.rule = gate.rule
        self.stems = tuple(draft.change.fresh.values())
        view.known += draft.change.fresh
        place_of = view.place_of
        new_ops = _in_order(draft)
        self._steps: list[Step] = []
        for index, new in enumerate(new_ops):
            previous = new_ops[index - 1] if index else None
            anchor, where = _placement(new, previous, draft)
            values = [place_of(draft.real.get(value, value)) for value in new.op.values]
            self._steps.append((place_of(anchor), where, new.op.form, picker(values), None))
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
        if self._extras is None and (draft.change.converted or draft.change.shared):
            for step, new in enumerate(new_ops):
                if len(new.op.form.results) == 1 and not new.regions:
                    self._mark_if_optional(step, [draft.real.get(each, each) for each in new.op.values], gate)

    def _mark_if_optional(self, step: int, values: list[Value], gate: Gate) -> None:
        (anchor, where, form, pick, _), change, result = self._steps[step], gate.draft.change, values[0]
        types = next((types for each, *types in change.converted if each is result and len(values) == 2), None)
        if types:
            form.memo[CONVERTS] = types
        is_shared = result in change.shared and "//" not in form.template
        # Only later steps can be given another value in the place of a result.
        is_local = result in change.fresh and result not in gate.replacements.values()
        if types and where == AFTER and step == len(self._steps) - 1 and not self._erased:
            self._steps[step] = anchor, _IF_NEEDED, form, pick, None
        elif is_local and where in (BEFORE, AFTER, _NEXT):
            undoes = types[::-1] if types and where == BEFORE else None
            self._steps[step] = anchor, where, form, pick, Reuse(undoes, is_shared) if undoes or is_shared else None
            self.released += [gate.view.place_of(values[1])] if undoes else []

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
        for anchor, where, form, pick, reuse in self._steps:
            values = pick(known)
            if where != _NEXT:
                op = known[anchor].op if where == _FOLLOWING else known[anchor]
            if where in (CHANGED, _REWRITTEN):
                update_op(op, form, values)
                if where == _REWRITTEN:
                    op.is_new = True
            elif reuse and (value := value_instead(reuse, form, values, op, module, held)):
                known[known.index(values[0])] = value
                continue
            elif where == _IF_NEEDED and held is not None and values[0].users:
                held[values[0]] = form, values, op
                continue
            else:
                op = insert_op(form, values, op, BEFORE if where == BEFORE else AFTER)
            written.append(op)
        if extras:
            extras.after_steps(known, written, len(written) - len(self._steps), suspects)
        for place in self._erased:
            erase_op(known[place], module.trailing_comments)
        if module.written is not None:
            module.written |= self._names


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
