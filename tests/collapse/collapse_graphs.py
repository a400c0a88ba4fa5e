"""Random functions in which linalg ops, named and generic, meet reshapes, slices, pads and contractions.

In a dynamic function, every extent that is a multiple of 3 is written `?`.
"""

from math import prod
from typing import NamedTuple


class Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]


class Graph:
    """`kinds` are the names of the methods that add its ops."""

    def __init__(self, rng, name, kinds, *, is_dynamic=False, length=8):
        self.rng, self.name, self.is_dynamic = rng, name, is_dynamic
        self.lines, self.parameters, self.values, self.used = [], [], [], set()
        self.values.append(self.parameter(tuple(rng.choice([1, 2, 2, 3, 4]) for _ in range(rng.randint(3, 4)))))
        for _ in range(rng.randint(2, length)):
            source = rng.choice(self.values[-2:])
            if result := getattr(self, rng.choice(kinds))(source):
                self.used.add(source)
                self.values.append(result)
        self.results = [value for value in self.values[1:] if value not in self.used] or [self.add(self.values[0])]

    def __str__(self):
        parameters = ", ".join(f"{each.name}: {self.type(each.shape)}" for each in self.parameters)
        head = f"func.func @{self.name}({parameters}, %three: index) -> ({self.types(self.results)}) {{"
        lines = ["%seven = arith.constant 7 : i64", *self.lines, f"return {self.listed(self.results)}"]
        return "\n  ".join([head, *lines]) + "\n}\n"

    def type(self, shape):
        return "tensor<" + "".join("?x" if self.is_dynamic and size % 3 == 0 else f"{size}x" for size in shape) + "i64>"

    def types(self, values):
        return ", ".join(self.type(each.shape) for each in values)

    def listed(self, values):
        return f"{', '.join(each.name for each in values)} : {self.types(values)}"

    def emit(self, text, shape=()):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return Tensor(name, tuple(shape))

    def sizes(self, shape):
        def dynamic(size):
            return self.emit(f"arith.muli %three, {self.emit(f'arith.constant {size // 3} : index').name} : index").name

        return [dynamic(size) if self.is_dynamic and size % 3 == 0 else str(size) for size in shape]

    def parameter(self, shape):
        self.parameters.append(Tensor(f"%p{len(self.parameters)}", tuple(shape)))
        return self.parameters[-1]

    def empty(self, shape):
        sizes = ", ".join(size for size in self.sizes(shape) if size[0] == "%")
        return self.emit(f"tensor.empty({sizes}) : {self.type(shape)}", shape)

    def filled(self, shape):
        empty = self.empty(shape)
        return self.emit(f"linalg.fill ins(%seven : i64) outs({self.listed([empty])}) -> {self.type(shape)}", shape)

    def other(self, shape):
        """Another value of this shape, so that the graph is no mere chain."""
        found = self.rng.choice([each for each in self.values if each.shape == shape] + [None])
        return found or self.rng.choice([self.parameter, self.filled])(shape)

    def named(self, op, inputs, output, rest=None):
        rest = f"-> {self.type(output.shape)}" if rest is None else rest
        return self.emit(f"linalg.{op} ins({self.listed(inputs)}) outs({self.listed([output])}) {rest}", output.shape)

    def generic(self, inputs, output, subscripts, body):
        loops = range(max(map(len, subscripts)))
        names = ", ".join(f"d{loop}" for loop in loops)
        maps = ", ".join(f"affine_map<({names}) -> ({', '.join(f'd{n}' for n in each)})>" for each in subscripts)
        kinds = ", ".join('"parallel"' if loop in subscripts[-1] else '"reduction"' for loop in loops)
        arguments = ", ".join(f"%{name}: i64" for name in "abc"[: len(subscripts)])
        rest = f"{{\n  ^bb0({arguments}):\n    {body}\n    linalg.yield %r : i64\n  }} -> {self.type(output.shape)}"
        return self.named(f"generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}", inputs, output, rest)

    def some_axes(self, source):
        rank = len(source.shape)
        cut = self.rng.randint(0, rank)
        return list(self.rng.choice([range(cut), range(cut, rank), sorted(self.rng.sample(range(rank), cut))]))

    # The kinds of op. Each gives its result, or None if the source does not suit it.

    def add(self, source):
        return self.named(
            self.rng.choice(["add", "sub", "max"]), [source, self.other(source.shape)], self.empty(source.shape)
        )

    def elementwise(self, source):
        op = "elementwise kind=#linalg.elementwise_kind<sub>"
        return self.named(op, [source, self.other(source.shape)], self.empty(source.shape))

    def map(self, source):
        return self.named("map { arith.xori }", [source, self.other(source.shape)], self.empty(source.shape), "")

    def bias(self, source):
        axes, every = self.some_axes(source), range(len(source.shape))
        inputs = [source, self.other(tuple(source.shape[axis] for axis in axes))]
        return self.generic(inputs, self.empty(source.shape), [every, axes, every], "%r = arith.subi %a, %b : i64")

    def accumulate(self, source):
        every = range(len(source.shape))
        return self.generic([self.other(source.shape)], source, [every, every], "%r = arith.addi %a, %b : i64")

    def iota(self, source):
        every = range(len(source.shape))
        if every:
            body = f"%i = linalg.index {self.rng.choice(every)} : index\n    %n = arith.index_cast %i : index to i64"
            return self.generic(
                [source], self.empty(source.shape), [every] * 2, f"{body}\n    %r = arith.addi %a, %n : i64"
            )
        return None

    def reduce(self, source):
        kept = self.some_axes(source)
        gone = [axis for axis in range(len(source.shape)) if axis not in kept]
        output = self.filled([source.shape[axis] for axis in kept])
        if gone and self.rng.random() < 0.5:
            return self.named("reduce { arith.addi }", [source], output, f"dimensions = {gone}")
        body = "%t = arith.muli %b, %seven : i64\n    %r = arith.addi %a, %t : i64"
        return self.generic([source], output, [range(len(source.shape)), kept], body)

    def transpose(self, source):
        order = self.some_axes(source)
        order = [axis for axis in range(len(source.shape)) if axis not in order] + order
        if order != sorted(order):
            return self.named(
                "transpose", [source], self.empty([source.shape[n] for n in order]), f"permutation = {order}"
            )
        return None

    def broadcast(self, source):
        at, added = self.rng.randint(0, len(source.shape)), self.rng.choice([(2,), (2, 3), (1, 2)])
        if len(source.shape) < 4:
            output = self.empty(source.shape[:at] + added + source.shape[at:])
            return self.named("broadcast", [source], output, f"dimensions = {list(range(at, at + len(added)))}")
        return None

    def groups(self, rank, at):
        return [[axis] for axis in range(at)] + [[at, at + 1]] + [[axis] for axis in range(at + 2, rank)]

    def collapse(self, source):
        if (rank := len(source.shape)) > 1:
            at = self.rng.randrange(rank - 1)
            shape = (*source.shape[:at], prod(source.shape[at : at + 2]), *source.shape[at + 2 :])
            types = f"{self.type(source.shape)} into {self.type(shape)}"
            return self.emit(f"tensor.collapse_shape {source.name} {self.groups(rank, at)} : {types}", shape)
        return None

    def expand(self, source):
        if 0 < (rank := len(source.shape)) < 5:
            at = self.rng.randrange(rank)
            first = 2 - source.shape[at] % 2
            shape = (
                *source.shape[:at],
                *self.rng.sample([first, source.shape[at] // first], 2),
                *source.shape[at + 1 :],
            )
            sizes, types = ", ".join(self.sizes(shape)), f"{self.type(source.shape)} into {self.type(shape)}"
            text = f"tensor.expand_shape {source.name} {self.groups(rank + 1, at)} output_shape [{sizes}] : {types}"
            return self.emit(text, shape)
        return None

    def box(self, shape):
        """The second half of one even extent: its shape, and its offsets, sizes and strides."""
        at = self.rng.choice([axis for axis, size in enumerate(shape) if size % 2 == 0] or [None])
        half = tuple(size // 2 if axis == at else size for axis, size in enumerate(shape))
        offsets = [whole - size for whole, size in zip(shape, half, strict=True)]
        return half, f"{offsets} [{', '.join(self.sizes(half))}] {[1] * len(shape)}"

    def slice(self, source):
        half, box = self.box(source.shape)
        if half != source.shape:
            return self.emit(
                f"tensor.extract_slice {source.name}{box} : {self.type(source.shape)} to {self.type(half)}", half
            )
        return None

    def insert(self, source):
        if source.shape and prod(source.shape) < 100:
            whole = self.filled((*source.shape[:-1], source.shape[-1] * 2))
            box = f"{[0] * len(source.shape)} [{', '.join(self.sizes(source.shape))}] {[1] * len(source.shape)}"
            types = f"{self.type(source.shape)} into {self.type(whole.shape)}"
            return self.emit(f"tensor.insert_slice {source.name} into {whole.name}{box} : {types}", whole.shape)
        return None

    def matmul(self, source):
        if len(source.shape) in (2, 3):
            weights = self.parameter((*source.shape[:-2], source.shape[-1], 4))
            op = "matmul" if len(source.shape) == 2 else "batch_matmul"
            return self.named(op, [source, weights], self.filled((*source.shape[:-1], 4)))
        return None


NAMED = ["add", "elementwise", "map", "reduce", "transpose", "broadcast"]
ALL = [*NAMED, "bias", "bias", "accumulate", "iota", "collapse", "expand", "slice", "insert", "matmul"]


def main(graphs):
    """A function that calls each graph, on distinct numbers, and prints its results."""
    lines = ["%three = arith.constant 3 : index"]
    for graph in graphs:
        arguments = []
        for parameter in graph.parameters:
            name, count = f"%{graph.name}_{parameter.name[1:]}", prod(parameter.shape)
            data = b"".join((n * n + len(lines)).to_bytes(8, "little") for n in range(count)).hex()
            static = "tensor<" + "".join(f"{size}x" for size in parameter.shape) + "i64>"
            lines.append(f'{name}_ = arith.constant dense<"0x{data}"> : {static}')
            lines.append(f"{name} = tensor.cast {name}_ : {static} to {graph.type(parameter.shape)}")
            arguments.append(name)
        signature = f"({graph.types(graph.parameters)}, index) -> ({graph.types(graph.results)})"
        lines.append(
            f"%{graph.name}:{len(graph.results)} = call @{graph.name}({', '.join(arguments)}, %three) : {signature}"
        )
        for number, result in enumerate(graph.results):
            name = f"%{graph.name}_r{number}"
            lines.append(f"{name} = tensor.cast %{graph.name}#{number} : {graph.type(result.shape)} to tensor<*xi64>")
            lines.append(f"call @printMemrefI64({name}) : (tensor<*xi64>) -> ()")
    declaration = 'func.func private @printMemrefI64(tensor<*xi64> {bufferization.access = "read"})\n'
    return declaration + "\n  ".join(["func.func @main() {", *lines, "return"]) + "\n}\n"
