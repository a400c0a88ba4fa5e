"""After a pass, erases the pure ops that its changes have left without a use."""

from ...syntax.tokens import comments
from ..ir.editing import erase_op, insert_note
from ..ir.module import Module
from ..ir.nodes import NOWHERE, UNREAD, Op
from ..ir.reader import users_of
from ..ir.replay import Known
from ..rewrite.gate import is_expected_on, is_skipped
from ..rewrite.plan import Plan
from ..rewrite.rule import Rule

# The changes of a pass, each with the ops and values that it was made to.
Log = list[tuple[Plan, Known]]


def erase_unused(module: Module, log: Log) -> None:
    """Only an op that a rule matched or wrote is erased. Other unused ops are the user's business."""
    maybe_unused: dict[Op, Rule] = {}
    is_new = module.is_new
    for plan, known in log:
        for place in plan.matched:
            maybe_unused[known[place]] = plan.rule
        for place in plan.released:
            value = known[place]
            # A region that is still unread may only have a namesake.
            if (not value.users or UNREAD in value.users) and value.op and is_new(value.op):
                maybe_unused[value.op] = plan.rule
    has_exemptions = bool(module.skips or module.expected)
    pending = list(maybe_unused)
    while pending:
        op = pending.pop()
        form, values = op.form, op.values
        if (
            op.block is NOWHERE
            or op.regions
            or not form.results
            or not form.info.is_pure
            or form.doubts
            or form.hidden_users
        ):
            continue
        for index in form.results:
            if values[index].users and users_of(values[index]):
                break
        else:
            rule = maybe_unused[op]
            if has_exemptions and (is_skipped(module, op, (rule.name, rule.origin)) or is_expected_on(module, op)):
                continue
            for piece in form.pieces if "//" in form.template else ():
                for comment, _ in comments(piece):
                    insert_note(comment, op)
            erase_op(op, module.trailing_comments)
            for index in form.uses:
                if (producer := values[index].op) and (producer in maybe_unused or is_new(producer)):
                    maybe_unused.setdefault(producer, rule)
                    pending.append(producer)
