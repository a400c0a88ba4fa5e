"""What ops do to memory, and which ops may run between two others."""

from collections.abc import Iterator

from .dominance import ancestor_in, block_graph
from .forms import Form
from .module import Module
from .nodes import Block, Op
from .reader import ops_in, walk


def _own_effects(module: Module, op: Op) -> str:
    """The op's effects as the table gives them, with "buffers" settled. Those of its regions do not count."""
    effects = op.form.info.effects
    if effects == "buffers":
        return "write" if module.remembered(_has_a_buffer, op.form) else "regions"
    if effects == "unknown" and not op.form.is_op:
        return "regions"
    return effects


def _has_a_buffer(module: Module, form: Form) -> bool:
    return "memref<" in module.aliases.resolve(form.template).replace(" ", "")


def known_effects(module: Module, op: Op) -> str:
    """ "read" or "write" if the op, or one inside it, is known to touch memory so; and otherwise ""."""
    found = {_own_effects(module, each) for each in (op, *walk(op.regions))}
    return "write" if "write" in found else "read" if "read" in found else ""


def may_touch_memory(module: Module, op: Op, *, counts_reads: bool) -> bool:
    """Whether the op itself may write memory, or with `counts_reads` read it. An unknown op may."""
    effects = _own_effects(module, op)
    return effects in ("write", "unknown") or (counts_reads and effects == "read")


def ops_between(first: Op, last: Op) -> Iterator[Op]:
    """Every op, at any depth, that may run after `first` and before `last`, which `first` dominates."""
    while last.block.region is not first.block.region:
        region = last.block.region
        assert region.op is not None
        # In a loop, what follows `last` also runs before its next turn.
        runs_once = region.op.form.info.flow == "branch" and not region.source.labels
        yield from _with_contents(_run(last, "previous") if runs_once else iter([region.op]))
        last = region.op
    if last.block is first.block:
        yield from _with_contents(_run(first, "next", last))
        return
    yield from _with_contents(_run(first, "next"))
    yield from _with_contents(_run(last, "previous"))
    on_the_way = _blocks_between(first.block, last.block)
    yield from _with_contents(op for op in ops_in(first.block.region) if op.block in on_the_way)


def _run(start: Op, direction: str, stop: Op | None = None) -> Iterator[Op]:
    """The ops that are next to `start` in its block, up to `stop`."""
    head, node = start.block.region.head, getattr(start, direction)
    while node is not stop and node is not head and node.block is start.block:
        yield node
        node = getattr(node, direction)


def _with_contents(ops: Iterator[Op]) -> Iterator[Op]:
    for op in ops:
        yield op
        if op.regions:
            yield from walk(op.regions)


def _blocks_between(first: Block, last: Block) -> set[Block]:
    """The blocks from which `last` can be reached without passing through `first`."""
    predecessors: dict[Block, list[Block]] = {}
    for block, targets in block_graph(first.region).items():
        for target in targets:
            predecessors.setdefault(target, []).append(block)
    found, pending = set(), [last]
    while pending:
        for block in predecessors.get(pending.pop(), ()):
            if block is not first and block not in found:
                found.add(block)
                pending.append(block)
    return found


def is_within(op: Op, outer: Op) -> bool:
    """Whether `op` is `outer`, or is inside it."""
    return ancestor_in(outer.block.region, op) is outer
