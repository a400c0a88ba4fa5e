"""The one check that every change passes, whichever clauses made it. It raises `Decline` with the reason.

It asks the IR through the view, so an op for which the decision is replayed has passed the same check.
"""

from itertools import islice

from ...syntax.values import key
from ..errors import Decline
from ..ir.dominance import (
    TOO_EARLY,
    is_graph,
    is_isolated,
    is_used_before_defined,
    obstacle_to_use,
    op_dominates,
    value_lost_by,
)
from ..ir.effects import is_within
from ..ir.forms import LABEL, NO_REGION, NOTE, Form, successors
from ..ir.module import Module
from ..ir.nodes import Op, Region, Value, defining_op, region_of
from ..ir.reader import nodes_in, users_of, walk
from ..match.search import Match
from .draft import BELOW, OWN_RANK, Draft, NewOp
from .memory import check_memory
from .rule import Rule

_MANY_USERS = 32


class Gate:
    """After `check`, `replacements` has each value whose uses go to another, and `new_values` those without a name."""

    def __init__(self, draft: Draft, rule: Rule, match: Match) -> None:
        self.draft = draft
        self.rule = rule
        self.match = match
        self.view = draft.view
        self.module = draft.view.module
        self.removed = draft.updated + draft.erased
        # For each value of the IR, or fresh one, that the text defines: the op that does.
        self.definers: dict[Value, NewOp] = {}
        self.definition_indexes: dict[Value, int] = {}
        self.new_values: list[Value] = []
        self.replacements: dict[Value, Value] = {}

    def check(self) -> None:
        draft = self.draft
        self._find_definitions()
        if draft.change.replacements:
            self._find_replacements()
        for new in draft.new_ops:
            self._check_uses(new)
        for old, value in self.replacements.items():
            self._check_replacement(old, value)
        self._check_lost_values()
        self._check_hidden_users()
        self._check_control_flow()
        self._check_exemptions()
        check_memory(draft, self.match, self.removed)

    def _decline(self, value: Value, problem: str) -> Decline:
        return Decline(f"`{self.view.name_of(self.draft.real.get(value, value))}` {problem}")

    # Definitions.

    def _find_definitions(self) -> None:
        """A value keeps its identity, and so its users, if the op that takes the place of its definition defines it."""
        draft, fresh = self.draft, self.draft.change.fresh
        for new in draft.new_ops:
            form, values = new.op.form, new.op.values
            for index in form.definitions if form.is_op or new.rank != OWN_RANK else ():
                stand_in = values[index]
                old = self.view.values.get(key(stand_in.name))
                is_pack = "#" in stand_in.name
                if old in self.definers:
                    raise self._decline(stand_in, "would be defined twice")
                stays = old and old.op is new.anchor and new.follows is None and old.op in self.removed
                if old and (stays or (old in fresh and not is_pack)):
                    real = old
                elif old is None or old in fresh or old.op in self.removed or self._is_in_a_region(old):
                    real = stand_in
                    self.new_values.append(stand_in)
                    if old and old.op in self.removed:
                        self.replacements[old] = stand_in
                elif old.op is None and (index, NO_REGION) in form.arguments:
                    # The parameter of an unknown op without a body was taken for a use of nothing. It hides no name.
                    real = stand_in
                    self.view.is_repeatable = False
                else:
                    raise self._decline(old, "would be defined twice")
                draft.real[stand_in] = real
                self.definers[real], self.definition_indexes[real] = new, index
        for new in draft.new_ops:
            if new.follows and (definer := self.definers.get(new.follows)) and new.rank[0] == OWN_RANK[0]:
                new.rank = definer.rank + new.rank[2:]
            elif new.follows and new.follows.op in draft.erased:
                raise self._decline(new.follows, "is no longer defined")

    def _is_in_a_region(self, value: Value) -> bool:
        """Whether the text that defines it is a copy of a region's, and not of an op beside the root."""
        op = value.op
        regions = self.view.regions
        return op is not None and (
            any(each.block.region in regions for each in (op, *op.ancestors()))
            or obstacle_to_use(value, self.draft.root) is not None
        )

    def _find_replacements(self) -> None:
        draft = self.draft
        defined = {key(stand_in.name): real for stand_in, real in draft.real.items() if real in self.definers}
        for old, name in draft.change.replacements:
            value = defined.get(key(name)) or self.view.find_value(name, draft.root)
            if value is None or (value in draft.change.fresh and value not in self.definers):
                raise Decline(f"`{name}` would not be defined outside its region")
            self.replacements[old] = value
        for old, value in self.replacements.items():
            # In an `each`, one op's result may be replaced by that of another, which is replaced in its turn.
            for _ in self.replacements:
                if value in self.replacements and self.is_lost(value):
                    value = self.replacements[old] = self.replacements[value]

    def is_lost(self, value: Value) -> bool:
        op = value.op
        if op is None or value in self.definers:
            return False
        return (op in self.removed and (op.form.is_op or op in self.draft.erased)) or self.draft.is_dropped(op)

    # Uses.

    def _check_uses(self, new: NewOp) -> None:
        op = new.op
        for index in op.form.uses:
            self._check_use(op.values[index], new)
        for node in walk(self.draft.own_regions(new)) if op.regions else ():
            for index in node.form.uses:
                self._check_nested_use(node.values[index], node, new)

    def _check_nested_use(self, value: Value, user: Op, new: NewOp) -> None:
        if value.op is None or (value.op in self.draft.by_op and defining_op(value)):
            if isolated := next(filter(is_isolated, user.ancestors()), None):
                raise self._decline(value, f"cannot be seen in `{isolated.name}`, which is isolated from above")
            self._check_use(value, new)
        elif (problem := obstacle_to_use(value, user)) and not self._was_used_early(
            value, problem, region_of(value) or user.block.region
        ):
            raise self._decline(value, problem)

    def _was_used_early(self, stand_in: Value, problem: str, region: Region) -> bool:
        """Whether the input uses the value before its definition too. That shows an unknown region to be a graph."""
        old = self.view.values.get(key(stand_in.name))
        self.view.is_repeatable = False
        owner = region.op
        info = None if owner is None else owner.form.info
        may_be_graph = info is None or info.is_graph or info.is_maybe_graph or not info.is_declared
        return problem is TOO_EARLY and may_be_graph and old is not None and is_used_before_defined(old)

    def _check_use(self, stand_in: Value, new: NewOp) -> None:
        draft = self.draft
        value = draft.real.get(stand_in)
        change = draft.change.ops.get(new.anchor)
        is_as_written = change and (change.is_nested or (change.lines is None and new.rank == OWN_RANK))
        if is_as_written and value in self.replacements:
            # The rule did not choose this use, so it is replaced like any other.
            value = self.replacements[value]
            new.op.values = [value if each is stand_in else each for each in new.op.values]
        problem = self._obstacle(value, new)
        if problem is TOO_EARLY and (
            self._was_used_early(stand_in, problem, new.anchor.block.region) or is_graph(new.anchor.block.region)
        ):
            return
        if problem:
            raise self._decline(stand_in, problem)

    def _obstacle(self, value: Value | None, new: NewOp) -> str | None:
        """Why a new op cannot use a value."""
        anchor = new.anchor
        definer = value and self.definers.get(value)
        if value and definer and not (definer.rank == OWN_RANK and value.op is definer.anchor is not anchor):
            return self._obstacle_from(definer, anchor, new.rank)
        if value is None or (definer is None and (value in self.draft.change.fresh or self.is_lost(value))):
            return f"would not be defined where `{new.op.name}` uses it"
        if value in [anchor.values[index] for index in anchor.form.uses]:
            return None
        if value.op is anchor:
            return None if defining_op(value) and new.rank > OWN_RANK else TOO_EARLY
        problem = self.view.ask(obstacle_to_use, value, anchor)
        if problem and anchor in self.removed and not (value.op and is_within(value.op, anchor)):
            # The old op's regions used the value already, so the change makes nothing worse.
            self.view.is_repeatable = False
            return None if any(is_within(user, anchor) for user in users_of(value)) else problem
        return problem

    def _obstacle_from(self, definer: NewOp, user: Op, rank: tuple[int, ...] = OWN_RANK) -> str | None:
        """Why what `definer` defines cannot be used at `user`, or beside it at `rank`."""
        anchor = definer.anchor
        if anchor is user:
            return None if definer.rank < rank else TOO_EARLY
        # An op that `each` has met is in the same place in every replay.
        self.view.is_repeatable &= user.parent is anchor and user in self.view.known and not anchor.form.is_function
        if not (definer.rank < OWN_RANK if is_within(user, anchor) else op_dominates(anchor, user)):
            return TOO_EARLY
        between = (op for op in user.ancestors() if not is_within(anchor, op) or op is anchor)
        isolated = next(filter(is_isolated, between), None)
        return f"cannot be seen in `{isolated.name}`, which is isolated from above" if isolated else None

    def _check_replacement(self, old: Value, value: Value) -> None:
        problem = None
        if (definer := self.definers.get(value)) is None:
            if self.is_lost(value):
                problem = "would not be defined outside its region" if self._is_still_used(old) else None
            else:
                problem = self.view.ask(_obstacle_to_replacing, old, value)
        elif definer.anchor is not old.op or definer.op.form.arguments or old.op.form.arguments:
            self.view.is_repeatable = False
            is_argument = value not in map(self.draft.real.get, definer.op.results) and definer.op.form.is_op
            for user in users_of(old):
                if user not in self.removed and not self.draft.is_dropped(user):
                    is_in_scope = any(each.block.region in definer.regions for each in (user, *user.ancestors()))
                    problem = problem or (
                        (None if is_in_scope else "would not be defined outside its region")
                        if is_argument
                        else self._obstacle_from(definer, user)
                    )
        if problem:
            raise self._decline(value, f"{problem}, in the place of `{self.view.name_of(old)}`")

    def _is_still_used(self, value: Value) -> str | None:
        """The name of an op that uses the value and is not changed."""
        if self.view.is_repeatable or not self.draft.dropped:
            return self.view.ask(_other_user, value, *self.removed, *walk(self.draft.dropped))
        users = (user for user in users_of(value) if user not in self.removed and not self.draft.is_dropped(user))
        return next((user.name for user in users), None)

    def _check_lost_values(self) -> None:
        for op in self.removed:
            for index in op.form.definitions:
                value = op.values[index]
                if value not in self.replacements and self.is_lost(value) and (user := self._is_still_used(value)):
                    raise self._decline(value, f"is still used by `{user}`")

    def _check_hidden_users(self) -> None:
        for op in filter(None, (*self.removed, *(old.op for old in self.replacements))):
            for index, user in (op.form.hidden_users or {}).items():
                if (value := op.values[index]) in self.replacements or self.is_lost(value):
                    raise self._decline(value, f"may be used by `{user}`; a declaration of that op would tell")

    # Blocks and comments.

    def _check_control_flow(self) -> None:
        new_forms: dict[Op, list[Form]] = {}
        for new in self.draft.new_ops:
            form, anchor = new.op.form, new.anchor
            if new.rank[0] == BELOW and anchor.form.info.is_terminator and self._still_ends_its_block(anchor):
                raise Decline(f"no op can follow `{anchor.name}`, which ends its block")
            if form.info.is_terminator and not anchor.form.info.is_terminator and not self._ends_a_block(new):
                raise Decline(f"`{form.name}` must end its block, and another op would follow it")
            if "^" in form.template and form.is_op and not set(successors(form)) <= set(successors(anchor.form)):
                new_forms[anchor] = [each.op.form for each in self.draft.new_ops if each.anchor is anchor]
        for op in self.draft.erased:
            is_lost = op.form.info.is_terminator and not any(new.anchor is op for new in self.draft.new_ops)
            if is_lost and self.view.ask(_ends_a_function, op):
                raise Decline(f"a function's block would have no terminator without `{op.name}`")
        for anchor, forms in new_forms.items():
            self.view.is_repeatable = False
            region = anchor.block.region
            labels = [form for form in forms + [node.form for node in nodes_in(region)] if form.name == LABEL]
            names = [successors(label)[0] for label in labels]
            for name in (name for form in forms for name in successors(form)):
                if names.count(name) != 1:
                    raise Decline(f"there would be {'no block' if name not in names else 'two blocks'} `{name}`")
            if not any(form.name == LABEL for form in forms) and (value := value_lost_by(region, {anchor: forms})):
                raise Decline(f"`{value.name}` would no longer be defined on every path to its uses")

    def _ends_a_block(self, terminator: NewOp) -> bool:
        anchor = terminator.anchor
        beside = [new for new in self.draft.new_ops if new.anchor is anchor and new.op.form.name != NOTE]
        if later := [new for new in beside if new.rank > terminator.rank]:
            return min(later, key=lambda new: new.rank).op.form.name == LABEL
        if terminator.rank < OWN_RANK and anchor not in self.removed:
            return False
        return self.view.ask(_is_last_but_for, anchor, *self.draft.erased)

    def _still_ends_its_block(self, anchor: Op) -> bool:
        forms = [new.op.form for new in self.draft.new_ops if new.anchor is anchor and new.rank >= OWN_RANK]
        is_terminator = anchor not in self.removed or forms[0].info.is_terminator
        return is_terminator and not any(form.name == LABEL for form in forms)

    def _check_exemptions(self) -> None:
        module, draft, view = self.module, self.draft, self.view
        for op in self.removed:
            for word in op.form.doubts:
                if word not in draft.text and word not in self.match.pattern.literals:
                    raise Decline(f"`{word}` may be another op on the same line")
        if module.expected and any(view.ask(is_expected_on, module, op) for op in draft.erased):
            raise Decline("an `expected-` comment is about an op that would go")
        if module.skips:
            names = (self.rule.name, self.rule.origin)
            if any(view.ask(is_skipped, module, op, names) for op in self.removed) or any(
                view.ask(_has_skipped_user, module, old, names) for old in self.replacements
            ):
                raise Decline("it would change an op that a `mlirtext: skip` comment exempts")


