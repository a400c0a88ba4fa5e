"""Seeded random functions without undefined behaviour, and a program that prints what they compute.

They are made to mislead an engine that goes by names or by the order of the text: sibling regions use the same names,
expressions are repeated where the first is out of reach, blocks are shuffled, and buffers alias.
"""

import re
from dataclasses import dataclass, field
from itertools import chain, count, islice
from random import Random

BUFFER = "memref<2xi32>"
# Some are names that the rules ask for as fresh ones, and some contain a type or an alias.
NAMES = ["%0", "%1", "%x", "%2", "%r", "%t", "%k", "%3", "%t_1", "%x_i32", "%10", "%int", "%h", "%4"]
BINARY = ["addi", "addi", "addi", "subi", "muli", "muli", "xori", "ori", "andi", "maxsi", "minsi", "minsi"]
TAGS = [" {tag.old, tag.size = 2}", " {tag.all = #tags}", ' {tag.text = "i32"}']
COMMENTS = ["", " %0 = arith.addi %x, %x : i32", " } else {", ' "', " ^bb1: !int"]

ALIASES = f"""\
!int = i32
!buffer = {BUFFER}
#tags = {{tag.old = "i32", tag.size = 1}}
"""

CALLEES = f"""
func.func @swap(%a: i32, %b: i32) -> (i32, i32) {{
  return %b, %a : i32, i32
}}
func.func @add_to(%m: {BUFFER}, %i: index, %a: i32) {{
  %sum = call @load_and_add(%m, %i, %a) : ({BUFFER}, index, i32) -> i32
  memref.store %sum, %m[%i] : {BUFFER}
  return
}}
func.func @load_and_add(%m: {BUFFER}, %i: index, %a: i32) -> i32 {{
  %old = memref.load %m[%i] : {BUFFER}
  %sum = arith.addi %old, %a : i32
  return %sum : i32
}}
"""

SIGNATURE = f"(i32, i32, {BUFFER}, {BUFFER}) -> i32"
# Two arguments, and the second buffer: either another than the first, or the same.
INPUTS = [(3, 8, "%n"), (-70001, 5, "%m"), (123456789, -2, "%n"), (6, 6, "%m")]


def program(text):
    """`text` with a `@main` that prints, for each of its functions and each input, the result and both buffers."""
    lines = [f"func.func @try(%f: {SIGNATURE}, %a: i32, %b: i32, %m: {BUFFER}, %n: {BUFFER}) {{"]
    lines += ["%i0 = arith.constant 0 : index", "%i1 = arith.constant 1 : index"]
    cells = ["%m[%i0]", "%m[%i1]", "%n[%i0]", "%n[%i1]"]
    for index, cell in enumerate(cells):
        lines += [
            f"%c{index} = arith.constant {1009 * (index + 1)} : i32",
            f"memref.store %c{index}, {cell} : {BUFFER}",
        ]
    lines += [f"%r = call_indirect %f(%a, %b, %m, %n) : {SIGNATURE}", "vector.print %r : i32"]
    for index, cell in enumerate(cells):
        lines += [f"%v{index} = memref.load {cell} : {BUFFER}", f"vector.print %v{index} : i32"]
    lines += ["return", "}", f"func.func @try_all(%f: {SIGNATURE}) {{"]
    lines += [f"%m = memref.alloca() : {BUFFER}", f"%n = memref.alloca() : {BUFFER}"]
    for index, (a, b, second) in enumerate(INPUTS):
        lines += [f"%a{index} = arith.constant {a} : i32", f"%b{index} = arith.constant {b} : i32"]
        lines += [
            f"call @try(%f, %a{index}, %b{index}, %m, {second}) : ({SIGNATURE}, i32, i32, {BUFFER}, {BUFFER}) -> ()"
        ]
    lines += ["return", "}", "func.func @main() {"]
    for name in re.findall(r"^func\.func @(\w+)", text, re.MULTILINE):
        lines += [f"%{name} = func.constant @{name} : {SIGNATURE}", f"call @try_all(%{name}) : ({SIGNATURE}) -> ()"]
    return text + CALLEES + "\n".join([*lines, "return", "}\n"])


def functions(seed, number):
    """Many are small, so that a fault is likely to show in one that is easy to read."""
    return [Function(Random(f"{seed} {index}"), f"f{index}").text(2 + index % 14) for index in range(number)]


@dataclass
class Region:
    parent: "Region | None" = None
    has_blocks: bool = False
    names: set = field(default_factory=set)
    inner_names: set = field(default_factory=set)
    labels: int = 0

    def outwards(self):
        return [self, *(self.parent.outwards() if self.parent else [])]


