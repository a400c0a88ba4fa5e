"""Order and dominance: where a value may be used."""

from collections.abc import Mapping

from .forms import LABEL, Form, successors
from .nodes import Block, Op, Region, Value, defining_op, region_of
from .reader import nodes_in, users_of, walk

_LONGEST_WALK = 16
TOO_EARLY = "would be used before it is defined"


def comes_before(first: Op, second: Op) -> bool:
    """Whether `first` is written above `second`, which is in the same region."""
    if first.order == second.order and first is not second:
        # New ops have the order of the op that they were put beside.
        node = first
        for _ in range(_LONGEST_WALK):
            node = node.next
            if node is second or node.order != first.order:
                return node is second
        _renumber(first)
    return first.order < second.order


def _renumber(op: Op) -> None:
    offset = int(op.order)
    while int(op.previous.order) == offset:
        op = op.previous
    run = []
    while int(op.order) == offset:
        run.append(op)
        op = op.next
    for number, each in enumerate(run):
        each.order = offset + number / len(run)


def ancestor_in(region: Region, op: Op) -> Op | None:
    """`op` itself, or the op around it, that stands directly in `region`."""
    found: Op | None = op
    while found is not None and found.block.region is not region:
        found = found.block.region.op
    return found


def op_dominates(first: Op, second: Op) -> bool:
    """Whether `first` has always run, and ended, when `second` starts."""
    above = ancestor_in(first.block.region, second)
    if above is None:
        return False
    if above.block is first.block:
        return comes_before(first, above)
    return block_dominates(first.block, above.block)


def block_dominates(first: Block, second: Block) -> bool:
    region = first.region
    assert region.head is not None
    if first is second or first is region.head.block:
        return True
    if region.dominators is None:
        region.dominators = dominator_tree(block_graph(region))
    return _is_above(region.dominators, first, second)


def _is_above(tree: dict[Block, range], first: Block, second: Block) -> bool:
    return first in tree and second in tree and tree[second].start in tree[first]


def block_graph(region: Region, new_forms: Mapping[Op, list[Form]] | None = None) -> dict[Block, list[Block]]:
    """The successors of each block, the entry first. `new_forms` has what is about to replace some ops."""
    nodes = nodes_in(region)
    by_label = {successors(node.form)[0]: node.block for node in nodes if node.form.name == LABEL}
    graph: dict[Block, list[Block]] = {}
    for node in nodes:
        targets = graph.setdefault(node.block, [])
        for form in (new_forms or {}).get(node, [node.form]) if node.form.is_op else ():
            targets += [by_label[name] for name in successors(form) if name in by_label]
    return graph


def dominator_tree(graph: dict[Block, list[Block]]) -> dict[Block, range]:
    """For each block that can be reached, a range that holds the starts of the ranges of those that it dominates.

    The algorithm is that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
    """
    entry = next(iter(graph))
    postorder: dict[Block, int] = {}
    predecessors: dict[Block, list[Block]] = {entry: []}
    path = [(entry, iter(graph[entry]))]
    while path:
        block, targets = path[-1]
        if (target := next(targets, None)) is None:
            postorder[path.pop()[0]] = len(postorder)
            continue
        if target not in predecessors:
            path.append((target, iter(graph[target])))
        predecessors.setdefault(target, []).append(block)
    parents, order, has_changed = {entry: entry}, list(postorder)[-2::-1], True
    while has_changed:
        has_changed = False
        for block in order:
            parent, *others = [each for each in predecessors[block] if each in parents]
            for other in others:
                while other is not parent:
                    if postorder[other] < postorder[parent]:
                        other = parents[other]
                    else:
                        parent = parents[parent]
            has_changed |= parents.get(block) is not parent
            parents[block] = parent
    sizes = dict.fromkeys(postorder, 1)
    for block in reversed(order):
        sizes[parents[block]] += sizes[block]
    tree, free = {entry: range(sizes[entry])}, {entry: 1}
    for block in order:
        start = free[parents[block]]
        tree[block] = range(start, start + sizes[block])
        free[parents[block]], free[block] = tree[block].stop, start + 1
    return tree


def value_lost_by(region: Region, new_forms: Mapping[Op, list[Form]]) -> Value | None:
    """A value that would no longer dominate one of its uses, if branches in `region` took these forms."""
    tree = dominator_tree(block_graph(region, new_forms))
    for node in nodes_in(region):
        for value in node.values if node.form.name == LABEL else node.results:
            for user in users_of(value):
                above = ancestor_in(region, user)
                if above and above.block in tree and not _is_above(tree, node.block, above.block):
                    return value
    return None


def obstacle_to_use(value: Value, user: Op) -> str | None:
    """Why `user`, or an op just before it, cannot use `value`: the words that follow the value's name."""
    definer = value.op
    if definer is not None and definer.block is user.block and not definer.form.arguments:
        if definer.order < user.order or comes_before(definer, user):
            return None
        return _obstacle_below(value, user) if is_graph(user.block.region) else TOO_EARLY
    home, region = region_of(value), user.block.region
    if definer is None or home is None:
        return f"would not be defined where `{user.name}` uses it"
    while region is not home:
        owner = region.op
        if owner is None:
            return f"would not be defined where `{user.name}` uses it"
        if region.definitions.get(value.name, value) is not value:
            return f"cannot be seen in `{owner.name}`, which has another value of that name"
        if owner is definer and value.name in region.definitions:
            return None
        if is_isolated(owner):
            return f"cannot be seen in `{owner.name}`, which is isolated from above"
        user, region = owner, owner.block.region
    if definer.form.name == LABEL:
        dominates = block_dominates(definer.block, user.block)
    else:
        dominates = not defining_op(value) or op_dominates(definer, user) or is_graph(region)
    if not dominates:
        return TOO_EARLY
    return _obstacle_below(value, user) if definer.block.region is region and user.order < definer.order else None


def _obstacle_below(value: Value, user: Op) -> str | None:
    """A name that is used above its definition means the next definition in the text, even one inside a region."""
    node = user
    while node is not value.op and node is not user.block.region.head:
        for inner in (node, *walk(node.regions)) if node.regions else ():
            if any(inner.values[index].name == value.name for index in inner.form.definitions):
                return f"would be taken for the value of that name in `{node.name}`"
        node = node.next
    return None


def is_isolated(op: Op) -> bool:
    """An op of an unknown dialect counts if it is like a function, and nothing around it defines a value."""
    return op.form.info.is_isolated or (bool(op.regions) and op.regions[0].scope is not op.block.region.scope)


def is_graph(region: Region) -> bool:
    return region.op is not None and region.op.form.info.is_graph


def is_used_before_defined(value: Value) -> bool:
    """Whether the text already uses it so, which shows that its region is a graph."""
    return any(obstacle_to_use(value, user) is TOO_EARLY for user in users_of(value))
