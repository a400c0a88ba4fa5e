"""Upstream's expansion of `gpu.all_reduce` assumes 32 lanes. Lowered to ROCDL, it must sum on waves of 64 too."""

import re
from collections import defaultdict
from functools import cache

import pytest
from lane_simulator import execute
from references import run

import mlirtext

KERNEL = """gpu.module @m {
  gpu.func @sum(%in: memref<256xi32>, %out: memref<256xi32>) kernel {
    %thread = gpu.thread_id x
    %own = memref.load %in[%thread] : memref<256xi32>
    %sum = gpu.all_reduce add %own uniform {} : (i32) -> (i32)
    memref.store %sum, %out[%thread] : memref<256xi32>
    gpu.return
  }
}
"""
VALUE = r"%[\w.-]+"


def opt(text, *flags):
    status, output, errors = run("mlir-opt-22", *flags, text=text)
    assert status == 0, errors
    return output


@cache
def lowered():
    result = mlirtext.rewrite(opt(KERNEL, "--test-gpu-rewrite"), "shuffle", {"target": "rocdl"})
    assert result.diagnostics == [] and "gpu.shuffle" not in result.text
    return result.text


@cache
def blocks_of(kernel):
    """For each block by its label, its arguments and its ops."""
    blocks = {"entry": ([], ops := [])}
    for line in kernel.partition("kernel {\n")[2].partition("gpu.return")[0].strip().splitlines():
        if label := re.match(r"\s*(\^\w+)(.*)", line):
            blocks[label[1]] = (re.findall(VALUE, label[2]), ops := [])
        else:
            result, name, rest, types = re.fullmatch(r"\s*(?:(\S+) = )?([\w.]+)(.*?)(?: : (.*))?", line).groups("")
            ops.append((result, name, rest.strip(), re.findall(VALUE, rest), re.findall(r"i\d+|index", types)))
    return blocks


def launch(kernel, lanes, inputs):
    """What each thread stores. Branches only go forward, so taking the blocks in order keeps all threads in step."""
    count = len(inputs)
    values = defaultdict(lambda: [None] * count)
    memory = defaultdict(dict, {"%arg0": dict(enumerate(inputs))})
    waiting = defaultdict(set, entry=set(range(count)))
    for label, (_, ops) in blocks_of(kernel).items():
        active = waiting.pop(label, set())
        for result, name, rest, operands, types in ops if active else ():
            columns = [values[operand] for operand in operands]
            if name.startswith("cf."):
                targets = re.findall(r"\^\w+", rest)
                for thread in active:
                    target = targets[0 if name == "cf.br" else 1 - columns[0][thread]]
                    waiting[target].add(thread)
                    for argument, column in zip(blocks_of(kernel)[target][0], columns, strict=False):
                        values[argument][thread] = column[thread]
            elif name == "memref.store":
                memory[operands[1]].update({columns[2][thread]: columns[0][thread] for thread in active})
            elif name == "memref.load":
                values[result] = [memory[operands[0]].get(index) for index in columns[1]]
            elif name == "gpu.thread_id":
                values[result] = list(range(count)) if rest == "x" else [0] * count
            elif name == "gpu.block_dim":
                values[result] = [count if rest == "x" else 1] * count
            elif name == "gpu.barrier":
                assert len(active) == count
            else:
                for first in {thread // lanes * lanes for thread in active}:
                    wave = range(first, first + lanes)
                    # A lane that is not running has no value for another lane to read.
                    own = [[column[thread] if thread in active else None for thread in wave] for column in columns]
                    values[result][first : first + lanes] = execute(name, rest, own, types, lanes)[: count - first]
    assert not waiting
    return [memory["%arg1"].get(thread) for thread in range(count)]


def wrong_counts(kernel, lanes, counts):
    squares = [(thread + 1) ** 2 for thread in range(max(counts))]
    return [count for count in counts if launch(kernel, lanes, squares[:count]) != [sum(squares[:count])] * count]


@pytest.mark.parametrize("lanes", [32, 64])
def test_every_thread_has_the_sum_for_every_count(lanes):
    assert wrong_counts(lowered(), lanes, range(1, 257)) == []


def test_the_simulation_notices_lanes_that_count_from_the_start_of_the_wave():
    one_group = re.sub(rf"(%position\w* = arith.andi ({VALUE})), {VALUE}", r"\1, \2", lowered())
    assert wrong_counts(one_group, 32, [24, 48]) == []
    assert wrong_counts(one_group, 64, [24, 48]) == [48]


def test_upstream_finishes_the_lowering():
    output = opt(lowered(), "--convert-gpu-to-rocdl=chipset=gfx942", "--reconcile-unrealized-casts")
    assert "rocdl.ds_bpermute" in output and "arith." not in output
