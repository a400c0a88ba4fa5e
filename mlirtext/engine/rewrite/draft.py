"""Reads the text that a change writes into ops that are not yet part of the IR, and says where each is to go."""

from collections.abc import Iterator, Sequence

from ...dialects.table import declaration
from ...syntax import tree
from ...syntax.diagnostics import Unreadable
from ...syntax.skeleton import read_chunk, read_region
from ...syntax.values import key
from ...tuples import NamedTuple
from ..errors import Decline
from ..ir.effects import is_within
from ..ir.forms import LABEL, NOTE, form_of_text
from ..ir.lines import reindented
from ..ir.module import newline_of
from ..ir.names import Scope
from ..ir.nodes import Op, Region, Value, defining_op, new_value, region_of
from ..ir.payloads import MARK
from ..ir.reader import nodes_in, read, walk
from ..ir.view import View
from .change import Change, without_repeats

# The first member of a rank: where an op goes with respect to its anchor.
BLOCK_START, ABOVE, IN_PLACE, BELOW = range(-2, 2)
OWN_RANK = (IN_PLACE, 0)
# Any op will do: in a region, an op may be written without its dialect.
_PARENT = read_chunk("a.b", 0, len("a.b")).ops[0]


class Line(NamedTuple):
    """Text that goes beside `anchor` or in its place. With `follows`, it goes directly after that definition."""

    text: str
    anchor: Op
    side: int
    follows: Value | None = None


class NewOp:
    """`op` was read from a line. Of the ops at one anchor, those of lower `rank` come first."""

    __slots__ = ("anchor", "comment", "follows", "op", "rank", "regions")

    def __init__(self, op: Op, line: Line, rank: tuple[int, ...]) -> None:
        self.op = op
        self.anchor = line.anchor
        self.follows = line.follows
        self.rank = rank
        # Its own regions, or those that it takes over.
        self.regions = op.regions
        self.comment = ""


