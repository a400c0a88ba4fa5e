"""The parser agrees with the compiler's generic print on positions, nesting and definitions."""

import re
from collections import ChainMap
from dataclasses import dataclass, field

import pytest
from references import print_each, texts_in

from mlirtext.syntax.brackets import end_of_group
from mlirtext.syntax.document import chunk_spans, parse

STRING = r'"(?:[^"\\\n]|\\.)*"'
POSITION = re.compile(r'loc\("<stdin>":(\d+):(\d+)\)$')


@dataclass(eq=False)
class PrintedOp:
    name: str
    parent: "PrintedOp | None"
    operands: list
    position: tuple | None = None
    scope: list = field(default_factory=list)


def blank_locations(text):
    """Blank each `loc(...)` of an op or argument, so that the compiler reports the true positions."""
    pieces, position = [], 0
    for found in re.finditer(rf"{STRING}|//.*|(?<![\w.%#@])(?<!= )loc ?\(", text):
        if found[0].startswith("loc") and found.start() >= position:
            end = end_of_group(text, found.end() - 1, len(text))
            pieces += [text[position : found.start()], re.sub(r"[^\n]", " ", text[found.start() : end])]
            position = end
    return "".join(pieces) + text[position:]


def read_generic_print(printed, first_line):
    """A reader of its own, which relies on the printer's one op a line."""
    ops, parents, scopes = [], [None], [{}]

    def position_in(text):
        found = POSITION.search(text)
        return found and (int(found[1]) - first_line, int(found[2]))

    # An unregistered dialect's attribute keeps its line breaks.
    joined = re.sub(r'\n(?! *(?:%|"[^"]*"\(|\^|\}\) |\}, \{\n))', " ", printed.partition("\n{-#")[0].strip())
    for line in joined.splitlines():
        line = line.strip()
        if line.startswith("^"):
            for argument in re.split(r"[(,] ?(?=%)", line.rpartition("):")[0])[1:]:
                scopes[-1][argument.partition(":")[0]] = ("argument", parents[-1], position_in(argument))
        elif line == "}, {":
            scopes[-1] = {}
        elif line.startswith("})") and len(parents) > 1:
            scopes.pop()
            parents.pop().position = position_in(line)
        elif found := re.match(r'(?:(%[^=]*) = )?"([^"]*)"\(([^)]*)\)', line):
            op = PrintedOp(found[2], parents[-1], re.findall(r"%[^, ]+", found[3]), position_in(line), scopes[:])
            ops.append(op)
            names = []
            for name, count in re.findall(r"(%[^,: ]+)(?::(\d+))?", found[1] or ""):
                names += [f"{name}#{index}" for index in range(int(count))] if count else [name]
            scopes[-1].update({name: ("result", op, index) for index, name in enumerate(names)})
            if line.endswith("({"):
                parents.append(op)
                scopes.append({})
    return ops


def disagreements(text, printed, first_line):
    document = parse(text)
    if document.chunks[0].error:
        yield document.chunks[0].error.message
        return
    lines = text.encode("utf-8", "surrogateescape").split(b"\n")

    def at(offset):
        before = text[text.rfind("\n", 0, offset) + 1 : offset]
        return text.count("\n", 0, offset) + 1, len(before.encode("utf-8", "surrogateescape")) + 1

    def spelled_at(position):
        inside = position and 0 < position[0] <= len(lines) and position[1] > 0
        return lines[position[0] - 1][position[1] - 1 :].decode("latin-1") if inside else ""

    ours = {at(op.name_start): op for op in document.walk()}
    written = {}
    printed_ops = read_generic_print(printed, first_line)
    for op in printed_ops:
        name = re.match(r'"?([\w$.-]*)', spelled_at(op.position))[1]
        # An implicit op borrows the position of another, or has none.
        if name and (op.name == name or op.name.endswith("." + name)):
            written.setdefault(op.position, op)
    # A few custom parsers overwrite their op's position; those are paired by name, in order.
    for position in sorted(ours.keys() - written.keys()):
        for op in printed_ops:
            if op.name == ours[position].name and written.get(op.position) is not op:
                op.position, written[position] = position, op
                break
    for position in sorted(ours.keys() ^ written.keys()):
        yield f"{'invented' if position in ours else 'missed'} an op at {position}: {spelled_at(position)}"

    def written_op(op):
        while op is not None and written.get(op.position) is not op:
            op = op.parent
        return op and op.position

    for position in sorted(ours.keys() & written.keys()):
        op, reference = ours[position], written[position]
        if (op.parent and at(op.parent.name_start)) != written_op(reference.parent):
            yield f"wrong parent at {position}: {spelled_at(position)}"
        expected, unplaced = set(), set()
        for name in reference.operands:
            kind, owner, detail = ChainMap(*reversed(reference.scope))[name]
            if kind == "argument" and owner.name == "test.isolated_region":
                # This op passes its operand in under the same name, which no text can show.
                kind, owner, detail = ChainMap(*reversed(owner.scope))[owner.operands[0]]
            if kind == "argument" and spelled_at(detail).startswith("%"):
                expected.add((kind, written_op(owner), detail))
            elif kind == "argument":
                expected.add((kind, written_op(owner)))
                unplaced.add(written_op(owner))
            elif written.get(owner.position) is owner:
                expected.add((kind, owner.position, detail))
        found = set()
        for use in op.operands:
            if use.value is None:
                found.add(("undefined", use.name))
            elif use.value.op:
                found.add(("result", at(use.value.op.name_start), use.value.index))
            else:
                argument = ("argument", at(use.value.region.op.name_start), at(use.value.offset))
                found.add(argument[:2] if argument[1] in unplaced and argument not in expected else argument)
        if found != expected:
            yield f"wrong operands at {position}: {spelled_at(position)}: {found ^ expected}"


@pytest.mark.parametrize(
    ("compiler", "folder", "at_least"),
    [("mlir-opt-22", "syntax", 13), ("mlir-opt-22", "corpus", 7000), ("iree-opt", "corpus/iree", 7000)],
)
def test_ops_nesting_and_definitions_agree(compiler, folder, at_least):
    chunks = [
        (f"{path}:{text.count(chr(10), 0, start) + 1}", blank_locations(text[start:end]))
        for path, text in texts_in(folder).items()
        for start, end in chunk_spans(text)
    ]
    flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"]
    printed = print_each(compiler, [text for _, text in chunks], *flags)
    accepted = [(*chunk, *result) for chunk, result in zip(chunks, printed, strict=True) if result[1].strip()]
    faults = [
        f"{place}: {fault}"
        for place, text, first_line, output in accepted
        for fault in disagreements(text, output, first_line)
    ]
    assert not faults, f"{len(faults)} faults:\n" + "\n".join(faults)
    assert len(accepted) >= at_least