@dataclass
class Block:
    region: Region
    visible: dict  # The type of each value that dominates the end of the block.
    label: str = ""
    lines: list = field(default_factory=list)
    unused: list = field(default_factory=list)


class Function:
    def __init__(self, random, name):
        self.random, self.name = random, name
        self.comments = count()
        self.expressions, self.cells = [], []

    def text(self, size):
        block = Block(Region(has_blocks=self.chance(0.4)), {})
        types = ["i32", "i32", BUFFER, BUFFER]
        arguments = ", ".join(f"{self.define(block, type)}: {self.spelt(type)}" for type in types)
        for index in (0, 1):
            block.lines.append(f"%i{index} = arith.constant {index} : index")
            block.visible[f"%i{index}"] = "index"
        block.lines.append("%i2 = arith.constant 2 : index")
        lines = self.body(block, size, "return")
        return "\n".join([f"func.func @{self.name}({arguments}) -> i32 {{", *lines, "}\n"])

    # Values and text

    def chance(self, probability):
        return self.random.random() < probability

    def spelt(self, type):
        return {"i32": "!int", BUFFER: "!buffer"}.get(type, type) if self.chance(0.15) else type

    def new_name(self, region):
        """A name that MLIR allows here. Blocks get shuffled, so theirs must also differ from those in inner regions."""
        taken = set().union(
            *(each.names for each in region.outwards()), region.inner_names if region.has_blocks else ()
        )
        free = (name for name in chain(NAMES, (f"%{number}" for number in count(11))) if name not in taken)
        name = self.random.choice(list(islice(free, 2)))
        region.names.add(name)
        for outer in region.outwards()[1:]:
            outer.inner_names.add(name)
        return name

    def define(self, block, type, name=None):
        name = name or self.new_name(block.region)
        block.visible[name] = type
        if type == "i32":
            block.unused.append(name)
        return name

    def pick(self, block, type="i32"):
        names = [name for name, each in block.visible.items() if each == type]
        name = self.random.choice(names[-4:] if self.chance(0.6) else names)
        if name in block.unused and self.chance(0.5):
            block.unused.remove(name)
        return name

    def comment(self):
        return f"// note {self.name}.{next(self.comments)}{self.random.choice(COMMENTS)}"

    def write(self, block, text, *types):
        """Add an op with results of these types, and return their names."""
        if len(types) > 1 and self.chance(0.7):
            pack = self.new_name(block.region)
            names = [self.define(block, type, f"{pack}#{index}") for index, type in enumerate(types)]
            text = f"{pack}:{len(types)} = {text}"
        else:
            names = [self.define(block, type) for type in types]
            text = f"{', '.join(names)} = {text}" if names else text
        if self.chance(0.06):
            block.lines.append(self.comment())
        if self.chance(0.04):
            text += ' loc("i32.py":1:2)'
        if self.chance(0.06):
            text += f"  {self.comment()}"
        block.lines += text.split("\n")
        return names

    def value(self, block, text, type="i32"):
        return self.write(block, text, type)[0]

    def step(self, block, text, type="i32"):
        """A value that only its maker uses."""
        name = self.value(block, text, type)
        del block.visible[name]
        block.unused = [each for each in block.unused if each != name]
        return name

    def digest(self, block):
        """One value that depends on nearly all that the block left unused, so that a wrong one shows in the result."""
        names, block.unused = [name for name in block.unused if self.chance(0.93)], []
        total = names.pop() if names else self.pick(block)
        for name in names:
            total = self.step(block, f"arith.{self.random.choice(['subi', 'xori', 'subi'])} {name}, {total} : i32")
        return total

    def fill(self, block, size):
        kinds = {self.binary: 8, self.repeat: 7, self.constants: 3, self.select: 2, self.casts: 2, self.divide: 2}
        kinds |= {self.cancel: 2, self.low_byte: 1, self.pair: 2}
        kinds |= {self.load: 8, self.store: 6, self.other_write: 2, self.write_back: 1, self.buffer: 3}
        if len(block.region.outwards()) < 4:
            kinds |= {self.branch: 4, self.for_loop: 4, self.while_loop: 1, self.execute_region: 2}
        for kind in self.random.choices(list(kinds), list(kinds.values()), k=size):
            kind(block)

    # Arithmetic

    def arith(self, block, op, x, y):
        self.expressions.append((op, x, y))
        type = self.spelt("i32")
        if self.chance(0.12):
            return self.value(block, f'"arith.{op}"({x}, {y}) : ({type}, i32) -> {type}')
        tags = self.random.choice(TAGS) if self.chance(0.12) else ""
        gap = "\n    " if self.chance(0.04) else " "
        return self.value(block, f"arith.{op} {x}, {y}{tags}{gap}: {type}")

    def binary(self, block):
        self.arith(block, self.random.choice(BINARY), self.pick(block), self.pick(block))

    def repeat(self, block):
        """Spell an earlier expression again. Its names may stand for other values here."""
        known = [each for each in self.expressions if block.visible.get(each[1]) == block.visible.get(each[2]) == "i32"]
        if known:
            self.arith(block, *self.random.choice(known[-6:]))
        else:
            self.binary(block)

    def constant(self, block, *numbers):
        number = self.random.choice(numbers or [0, 0, 1, 1, 2, 2, 7, -1, -9, 65537, 2**31 - 1, -(2**31)])
        if self.chance(0.1):
            return self.value(block, f'"arith.constant"() <{{value = {number} : i32}}> : () -> i32')
        return self.value(block, f"arith.constant {hex(number) if number > 7 else number} : {self.spelt('i32')}")

    def constants(self, block):
        last = self.constant(block) if self.chance(0.5) else self.pick(block)
        for _ in range(self.random.randint(1, 2)):
            last = self.arith(
                block, self.random.choice(BINARY[2:6]), *self.random.sample([last, self.constant(block)], 2)
            )

    def condition(self, block):
        if self.chance(0.25):
            return self.step(block, f"arith.constant {self.random.choice(['true', 'false'])}", "i1")
        predicate = self.random.choice(["slt", "sge", "sge", "ult", "ne"])
        return self.step(block, f"arith.cmpi {predicate}, {self.pick(block)}, {self.pick(block)} : i32", "i1")

    def select(self, block):
        self.value(block, f"arith.select {self.condition(block)}, {self.pick(block)}, {self.pick(block)} : i32")

    def casts(self, block):
        source, type = self.pick(block), self.random.choice(["i32", "i32", "i16"])
        if type != "i32":
            source = self.step(block, f"arith.trunci {source} : i32 to {type}", type)
        wide = self.step(block, f"arith.extsi {source} : {self.spelt(type)} to i64", "i64")
        narrow = self.value(block, f"arith.trunci {wide} : i64 to {self.spelt('i32')}")
        self.arith(block, "muli", narrow, self.pick(block))

    def divide(self, block):
        dividend = self.pick(block)
        if self.chance(0.5):
            dividend = self.arith(block, "andi", dividend, self.constant(block, 1023, 65537, -9))
        self.value(block, f"arith.divsi {dividend}, {self.constant(block, 2, 3, 7)} : i32")

    def cancel(self, block):
        x, y = self.pick(block), self.pick(block)
        difference = self.arith(block, "subi", self.arith(block, "addi", x, y), y)
        self.arith(block, "xori", difference, self.pick(block))

    def low_byte(self, block):
        make = self.step if self.chance(0.7) else self.value
        marked = make(block, f"arith.ori {self.pick(block)}, {self.constant(block, 256, 256, 4096, 257)} : i32")
        self.value(block, f"arith.andi {marked}, {self.constant(block, 255)} : i32")

    def pair(self, block):
        x, y = self.pick(block), self.pick(block)
        call, product = f"func.call @swap({x}, {y}) : (i32, i32) -> (i32, i32)", f"arith.mulsi_extended {x}, {y} : i32"
        self.write(block, self.random.choice([call, product]), "i32", "i32")

    # Memory

    def cell(self, block):
        known = [(m, i) for m, i in self.cells if block.visible.get(m) == BUFFER and block.visible.get(i) == "index"]
        is_old = known and self.chance(0.7)
        self.cells.append(
            self.random.choice(known[-2:]) if is_old else (self.pick(block, BUFFER), self.pick(block, "index"))
        )
        return self.cells[-1]

    def load(self, block):
        m, i = self.cell(block)
        if self.chance(0.1):
            self.value(block, f'"memref.load"({m}, {i}) : ({BUFFER}, index) -> i32')
            return
        loaded = self.value(block, f"memref.load {m}[{i}] : {self.spelt(BUFFER)}")
        if self.chance(0.3):
            self.fill(block, self.random.randint(0, 1))
            self.arith(block, "addi", loaded, self.pick(block))

    def store(self, block):
        (m, i), stored = self.cell(block), self.pick(block)
        if self.chance(0.1):
            self.write(block, f'"memref.store"({stored}, {m}, {i}) : (i32, {BUFFER}, index) -> ()')
            return
        text = f"memref.store {stored}, {m}[{i}] : {self.spelt(BUFFER)}"
        self.write(block, text)
        if self.chance(0.2):
            self.fill(block, self.random.randint(0, 2))
            self.write(block, text)

    def write_back(self, block):
        m, i = self.cell(block)
        loaded = self.value(block, f"memref.load {m}[{i}] : {BUFFER}")
        self.fill(block, self.random.randint(0, 2))
        self.write(block, f"memref.store {loaded}, {m}[{i}] : {BUFFER}")

    def other_write(self, block):
        (m, i), x = self.cell(block), self.pick(block)
        match self.random.randrange(5):
            case 0:
                self.write(block, f"func.call @add_to({m}, {i}, {x}) : ({BUFFER}, index, i32) -> ()")
            case 1:
                self.write(block, f"affine.store {x}, {m}[{self.random.randrange(2)}] : {BUFFER}")
            case 2:
                both = self.step(block, f"vector.broadcast {x} : i32 to vector<2xi32>", "vector<2xi32>")
                self.write(block, f"vector.store {both}, {m}[%i0] : {BUFFER}, vector<2xi32>")
            case _:
                self.value(block, f"memref.atomic_rmw addi {x}, {m}[{i}] : (i32, {BUFFER}) -> i32")

    def buffer(self, block):
        """A new buffer, or another name for an old one."""
        old = self.pick(block, BUFFER)
        match self.random.randrange(5):
            case 0:
                other = self.pick(block, BUFFER)
                self.value(block, f"arith.select {self.condition(block)}, {old}, {other} : {BUFFER}", BUFFER)
            case 1:
                view = self.step(block, f"memref.cast {old} : {self.spelt(BUFFER)} to memref<?xi32>", "memref<?xi32>")
                self.value(block, f"memref.load {view}[{self.pick(block, 'index')}] : memref<?xi32>")
                self.value(block, f"memref.cast {view} : memref<?xi32> to {BUFFER}", BUFFER)
            case _:
                new = self.value(block, f"memref.{self.random.choice(['alloc', 'alloca'])}() : {BUFFER}", BUFFER)
                for index in ("%i0", "%i1"):
                    self.write(block, f"memref.store {self.pick(block)}, {new}[{index}] : {self.spelt(BUFFER)}")
                self.cells.append((new, "%i1"))

    # Regions

    def inner(self, block, has_blocks=False):
        return Block(Region(block.region, has_blocks), dict(block.visible))

    def braces(self, block, results):
        """Fill a region of one block that yields this many values."""
        self.fill(block, self.random.randint(1, 3))
        yielded = [self.digest(block) if index == 0 else self.pick(block) for index in range(results)]
        if yielded:
            self.write(block, f"scf.yield {', '.join(yielded)} : {', '.join(['i32'] * results)}")
        return "\n".join(["{", *indented(block.lines), "}"])

    def branch(self, block):
        condition, types = self.condition(block), ["i32"] * self.random.choice([0, 1, 1, 2])
        regions = [self.braces(self.inner(block), len(types)) for _ in range(2 if types or self.chance(0.5) else 1)]
        if types and self.chance(0.1):
            text = f'"scf.if"({condition}) ({", ".join(regions)}) : (i1) -> ({", ".join(types)})'
        else:
            arrow = f"-> ({', '.join(types)}) " if types else ""
            text = f"scf.if {condition} {arrow}{' else '.join(regions)}"
        self.write(block, text, *types)

    def for_loop(self, block):
        types, end = ["i32"] * self.random.choice([0, 1, 1, 2]), self.random.choice(["%i2", "%i2", "%i1", "%i0"])
        body = self.inner(block)
        counter = self.define(body, "index")
        header = f"scf.for {counter} = %i0 to {end} step %i1"
        if types:
            carried = ", ".join(f"{self.define(body, type)} = {self.pick(block)}" for type in types)
            header += f" iter_args({carried}) -> ({', '.join(types)})"
        if self.chance(0.5):
            wrapped = self.value(
                body, f"arith.remui {counter}, {self.random.choice(['%i2', '%i2', '%i1'])} : index", "index"
            )
            self.value(body, f"arith.index_cast {wrapped} : index to i32")
        self.write(block, f"{header} {self.braces(body, len(types))}", *types)

    def while_loop(self, block):
        before, after = self.inner(block), self.inner(block)
        counter, carried = self.new_name(before.region), self.define(before, "i32")
        header = f"scf.while ({counter} = %i0, {carried} = {self.pick(block)}) : (index, i32) -> (index, i32)"
        self.fill(before, self.random.randint(0, 2))
        goes_on = self.step(before, f"arith.cmpi ult, {counter}, %i2 : index", "i1")
        self.write(before, f"scf.condition({goes_on}) {counter}, {self.digest(before)} : index, i32")
        counter, carried = self.define(after, "index"), self.define(after, "i32")
        self.fill(after, self.random.randint(1, 2))
        following = self.step(after, f"arith.addi {counter}, %i1 : index", "index")
        self.write(after, f"scf.yield {following}, {self.digest(after)} : index, i32")
        lines = [f"{header} {{", *indented(before.lines), "} do {", f"^bb0({counter}: index, {carried}: i32):"]
        self.write(block, "\n".join([*lines, *indented(after.lines), "}"]), "end", "i32")

    def execute_region(self, block):
        lines = self.body(self.inner(block, has_blocks=self.chance(0.3)), self.random.randint(1, 3), "scf.yield")
        self.value(block, "\n".join(["scf.execute_region -> i32 {", *lines, "}"]))

    # Blocks

    def body(self, block, size, terminator):
        """The lines of a region that ends with one value. Only its entry block keeps its place."""
        blocks = [block]
        self.fill(block, size // 2 if block.region.has_blocks else size)
        for _ in range(1 + size // 8 if block.region.has_blocks else 0):
            shape = self.random.choice([self.diamond, self.diamond, self.back_edge, self.early_exit])
            blocks += shape(blocks[-1], terminator)
            self.fill(blocks[-1], self.random.randint(1, 3))
        self.write(blocks[-1], f"{terminator} {self.digest(blocks[-1])} : i32")
        if self.chance(0.7):
            blocks[1:] = self.random.sample(blocks[1:], len(blocks) - 1)
        return [line for each in blocks for line in [each.label] * bool(each.label) + indented(each.lines)]

    def successor(self, dominator, *types):
        """A new block, its name, and the names of its arguments."""
        block = Block(dominator.region, dict(dominator.visible))
        block.region.labels += 1
        name, arguments = f"^bb{block.region.labels}", [self.define(block, type) for type in types]
        listed = ", ".join(f"{argument}: {type}" for argument, type in zip(arguments, types, strict=True))
        block.label = f"{name}({listed}):" if types else f"{name}:"
        return block, name, *arguments

    def diamond(self, block, _):
        condition, passed = self.condition(block), self.digest(block)
        join, end, _ = self.successor(block, "i32")
        arms = [self.successor(block, "i32") for _ in range(self.random.randint(1, 2))]
        targets = [name for _, name, _ in arms] + [end]
        self.write(block, f"cf.cond_br {condition}, {targets[0]}({passed} : i32), {targets[1]}({passed} : i32)")
        for arm, _, _ in arms:
            self.fill(arm, self.random.randint(1, 3))
            self.write(arm, f"cf.br {end}({self.digest(arm)} : i32)")
        return [arm for arm, _, _ in arms] + [join]

    def back_edge(self, block, _):
        passed = self.digest(block)
        head, start, counter, _ = self.successor(block, "index", "i32")
        self.write(block, f"cf.br {start}(%i0, {passed} : index, i32)")
        self.fill(head, self.random.randint(1, 3))
        following = self.step(head, f"arith.addi {counter}, %i1 : index", "index")
        goes_on, passed = self.step(head, f"arith.cmpi ult, {following}, %i2 : index", "i1"), self.digest(head)
        (latch, again, _), (rest, end, _) = self.successor(head, "i32"), self.successor(head, "i32")
        self.write(head, f"cf.cond_br {goes_on}, {again}({passed} : i32), {end}({passed} : i32)")
        self.fill(latch, self.random.randint(0, 2))
        self.write(latch, f"cf.br {start}({following}, {self.digest(latch)} : index, i32)")
        return [head, latch, rest]

    def early_exit(self, block, terminator):
        condition, passed = self.condition(block), self.digest(block)
        (leaving, out, _), (rest, on, _) = self.successor(block, "i32"), self.successor(block, "i32")
        self.write(block, f"cf.cond_br {condition}, {out}({passed} : i32), {on}({passed} : i32)")
        self.fill(leaving, self.random.randint(1, 3))
        self.write(leaving, f"{terminator} {self.digest(leaving)} : i32")
        return [leaving, rest]


def indented(lines):
    return [f"  {line}" for line in lines]
