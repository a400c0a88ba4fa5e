"""The gate's check that no load or store is merged with another, or done elsewhere, across a write."""

from collections.abc import Iterable
from itertools import pairwise

from ..errors import Decline
from ..ir.dominance import op_dominates
from ..ir.effects import is_within, known_effects, may_touch_memory, ops_between
from ..ir.module import Module
from ..ir.nodes import Op, Value
from ..ir.reader import walk
from ..match.search import Match, touching_memory
from .draft import OWN_RANK, Draft, NewOp


def check_memory(draft: Draft, match: Match, removed: list[Op]) -> None:
    change, root, view = draft.change, draft.root, draft.view
    if not (match.linked or change.hoisted or change.followers or change.copied):
        return
    matched = touching_memory([*match.linked, root], view)
    copied = touching_memory(change.copied, view)
    if not (matched or copied):
        return
    view.is_repeatable = False
    module = view.module
    for first, last in pairwise(matched):
        # A write that goes, or moves, must have been seen by nothing and be overwritten on every path.
        is_write_removed = any(
            op is not root and op in removed and known_effects(module, op) == "write" for op in matched
        )
        if not op_dominates(first, last) or (is_write_removed and first.block is not last.block):
            raise Decline(f"`{first.name}` and `{last.name}` do not always run together")
        _check_path(module, ops_between(first, last), first, last, counts_reads=is_write_removed)
    for old in dict.fromkeys([*matched, *copied]):
        for new in draft.new_ops:
            # The steps between the ops of the pattern have just been checked.
            is_beside = new.follows is None and new.anchor in (matched if old in matched else [old])
            if not is_beside and _may_repeat(draft, new, old, is_gone=old in removed):
                _check_move(module, old, new, is_gone=old in removed)


def _may_repeat(draft: Draft, new: NewOp, old: Op, *, is_gone: bool) -> bool:
    """Whether `new` may do what `old` did: it touches memory, and `old` goes or has an operand in common with it."""
    module, root = draft.view.module, draft.root
    operands = _operands((old, *walk(old.regions)))
    for node in (new.op, *walk(draft.own_regions(new))):
        if node.regions or not may_touch_memory(module, node, counts_reads=True):
            continue
        shared = operands.intersection([draft.real.get(value, value) for value in node.operands])
        is_known = known_effects(module, node)
        if old is root:
            # A rule for a load may well put a store beside the buffer's definition.
            is_replaced = is_gone or any(value.op is root for value, _ in draft.change.replacements)
            if shared and is_known == known_effects(module, old) and (is_replaced or shared == operands):
                return True
        elif is_gone or (shared if is_known else shared.difference(root.operands)):
            return True
    return False


def _operands(ops: Iterable[Op]) -> set[Value]:
    return {value for op in ops for value in op.operands}


def _check_move(module: Module, old: Op, new: NewOp, *, is_gone: bool) -> None:
    anchor = new.anchor
    is_after = new.rank > OWN_RANK or (new.follows is not None and new.rank[0] == OWN_RANK[0])
    moves_a_write = is_gone and known_effects(module, old) == "write"
    if op_dominates(old, anchor) and not is_within(anchor, old):
        if moves_a_write and old.block is not anchor.block:
            raise Decline(f"`{old.name}` and `{anchor.name}` do not always run together")
        _check_path(module, ops_between(old, anchor), old, anchor, counts_reads=moves_a_write)
        if is_after and new.follows is not None:
            _check_path(module, (anchor, *walk(anchor.regions)), old, new.op, counts_reads=moves_a_write)
    elif is_within(old, anchor) or op_dominates(anchor, old):
        between = ops_between(anchor if is_after and not is_within(old, anchor) else anchor.previous, old)
        others = (op for op in between if not is_within(op, old) and (op is not anchor or new.rank != OWN_RANK))
        _check_path(module, others, new.op, old, counts_reads=moves_a_write)
    else:
        raise Decline(f"`{old.name}` and `{anchor.name}` do not always run together")


def _check_path(module: Module, ops: Iterable[Op], first: Op, last: Op, *, counts_reads: bool) -> None:
    for op in ops:
        if may_touch_memory(module, op, counts_reads=counts_reads):
            verb = "read or write" if counts_reads else "write"
            raise Decline(f"`{op.name}` may {verb} memory between `{first.name}` and `{last.name}`")