def _obstacle_to_replacing(old: Value, new: Value) -> str | None:
    for user in users_of(old):
        if problem := obstacle_to_use(new, user):
            is_graph_region = problem is TOO_EARLY and (obstacle_to_use(old, user) or is_used_before_defined(new))
            # A name that nothing defines was in the text already, and is no worse off.
            if not is_graph_region and new.op is not None:
                return problem
    return None


def _other_user(value: Value, *ops: Op) -> str | None:
    # A constant may have a user for each op of a long chain, and be asked about after each of them goes.
    users = [user for user in islice(users_of(value), _MANY_USERS + len(ops)) if user not in ops]
    return min(users, key=lambda user: user.order).name if users else None


def _is_last_but_for(op: Op, *erased: Op) -> bool:
    node, head = op.next, op.block.region.head
    while node is not head and (node.form.name == NOTE or node in erased):
        node = node.next
    return node is head or node.form.name == LABEL


def _ends_a_function(op: Op) -> bool:
    parent = op.parent
    return parent is not None and (parent.form.info.is_function or parent.name.endswith("func"))


def is_expected_on(module: Module, op: Op) -> bool:
    return not op.is_new and module.expected.on(op.home.start, op.home.end)


def is_skipped(module: Module, op: Op, names: tuple[str, ...]) -> bool:
    return not op.is_new and module.skips.cover(int(op.order), names)


def _has_skipped_user(module: Module, value: Value, names: tuple[str, ...]) -> bool:
    return any(is_skipped(module, user, names) for user in users_of(value))
