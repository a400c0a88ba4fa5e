"""Random functions of linalg.generic ops, with a `main` that prints what they compute."""

import random
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod

PRELUDE = "func.func private @printMemrefI64(memref<*xi64>)\n"


@dataclass
class Operand:
    """`results` are the map's: each a tuple of loops to add up. `shown` is the shape that the type states."""

    results: list
    shape: list
    shown: list
    name: str = ""
    is_scalar: bool = False
    strides: list | None = None
    layout: str = ""


@dataclass
class Generic:
    iterators: list
    inputs: list
    outputs: list
    indices: list = field(default_factory=list)

    @property
    def operands(self):
        return self.inputs + self.outputs


def shaped(kind, shape, layout=""):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}i64{layout and ', ' + layout}>"


def listed(members):
    return ", ".join(map(str, members))


def row_major(shape):
    return [prod(max(size, 1) for size in shape[axis + 1 :]) for axis in range(len(shape))]


def cut(rng, members, chance):
    edges = [0, *(edge for edge in range(1, len(members)) if rng.random() < chance), len(members)]
    return [members[start:end] for start, end in pairwise(edges)]


def random_generic(rng, *, dynamic=0.0, windows=False, sizes=(1, 2, 2, 3, 3, 4), reductions=0.3):
    """Loops come in blocks that mostly stay together, since fully random maps seldom have anything to merge."""
    loops = list(range(rng.randint(2, 5)))
    if rng.random() < 0.4:
        rng.shuffle(loops)
    blocks = cut(rng, loops, 0.35)
    extents = [rng.choice(sizes) for _ in loops]
    reduced = {loop for block in blocks if rng.random() < reductions for loop in block}
    reduced ^= {loop for loop in loops if rng.random() < reductions / 8}

    def operand(chance, without=(), may_slide=False):
        chosen = [block for block in blocks if rng.random() < chance]
        if rng.random() < 0.4:
            rng.shuffle(chosen)
        results = [(loop,) for block in chosen for loop in block if loop not in without]
        if rng.random() < 0.08:
            rng.shuffle(results)
        if may_slide and rng.random() < 0.7:
            # A sum of two loops, a loop that may be there already, or the constant 0.
            extra = tuple(rng.sample(loops, rng.choice([2, 2, 1, 0])))
            results = [result for result in results if result[0] not in extra or len(extra) == 1]
            results.insert(rng.randint(0, len(results)), extra)
        shape = [sum(extents[loop] - 1 for loop in result) + 1 for result in results]
        return Operand(results, shape, ["?" if rng.random() < dynamic else size for size in shape])

    outputs = [operand(1, reduced) for _ in range(rng.choice([1, 1, 1, 2, 3]))]
    inputs = [operand(0.65, may_slide=windows) for _ in range(rng.randint(windows, 2))]
    if reduced or rng.random() < 0.5:
        inputs.insert(rng.randint(0, len(inputs)), operand(1))
    iterators = ["reduction" if loop in reduced else "parallel" for loop in range(len(loops))]
    return Generic(iterators, inputs, outputs)


