"""Runs straight-line MLIR on every lane of a subgroup, by the SPIR-V, PTX and AMD definitions.

It shares no code with mlirtext. A scalar is its bits, a vector is a tuple, and None is an undefined value.
"""

import operator
import re
from functools import cache

WORD = 2**32


@cache
def bits(type):
    return 64 if type == "index" else int(re.search(r"\d+", type)[0])


@cache
def vector(type):
    """The length and the element type, or None for a scalar."""
    found = re.fullmatch(r"vector<(\d+)x(\w+)>", type)
    return found and (int(found[1]), found[2])


def signed(number):
    return number - WORD if number >= WORD // 2 else number


BINARY = {
    "addi": operator.add,
    "subi": operator.sub,
    "xori": operator.xor,
    "andi": operator.and_,
    "ori": operator.or_,
    "muli": operator.mul,
    "divsi": lambda left, right: int(signed(left) / signed(right)),
    "shli": operator.lshift,
    "shrui": operator.rshift,
}
COMPARISONS = {
    "eq": operator.eq,
    "ult": operator.lt,
    "slt": lambda left, right: signed(left) < signed(right),
    "sge": lambda left, right: signed(left) >= signed(right),
}


@cache
def _statements(function):
    found = re.findall(r"(?m)^\s*(%\S+) = ([\w.]+)(.*?)(?: : (.*))?$", function)
    assert len(found) == function.count(" = "), f"cannot read every op of\n{function}"
    return [
        (result, name, rest.strip(), re.findall(r"%[\w.-]+", rest), re.findall(r"vector<\w+>|\w+\d\w*|index", types))
        for result, name, rest, types in found
    ]


def simulate(function, lanes, **arguments):
    """For each returned value, what each lane has. An argument is a list by lane, or one number for all."""
    values = {f"%{name}": each if isinstance(each, list) else [each] * lanes for name, each in arguments.items()}
    for result, name, rest, operands, types in _statements(function):
        values[result] = execute(name, rest, [values[operand] for operand in operands], types, lanes)
    return [values[name] for name in re.findall(r"%[\w.-]+", re.search(r"return .*", function)[0])]


def execute(name, rest, operands, types, lanes):
    """What one op gives each lane."""
    if name in ("arith.constant", "spirv.Constant"):
        return [1 if rest == "true" else int(rest) % 2 ** bits(types[0])] * lanes
    if name in ("gpu.lane_id", "nvvm.read.ptx.sreg.laneid"):
        return list(range(lanes))
    if name.startswith("spirv."):
        return _spirv(name.removeprefix("spirv.GroupNonUniform"), types[0], *operands)
    if name == "nvvm.shfl.sync":
        assert lanes == 32 and types[0] in ("i32", "f32")
        return _ptx(rest.split()[0], *operands)
    if name.startswith("rocdl."):
        assert set(types) == {"i32"}
        return _amd(name.removeprefix("rocdl."), *operands)
    compute = _lanewise(name, rest, types)
    return [None if None in own else compute(*own) for own in zip(*operands, strict=True)]


def _lanewise(name, rest, types):
    dialect, op = name.split(".")
    if name == "vector.extract":
        return operator.itemgetter(int(re.search(r"\[(\d+)\]", rest)[1]))
    if name == "vector.from_elements":
        return lambda *elements: elements
    if name == "vector.bitcast":
        before, (length, element) = bits(vector(types[0])[1]), vector(types[1])
        after = bits(element)
        return lambda old: tuple(
            sum(each << before * at for at, each in enumerate(old)) >> after * at & 2**after - 1 for at in range(length)
        )
    assert dialect == "arith", name
    if op == "cmpi":
        return COMPARISONS[rest.split(",")[0]]
    width = bits(types[-1])
    if op in ("bitcast", "extui", "trunci", "index_cast"):
        return lambda number: number % 2**width
    is_shift = op in ("shli", "shrui")
    return lambda left, right: None if is_shift and right >= width else BINARY[op](left, right) % 2**width


def _spirv(name, type, values, operands, clusters=None):
    """The operand is unsigned, and a source outside the subgroup gives an undefined value."""
    length, element = vector(type) or (2, type)
    assert length in (2, 3, 4, 8, 16) and element in ("i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64")
    size = clusters[0] if clusters else len(values)
    assert size <= len(values)
    source_of = {
        "Shuffle": lambda lane, id: id,
        "ShuffleXor": operator.xor,
        "ShuffleUp": operator.sub,
        "ShuffleDown": operator.add,
        "RotateKHR": lambda lane, delta: ((lane + delta) & (size - 1)) + (lane & ~(size - 1)),
    }[name]
    sources = [source_of(lane, operand) for lane, operand in enumerate(operands)]
    return [values[source] if 0 <= source < len(values) else None for source in sources]


def _ptx(mode, members, values, operands, packed):
    """Five bits of the operand count. A lane outside its own mask, or that reads outside it, is undefined."""
    results = []
    for lane, (mask, operand, c) in enumerate(zip(members, operands, packed, strict=True)):
        b, clamp, segment = operand & 31, c & 31, c >> 8 & 31
        first = lane & segment
        bound = first | (clamp & ~segment)
        source = {"up": lane - b, "down": lane + b, "bfly": lane ^ b, "idx": first | (b & ~segment)}[mode]
        if not (source >= bound if mode == "up" else source <= bound):
            source = lane
        agrees = all(members[other] == mask for other in range(32) if mask >> other & 1)
        results.append(values[source] if agrees and mask >> lane & 1 and mask >> source & 1 else None)
    return results


def _amd(name, firsts, seconds):
    if name == "ds_bpermute":
        return [None if address is None else seconds[address // 4 % len(seconds)] for address in firsts]
    skipped = {"mbcnt.lo": 0, "mbcnt.hi": 32}[name]
    return [
        None if mask is None else (((1 << lane) - 1) >> skipped & mask).bit_count() + base
        for lane, (mask, base) in enumerate(zip(firsts, seconds, strict=True))
    ]
