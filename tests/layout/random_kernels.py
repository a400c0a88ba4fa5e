"""Seeded random XeGPU kernels, built backward from their stores so that every value is used."""

import random

BITS = {"i8": 8, "f16": 16, "i16": 16, "f32": 32, "i32": 32}


def vector(shape, element):
    return f"vector<{'x'.join(map(str, shape))}x{element}>"


class Kernel:
    """`features` name the kinds of op that it may have besides block loads and stores."""

    def __init__(self, seed, features, *, scale=1, shares=0.0, constants=True):
        self.random = random.Random(seed)
        self.features = features
        self.scale = scale
        self.shares = shares
        self.leaves = [self.load, self.load, self.constant] if constants else [self.load]
        self.lines = []
        self.count = 0
        self.visible = {}

    def text(self):
        for _ in range(self.random.randint(1, 2)):
            shape, element = self.shape(), self.random.choice(["f16", "f32", "f32", "i16"])
            value = self.value(shape, element, 4)
            descriptor, type = self.descriptor(shape, element)
            self.lines.append(f"xegpu.store_nd {value}, {descriptor}[0, 0] : {vector(shape, element)}, {type}")
        memories = ", ".join(f"%{each}: memref<512x512x{each}>, %flat_{each}: memref<512x{each}>" for each in BITS)
        size = "attributes {known_block_size = array<i32: 64, 1, 1>}"
        body = "".join(f"    {line}\n" for line in self.lines)
        header = f"gpu.func @k({memories}, %p: i1, %n: index, %m: index) kernel {size}"
        return f"gpu.module @m {{\n  {header} {{\n{body}    gpu.return\n  }}\n}}\n"

    def shape(self):
        return self.random.choice([8, 16, 32]) * self.scale, self.random.choice([16, 32]) * self.scale

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def op(self, text):
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def descriptor(self, shape, element):
        type = f"!xegpu.tensor_desc<{shape[0]}x{shape[1]}x{element}>"
        return self.op(f"xegpu.create_nd_tdesc %{element} : memref<512x512x{element}> -> {type}"), type

    def value(self, shape, element, depth):
        known = self.visible.get((shape, element))
        if known and self.random.random() < self.shares:
            return known
        makers = [getattr(self, feature) for feature in self.features] if depth else []
        self.random.shuffle(makers)
        for maker in [*makers, self.random.choice(self.leaves), self.constant]:
            if name := maker(shape, element, depth - 1):
                self.visible[shape, element] = name
                return name
        raise AssertionError

    def constant(self, shape, element, _):
        return self.op(f"arith.constant dense<{'1.0' if element[0] == 'f' else 1}> : {vector(shape, element)}")

    def load(self, shape, element, _):
        if len(shape) == 2 and min(shape) > 1 and max(shape) <= 512:
            descriptor, type = self.descriptor(shape, element)
            return self.op(f"xegpu.load_nd {descriptor}[0, 0] : {type} -> {vector(shape, element)}")
        return None

    def elementwise(self, shape, element, depth):
        a, b = (self.value(shape, element, depth) for _ in range(2))
        return self.op(f"arith.add{element[0]} {a}, {b} : {vector(shape, element)}")

    def convert(self, op, shape, element, source_shape, source_element, depth):
        source = self.value(source_shape, source_element, depth)
        return self.op(f"{op.format(source)} : {vector(source_shape, source_element)} to {vector(shape, element)}")

    def extend(self, shape, element, depth):
        return element == "f32" and self.convert("arith.extf {}", shape, element, shape, "f16", depth)

    def transpose(self, shape, element, depth):
        return len(shape) == 2 and self.convert(
            "vector.transpose {}, [1, 0]", shape, element, shape[::-1], element, depth
        )

    def broadcast(self, shape, element, depth):
        source = len(shape) == 2 and self.random.choice([shape[1:], (shape[0], 1), (1, shape[1])])
        return (
            source and source != shape and self.convert("vector.broadcast {}", shape, element, source, element, depth)
        )

    def unit_cast(self, shape, element, depth):
        source = tuple(extent for extent in shape if extent > 1)
        return 0 < len(source) < len(shape) and self.convert(
            "vector.shape_cast {}", shape, element, source, element, depth
        )

    def merge(self, shape, element, depth):
        source = (shape[0], 2, shape[1] // 2) if len(shape) == 2 and min(shape) > 2 else None
        return source and self.convert("vector.shape_cast {}", shape, element, source, element, depth)

    def bitcast(self, shape, element, depth):
        other = self.random.choice([each for each in ("f16", "i16", "f32", "i32") if each != element])
        source = (*shape[:-1], shape[-1] * BITS[element] // BITS[other])
        return source[-1] >= 16 * self.scale and self.convert("vector.bitcast {}", shape, element, source, other, depth)

    def interleave(self, shape, element, depth):
        half = (*shape[:-1], shape[-1] // 2)
        if half[-1] < 16 * self.scale:
            return None
        a, b = (self.value(half, element, depth) for _ in range(2))
        return self.op(f"vector.interleave {a}, {b} : {vector(half, element)} -> {vector(shape, element)}")

    def reduce(self, shape, element, depth):
        if len(shape) != 1:
            return None
        dim = self.random.randint(0, 1)
        whole = (16 * self.scale, *shape) if dim == 0 else (*shape, 16 * self.scale)
        source, start = self.value(whole, element, depth), self.constant(shape, element, 0)
        types = f"{vector(whole, element)} to {vector(shape, element)}"
        return self.op(f"vector.multi_reduction <add>, {source}, {start} [{dim}] : {types}")

    def gather(self, shape, element, _):
        if shape != (16,):
            return None
        offsets, mask = self.op("vector.step : vector<16xindex>"), self.op("arith.constant dense<true> : vector<16xi1>")
        types = f"memref<512x{element}>, vector<16xindex>, vector<16xi1> -> {vector(shape, element)}"
        return self.op(f"xegpu.load %flat_{element}[{offsets}], {mask} : {types}")

    def dpas(self, shape, element, depth):
        if len(shape) != 2 or element != "f32" or shape[0] % 8 or shape[1] % 16:
            return None
        a_shape, b_shape = (shape[0], 32), (32, shape[1])
        operands = [self.value(a_shape, "f16", depth), self.value(b_shape, "f16", depth)]
        types = [vector(a_shape, "f16"), vector(b_shape, "f16")]
        if operands[0] == operands[1]:
            operands[1] = self.load(b_shape, "f16", 0)
        if self.random.random() < 0.6:
            operands, types = [*operands, self.value(shape, element, depth)], [*types, vector(shape, element)]
        return self.op(f"xegpu.dpas {', '.join(operands)} : {', '.join(types)} -> {vector(shape, element)}")

    def region(self, shape, element, depth, argument=None):
        outer = dict(self.visible)
        value = self.value(shape, element, depth)
        if argument:
            value = self.op(f"arith.add{element[0]} {argument}, {value} : {vector(shape, element)}")
        self.lines.append(f"scf.yield {value} : {vector(shape, element)}")
        self.visible = outer

    def loop(self, shape, element, depth):
        start, index, argument = self.value(shape, element, depth), self.name(), self.name()
        name = self.op(
            f"scf.for {index} = %n to %m step %n iter_args({argument} = {start}) -> ({vector(shape, element)}) {{"
        )
        self.region(shape, element, depth, argument)
        self.lines.append("}")
        return name

    def branch(self, shape, element, depth):
        name = self.op(f"scf.if %p -> ({vector(shape, element)}) {{")
        self.region(shape, element, depth)
        self.lines.append("} else {")
        self.region(shape, element, depth)
        self.lines.append("}")
        return name