class Draft:
    """The values of the new ops are stand-ins. `real` gives the value of the IR, or the fresh one, that each means.

    `free` are those that the text uses and does not define. Ops in `updated` get new text, and those in `erased` go.
    """

    def __init__(self, change: Change, root: Op, view: View) -> None:
        self.change = change
        self.root = root
        self.view = view
        self.updated: list[Op] = []
        self.erased = list(change.erased)
        self.real: dict[Value, Value] = {}
        self.free: dict[str, Value] = {}
        self.new_ops: list[NewOp] = []
        self.by_op: dict[Op, NewOp] = {}
        self.text = ""
        lines = list(self._lines())
        self.is_empty = not (lines or self.erased or change.replacements)
        if lines and not self._read(lines):
            self._read([line._replace(text=view.with_regions(line.text)) for line in lines])
        kept = {region for new in self.new_ops for region in new.regions}
        self.dropped = [region for op in self.updated + self.erased for region in op.regions if region not in kept]
        view.is_repeatable = view.is_repeatable and all(map(view.knows_all_of, self.dropped))

    def _lines(self) -> Iterator[Line]:
        change, root = self.change, self.root
        if change.hoisted:
            parent = root.parent
            if parent is None or parent.form.is_function:
                raise Decline("there is no place before its parent from which values can be seen")
            yield from self._elsewhere(without_repeats(change.hoisted, {}), parent, ABOVE)
        for op, each in change.ops.items():
            if op in change.erased:
                continue
            before, own, after = each.written()
            for text in before:
                yield Line(text, op, ABOVE)
            if own is None:
                self.erased.append(op)
            elif own != each.text:
                self.updated.append(op)
                yield Line(own, op, IN_PLACE)
            for text in after:
                yield Line(text, op, BELOW)
        for value, texts in change.followers:
            if definer := defining_op(value):
                yield from self._elsewhere(texts, definer, IN_PLACE, value)
            else:
                yield from self._elsewhere(texts, _first_op_after(value), BLOCK_START, value)

    def _elsewhere(self, texts: Sequence[str], anchor: Op, side: int, follows: Value | None = None) -> list[Line]:
        self.view.is_repeatable = False
        newlines = newline_of(self.root), newline_of(anchor)
        return [Line(reindented(self.view.with_regions(text), *newlines), anchor, side, follows) for text in texts]

    def _read(self, lines: list[Line]) -> bool:
        """False if a region must be written out as text, since it does not simply move to another op."""
        self.real, self.free, self.new_ops = {}, {}, []
        self.text = "\n".join([line.text for line in lines])
        if not all(line.anchor.form.is_op for line in lines):
            # What is left of a label or an alias is no op, and is read when the whole text is.
            self.new_ops += [self._other_node(line) for line in lines if not line.anchor.form.is_op]
            lines = [line for line in lines if line.anchor.form.is_op]
        text = "\n".join([line.text for line in lines])
        source, start = _parsed(text)
        region = Region(source, None, None, Scope(text, 0, 0))
        read(region, None, self._is_defined, self._stand_in)
        nodes, code, index = nodes_in(region), source.chunk.code, 0
        for number, line in enumerate(lines):
            end, first = start + len(line.text), index
            while index < len(nodes) and nodes[index].home.start < end:
                index += 1
            self._add(line, number, nodes[first:index], code, start, end)
            start = end + 1
        self.by_op = {new.op: new for new in self.new_ops}
        return MARK not in text or self._take_regions()

    def _add(self, line: Line, number: int, nodes: list[Op], code: str, start: int, end: int) -> None:
        """Add the ops that start in a line, and the comments between them."""
        if nodes and nodes[-1].home.end > end:
            # The next line does not start as an op does, and was read as more of this one.
            raise SyntaxError(f"expected an op, found `{code[end : end + 30].split()[0]}`")
        is_own = line.side == IN_PLACE and line.follows is None
        if is_own and not nodes:
            self.updated.remove(line.anchor)
            self.erased.append(line.anchor)
        # Of several that follow one definition, the latest comes first.
        group = (
            next((-at for at, (_, texts) in enumerate(self.change.followers) if line.text in texts), 0)
            if line.follows
            else 0
        )
        side = ABOVE if is_own else line.side

        def add(op: Op, rank: tuple[int, ...] | None = None) -> None:
            self.new_ops.append(NewOp(op, line, rank or (side, 0, group, number, len(self.new_ops))))

        for node in [*nodes, None]:
            gap = code[start : node.home.start if node else end]
            if "//" in gap:
                trailing, _, gap = (
                    gap.partition("\n") if self.new_ops and start > end - len(line.text) else ("", "", gap)
                )
                if trailing.strip():
                    self.new_ops[-1].comment = trailing.strip()
                if gap.strip():
                    add(note(gap.strip()))
            if node:
                add(node, OWN_RANK if is_own and node is nodes[0] else None)
                start, side = node.home.end, BELOW if is_own else side

    def _other_node(self, line: Line) -> NewOp:
        old = line.anchor
        op = Op()
        op.form, names = form_of_text(old.name, line.text)
        if names != [self.view.name_of(value) for value in old.values]:
            raise Decline("it would change the arguments of a block")
        op.values, op.regions = old.values, ()
        return NewOp(op, line, OWN_RANK)

    def _is_defined(self, name: str, op: tree.Op) -> bool:
        """Whether a name before a region of `op` is a use, and so not an argument that `op` declares."""
        value = self.view.values.get(key(name))
        if value is None or (owner := value.op) is None:
            return value is not None and value not in self.change.fresh
        if not defining_op(value) and _declares(op, name):
            return False
        if not owner.form.is_op or defining_op(value) or (owner is not self.root and is_within(self.root, owner)):
            return True
        # It is an argument of the root, or of an op that was copied.
        takes_a_region = any(inner.name[0] == MARK for region in op.regions for inner in region.ops)
        is_copy = op.name == owner.name and not (owner is self.root and owner.form.info.is_declared)
        return not (takes_a_region or is_copy)

    def _stand_in(self, name: str) -> Value:
        if key(name) not in self.free:
            real = self.view.find_value(name, self.root)
            stand_in = self.free[key(name)] = new_value(self.view.name_of(real) if real else name)
            if real:
                self.real[stand_in] = real
        return self.free[key(name)]

    def _take_regions(self) -> bool:
        """Give each new op the regions that its tokens stand for."""
        taken: set[Region] = set()
        for new in self.new_ops:
            regions = list(new.regions)
            for number, own in enumerate(regions):
                ops = own.source.ops
                if not (len(ops) == 1 and ops[0].name[0] == MARK):
                    if any(inner.name[:1] == MARK for inner in walk([own])):
                        return False
                    continue
                region = regions[number] = self.view.regions[int(ops[0].name[1:])]
                old, form = region.op, new.op.form
                assert old is not None
                is_alike = (form.is_function, form.info.is_isolated) == (
                    old.form.is_function,
                    old.form.info.is_isolated,
                )
                if region in taken or old is not new.anchor or old not in self.updated or not is_alike:
                    return False
                taken.add(region)
            new.regions = tuple(regions)
        return len(taken) == self.text.count('{"' + MARK)

    def own_regions(self, new: NewOp) -> list[Region]:
        """The regions of a new op that were read from the text."""
        return [region for region in new.op.regions if region in new.regions]

    def is_dropped(self, op: Op) -> bool:
        """Whether the op is in a region that goes."""
        return bool(self.dropped) and any(each.block.region in self.dropped for each in (op, *op.ancestors()))


def note(comments: str) -> Op:
    op = Op()
    op.form, op.values, op.regions = form_of_text(NOTE, comments)[0], (), ()
    return op


def _declares(op: tree.Op, name: str) -> bool:
    """Whether the op's declared syntax has this name as an argument of a region."""
    from ...dialects.fitting import fit, outline_of

    arguments = [each.name for region in declaration(op.name).regions for each in region.arguments]
    found = fit(outline_of(op)) if arguments else None
    return found is not None and any(text == name for each in arguments for text, _ in found.pieces.get(each, ()))


def _parsed(text: str) -> tuple[tree.Region, int]:
    """The tree of some ops, and the offset at which their text starts in it."""
    chunk = read_chunk(text, 0, len(text), _PARENT)
    if chunk.error is None and not chunk.alias_definitions:
        return chunk.body, 0
    try:
        # Labels need braces around them.
        region = read_region("{\n" + text + "\n}")
    except Unreadable as error:
        # This is the rule's fault, and no reason to decline.
        raise SyntaxError((chunk.error or error).message) from None
    return region, region.start + len("{\n")


def _first_op_after(argument: Value) -> Op:
    region = region_of(argument)
    nodes = nodes_in(region) if region and argument.op and argument.op.form.name != LABEL else []
    if argument.op and argument.op.form.name == LABEL:
        nodes = [argument.op.next] if argument.op.next is not argument.op.block.region.head else []
    nodes = nodes[1:] if len(nodes) > 1 and nodes[0].form.name == LABEL else nodes
    if not nodes or nodes[0].form.name == LABEL:
        raise Decline(f"no op follows the definition of `{argument.name}`")
    return nodes[0]