class Function:
    """Writes one function, and the lines of `main` that call it."""

    def __init__(self, rng, name, kind="tensor", features=None):
        self.rng, self.name, self.kind = rng, name, kind
        self.features = set() if features is None else features
        self.aliases, self.parameters, self.lines, self.printed = [], [], [], []
        self.count = 0

    def fresh(self, stem):
        self.count += 1
        return f"%{stem}{self.count}"

    def maybe_alias(self, sigil, text, chance=0.2):
        if self.rng.random() >= chance:
            return text
        self.features.add("alias")
        self.aliases.append(f"{sigil}{self.name}_{len(self.aliases)} = {text}")
        return self.aliases[-1].partition(" ")[0]

    def type(self, operand):
        return "i64" if operand.is_scalar else shaped(self.kind, operand.shown, operand.layout)

    def parameter(self, operand):
        operand.name = self.fresh("arg")
        self.parameters.append(operand)

    def empty(self, operand):
        sizes = []
        for size, shown in zip(operand.shape, operand.shown, strict=True):
            if shown == "?":
                sizes.append(self.fresh("n"))
                self.lines.append(f"{sizes[-1]} = arith.constant {size} : index")
        operand.name = self.fresh("empty")
        self.lines.append(f"{operand.name} = tensor.empty({listed(sizes)}) : {self.type(operand)}")

    def body(self, op, reads_outputs):
        """Each value has its own weight, and `31 * accumulator + x` depends on the order of the steps."""
        arguments = [self.fresh("x") for _ in op.operands]
        lines = [f"^bb0({listed(f'{name}: i64' for name in arguments)}):"]

        def emit(text):
            lines.append(f"  {self.fresh('v')} = {text}")
            return lines[-1].split()[0]

        def step(total, term):
            return emit(f"arith.addi {emit(f'arith.muli {total}, {weight} : i64')}, {term} : i64")

        total = weight = emit("arith.constant 31 : i64")
        for loop in op.indices:
            total = step(total, emit(f"arith.index_cast {emit(f'linalg.index {loop} : index')} : index to i64"))
        for name in arguments[: len(op.inputs)]:
            total = step(total, name)
        yielded = [step(name if reads_outputs else weight, total) for name in arguments[len(op.inputs) :]]
        return [*lines, f"  linalg.yield {listed(yielded)} : {listed(['i64'] * len(yielded))}"]

    def add(self, op, *, reads_outputs=True):
        """Write `op`, and return its results."""
        rng = self.rng
        names = [f"d{loop}" for loop in range(len(op.iterators))]
        names = rng.choice([names, names, names[::-1], list("ijklm")[: len(names)]])
        maps = [
            f"affine_map<({listed(names)}) -> ({listed(' + '.join(names[n] for n in r) or 0 for r in each.results)})>"
            for each in op.operands
        ]
        maps = listed(self.maybe_alias("#", text) for text in maps)
        iterators = listed(f'"{kind}"' for kind in op.iterators)
        trait = self.maybe_alias("#", f"{{indexing_maps = [{maps}], iterator_types = [{iterators}]}}", 0.1)

        def clause(word, operands):
            types = listed(self.maybe_alias("!", self.type(each), 0.1) for each in operands)
            return f" {word}({listed(each.name for each in operands)} : {types})" if operands else ""

        defined, arrow, results = "", "", [each.name for each in op.outputs]
        if self.kind == "tensor":
            results = [self.fresh("r") for _ in op.outputs]
            defined, arrow = f"{listed(results)} = ", f" -> ({listed(map(self.type, op.outputs))})"
            if len(results) > 1:
                is_packed = rng.random() < 0.5
                self.features.add("packed results" if is_packed else "listed results")
                if is_packed:
                    defined = f"{results[0]}:{len(results)} = "
                    results = [f"{results[0]}#{number}" for number in range(len(results))]
        head = f"{defined}linalg.generic {trait}{clause('ins', op.inputs)}{clause('outs', op.outputs)} {{"
        self.lines += [head, *self.body(op, reads_outputs), "}" + arrow]
        return [
            Operand(each.results, each.shape, each.shown, name, strides=each.strides, layout=each.layout)
            for each, name in zip(op.outputs, results, strict=True)
        ]

    @property
    def returned(self):
        return self.printed if self.kind == "tensor" else []

    def __str__(self):
        parameters = listed(f"{each.name}: {self.type(each)}" for each in self.parameters)
        types = listed(map(self.type, self.returned))
        last = f"return {listed(each.name for each in self.returned)} : {types}" if types else "return"
        body = "".join(f"  {line}\n" for line in [*self.lines, last])
        return "\n".join([*self.aliases, f"func.func @{self.name}({parameters}) -> ({types}) {{\n{body}}}\n"])

    def caller(self):
        """A memref is a view of a larger buffer, all of which is printed, so that a stray write shows."""
        rng, lines, buffers = random.Random(self.name), [], []

        def numbers(shape):
            data = "".join(value.to_bytes(8, "little").hex() for value in rng.sample(range(1, 10**6), prod(shape)))
            literal = f'"0x{data}"' if data else ""
            return f"arith.constant dense<{literal}> : {shaped('tensor', shape)}"

        for each in self.parameters:
            name, type = each.name, self.type(each)
            if each.is_scalar:
                lines.append(f"{name} = arith.constant {rng.randrange(1000)} : i64")
            elif self.kind == "tensor":
                lines.append(f"{name}_data = {numbers(each.shape)}")
                lines.append(f"{name} = tensor.cast {name}_data : {shaped('tensor', each.shape)} to {type}")
            else:
                strides, offset = each.strides or row_major(each.shape), 3 * bool(each.layout)
                size = offset + 1 + sum(max(n - 1, 0) * stride for n, stride in zip(each.shape, strides, strict=True))
                whole = shaped("memref", [size])
                layout = each.layout and f"strided<[{listed(strides)}], offset: {offset}>"
                view = shaped("memref", each.shape, layout)
                lines += [
                    f"{name}_data = {numbers([size])}",
                    f"{name}_all = memref.alloc() : {whole}",
                    f"bufferization.materialize_in_destination {name}_data in writable {name}_all"
                    f" : ({shaped('tensor', [size])}, {whole}) -> ()",
                    f"{name}_view = memref.reinterpret_cast {name}_all to offset: [{offset}],"
                    f" sizes: [{listed(each.shape)}], strides: [{listed(strides)}] : {whole} to {view}",
                    f"{name} = memref.cast {name}_view : {view} to {type}",
                ]
                if any(name == output.name for output in self.printed):
                    buffers.append((f"{name}_all", whole))
        results = [f"%result{number}" for number in range(len(self.returned))]
        signature = f"({listed(map(self.type, self.parameters))}) -> ({listed(map(self.type, self.returned))})"
        call = f"call @{self.name}({listed(each.name for each in self.parameters)}) : {signature}"
        lines.append(f"{listed(results)} = {call}" if results else call)
        for name, each in zip(results, self.returned, strict=True):
            type = shaped("memref", each.shown)
            lines.append(f"{name}_buffer = bufferization.to_buffer {name} read_only : {self.type(each)} to {type}")
            buffers.append((f"{name}_buffer", type))
        for name, type in buffers:
            lines.append(f"{name}_any = memref.cast {name} : {type} to memref<*xi64>")
            lines.append(f"call @printMemrefI64({name}_any) : (memref<*xi64>) -> ()")
        return f"func.func @run_{self.name}() {{\n" + "".join(f"  {line}\n" for line in [*lines, "return"]) + "}\n"


