"""What few plans need besides their steps: regions to move, comments, changed types, and flags to set on the module."""

from ...syntax.symbols import referenced
from ...syntax.tokens import comments
from ..ir.editing import adopt, drop_regions, give_regions, replace_uses
from ..ir.forms import ALIAS, LABEL, NOTE, successors
from ..ir.lines import may_speak_of_an_op
from ..ir.nodes import Op
from ..ir.printer import Printer, surely_an_op
from ..ir.reader import users_of, walk
from ..ir.replay import Known
from .draft import OWN_RANK, Draft, NewOp
from .gate import Gate
from .suspects import Suspect
from .type_changes import TypeChange


class Extras:
    """`new_ops` are in the order of the plan's steps."""

    def __init__(self, gate: Gate, new_ops: list[NewOp], changes: list[TypeChange]) -> None:
        draft, view = gate.draft, gate.view
        self._module = gate.module
        moving = [
            (step, new)
            for step, new in enumerate(new_ops)
            if new.comment or new.regions != (new.anchor.regions if new.rank == OWN_RANK else ())
        ]
        # Only a plan for this one op may hold on to what was read from its text.
        needs_draft = bool(gate.new_values) or any(new.regions or new.comment for _, new in moving)
        self._draft = draft if needs_draft else None
        self._moving = moving if needs_draft else []
        self._emptied = [] if needs_draft else [step for step, _ in moving]
        view.is_repeatable &= not needs_draft
        self._changes = [
            (view.place_of(each.value), view.place_of(gate.replacements.get(each.value, each.value)), each.old, step)
            for each in changes
            for step in ([new_ops.index(each.user)] if each.user else [None])
        ]
        self._is_stale = self._needs_check = self._changes_branches = False
        for new in new_ops:
            form = new.op.form
            self._is_stale |= form.name == ALIAS or (form.name == LABEL and new.rank != OWN_RANK)
            self._needs_check |= form.name in (ALIAS, LABEL, NOTE) or not surely_an_op(form.template)
        if "//" in draft.text:
            self._needs_check = True
            old_text = "".join([op.form.template for op in gate.removed])
            self._is_stale |= any(may_speak_of_an_op(each) and each not in old_text for each, _ in comments(draft.text))
        if "^" in draft.text or any("^" in op.form.template for op in gate.removed):
            self._changes_branches = any(successors(op.form) for op in (*gate.removed, *(new.op for new in new_ops)))
        self._references: frozenset[str] | None = None
        if "@" in draft.text or draft.dropped or any("@" in op.form.template for op in gate.removed):
            old = [op.form.template for op in gate.removed] + [*map(Printer(gate.module).region_text, draft.dropped)]
            if (after := referenced(draft.text)) != referenced("\n".join(old)):
                self._references = after

    @property
    def are_needed(self) -> bool:
        has_news = self._is_stale or self._needs_check or self._changes_branches or self._references is not None
        return bool(self._draft or self._emptied or self._changes or has_news)

    def before_steps(self, known: Known, suspects: list[Suspect]) -> None:
        self._module.is_stale |= self._is_stale
        self._module.needs_check |= self._needs_check
        if self._references is not None:
            self._module.new_references = (self._module.new_references or set()) | self._references
        if self._changes_branches:
            known[0].block.region.dominators = None
        for old_place, new_place, old_type, step in self._changes:
            if step is None:
                users = {user: user.form for user in users_of(known[old_place])}
                suspects.append(Suspect(known[new_place], old_type, users, is_by_user=False))

    def after_steps(self, known: Known, written: list[Op], first: int, suspects: list[Suspect]) -> None:
        """`written[first:]` has the op of each step."""
        for place, _, old_type, step in self._changes:
            if step is not None:
                user = written[first + step]
                suspects.append(Suspect(known[place], old_type, {user: user.form}, is_by_user=True))
        if self._draft:
            self._move_regions(self._draft, written, first)
        for step in self._emptied:
            drop_regions(written[first + step].regions)
            written[first + step].regions = ()

    def _move_regions(self, draft: Draft, written: list[Op], first: int) -> None:
        module = self._module
        drop_regions(draft.dropped)
        for op in draft.erased:
            op.regions = ()
        # The ops that were read at the top of the text, and the tokens for regions, never become part of the IR.
        for new in draft.new_ops:
            for op in (new.op, *walk([region for region in new.op.regions if region not in new.regions])):
                for index in op.form.uses:
                    op.values[index].users.pop(op, None)
        for step, new in self._moving:
            op = written[first + step]
            give_regions(op, new.regions)
            if new.comment:
                module.trailing_comments[op] = new.comment
            for region in draft.own_regions(new):
                adopt(region, op.block.region, op.order)
                written += (inner := list(walk([region])))
                if module.written is not None:
                    module.written.update([node.name for node in inner])
        replace_uses({stand_in: real for stand_in, real in draft.real.items() if stand_in is not real}, written)
