"""The types that ops state for their values. In a custom form that rests on convention, not on grammar."""

from bisect import bisect_right
from collections.abc import Callable

from ...syntax.fields import own_items, result_types, signature_of, types_in
from ...syntax.regex import regex
from ...syntax.tokens import Item, end_of, split_list
from ...syntax.tree import Op, Value, declared_type
from ..match.subject import Anchor
from .control_flow import WHILE, is_carrier, targets
from .scope import Scopes

_MOST_OUTLINES = 8192

# Upstream's ops whose custom form states the types of their operands alone.
_SHUFFLES = ("vector.shuffle", "llvm.shufflevector")
_EXTRACTIONS = ("vector.to_elements", "llvm.extractelement")
_COMPARISONS = ("arith.cmpi", "arith.cmpf", "llvm.icmp", "llvm.fcmp")
_TESTS = (*_COMPARISONS, "math.isfinite", "math.isinf", "math.isnan", "math.isnormal")
_DERIVED = frozenset([*_SHUFFLES, *_EXTRACTIONS, *_TESTS, "math.fpowi", "vector.outerproduct"])
_vector = regex(r"(?s)vector<\s*+((?:(?:\d++|\[\d++\])\s*+x\s*+)*+)(.*)>").fullmatch

# For a way of reading and an op's outline, where the types are.
_places: dict[tuple[object, str], list[tuple[Anchor, Anchor]]] = {}


def _remembered(read: Callable[[Op], list[Item]], op: Op, scopes: Scopes) -> list[Item]:
    subject = scopes.subject(op)
    starts = subject.starts
    places = _places.get((read, subject.key))
    if places is None:
        if len(_places) > _MOST_OUTLINES:
            _places.clear()

        def anchor(offset: int) -> Anchor:
            index = bisect_right(starts, offset, 0, len(subject.parts)) - 1
            return index, offset - starts[index]

        places = _places[read, subject.key] = [(anchor(item[1]), anchor(end_of(item))) for item in read(op)]
    text = subject.text
    return [
        (text[(start := starts[part] + first) : starts[last] + end], start) for (part, first), (last, end) in places
    ]


def _all_types(op: Op) -> list[Item]:
    return list(types_in(op.region.chunk.code, own_items(op)[1:]))


def written_types(op: Op, scopes: Scopes) -> list[Item]:
    """Every word that may be a type in the op's own text, outside attributes."""
    return _remembered(_all_types, op, scopes)


def stated_type(value: Value, scopes: Scopes) -> str | None:
    """As written, so perhaps an alias."""
    known = scopes.stated_types
    if value not in known:
        known.update(_read(value, scopes))
    return known[value]


def _derived(op: Op, scopes: Scopes) -> str | None:
    types = [scopes.aliases.resolve(spelling) for spelling, _ in signature_of(op)[0]]
    first = _vector(types[0]) if types else None
    if op.name in _TESTS:
        return f"vector<{first[1]}i1>" if first else "i1"
    if first is None or op.name == "math.fpowi":
        return types[0] if types else None
    if op.name in _EXTRACTIONS:
        return first[2]
    if op.name in _SHUFFLES:
        mask = next((word for word, _ in own_items(op) if word[0] == "["), None)
        return mask and f"vector<{len(split_list(mask[1:-1]))}x{first[1].partition('x')[2]}{first[2]}>"
    second = _vector(types[-1])
    return f"vector<{first[1]}{second[1] if second else ''}{first[2]}>"


def _read(value: Value, scopes: Scopes) -> dict[Value, str | None]:
    """The type of `value`, and of the others that one reading of its op gives."""
    if op := value.op:
        if op.name in _DERIVED and not op.is_generic:
            return dict.fromkeys(op.results, _derived(op, scopes))
        types = _remembered(result_types, op, scopes)
        return {each: types[each.index][0] if each.index < len(types) else None for each in op.results}
    owner = value.region.op
    is_in_header = value.offset < value.region.start
    if not is_carrier(owner) or not is_in_header:
        declared = declared_type(value)
        return {value: declared[0] if declared else None}
    found: dict[Value, str | None] = {value: None}
    operands = scopes.operands(owner)
    for init, (argument, _) in zip(operands, targets(owner, len(operands)), strict=True):
        if argument and init and argument.offset < argument.region.start:
            found[argument] = stated_type(init if owner.name == WHILE else owner.results[argument.index - 1], scopes)
    return found