def main(functions):
    calls = "".join(f"  call @run_{each.name}() : () -> ()\n" for each in functions)
    return PRELUDE + "".join(each.caller() for each in functions) + f"func.func @main() {{\n{calls}  return\n}}\n"


def give_layout(rng, operand, features):
    style = rng.choice(["identity", "identity", "contiguous", "padded"]) if operand.shape else "identity"
    features.add(style)
    if style != "identity":
        padded = list(operand.shape)
        padded[rng.randrange(len(padded))] += style == "padded"
        scale = rng.choice([1, 1, 2])
        operand.strides = [stride * scale for stride in row_major(padded)]
        shown = ["?" if rng.random() < 0.08 else stride for stride in operand.strides]
        operand.layout = f"strided<[{listed(shown)}], offset: {rng.choice(['3', '?'])}>"


def single(rng, name, kind="tensor", *, zeros=False, **shapes):
    """A function of one op."""
    function = Function(rng, name, kind)
    op = random_generic(rng, **({"sizes": (0, 1, 2, 3)} if zeros else {}), **shapes)
    if rng.random() < 0.5:
        op.indices = rng.choices(range(len(op.iterators)), k=rng.randint(1, 4))
    if rng.random() < 0.2:
        op.inputs.append(Operand([], [], [], is_scalar=True))
    for operand in op.operands:
        if kind == "memref" and not operand.is_scalar:
            give_layout(rng, operand, function.features)
        function.parameter(operand)
    extent = {result: size for each in op.operands for result, size in zip(each.results, each.shape, strict=True)}
    for operand in op.inputs[:1]:
        turn = rng.randint(0, len(operand.results))
        turned = operand.results[turn:] + operand.results[:turn]
        if turned != operand.results and [extent[result] for result in turned] == operand.shape:
            op.inputs.append(Operand(**{**vars(operand), "results": turned}))
            function.features.add("same value twice")
    function.printed = function.add(op)
    shown = [size for each in op.operands for size in each.shown]
    present = {
        "index": op.indices,
        "reduction": "reduction" in op.iterators,
        "scalar": any(each.is_scalar for each in op.inputs),
        "broadcast": any(0 < len(each.results) < len(op.iterators) for each in op.inputs),
        "no inputs": not op.inputs,
        "mixed": "?" in shown and len(set(shown)) > 1,
        "dynamic index": op.indices and "?" in shown,
        "unit": 1 in extent.values(),
        "zero": 0 in extent.values(),
        "window": any(len(result) == 2 for result in extent),
    }
    function.features |= {feature for feature, is_present in present.items() if is_present}
    return function


def chain(rng, name, *, dynamic=0.0):
    """Elementwise ops that feed each other. Broadcasts make neighbours merge different loops."""
    function = Function(rng, name)
    shape = [rng.choice([1, 2, 2, 3]) for _ in range(rng.randint(3, 5))]
    shown = ["?" if rng.random() < dynamic else size for size in shape]

    def tensor(start=0, end=None):
        return Operand([(loop,) for loop in range(len(shape))][start:end], shape[start:end], shown[start:end])

    values, blank = [tensor()], tensor()
    function.parameter(values[0])
    function.empty(blank)
    for _ in range(rng.randint(2, 4)):
        inputs = [values[-1], *rng.sample(values, rng.randint(0, 1))]
        if rng.random() < 0.5:
            inputs.append(tensor(rng.randrange(1, len(shape))))
            function.parameter(inputs[-1])
        outputs = [rng.choice([blank, blank, rng.choice(values)])]
        if rng.random() < 0.25:
            outputs.append(tensor())
            function.empty(outputs[-1])
        op = Generic(["parallel"] * len(shape), inputs, outputs, rng.sample(range(len(shape)), rng.randint(0, 1)))
        values += function.add(op, reads_outputs=False)
    function.printed = [values[-1], *rng.sample(values[1:-1], rng.randint(0, 1))]
    return function
