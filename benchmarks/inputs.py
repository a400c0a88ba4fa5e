"""Seeded inputs for the benchmarks. No two functions have the same shapes."""

import random

IDENTITY = "#id = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>\n"
_LOOPS = '{indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}'


def _generic(result: str, a: str, b: str, output: str, type: str, operation: str) -> str:
    return f"""  {result} = linalg.generic {_LOOPS} ins({a}, {b} : {type}, {type}) outs({output} : {type}) {{
  ^bb0(%x: f32, %y: f32, %z: f32):
    %s = arith.{operation} %x, %y : f32
    linalg.yield %s : f32
  }} -> {type}
"""


def _tensor(generator: random.Random, number: int) -> str:
    extents = [number + 2, *generator.choices(range(2, 64), k=3)]
    return f"tensor<{'x'.join(map(str, extents))}xf32>"


def generics(count: int) -> str:
    """One 4-D elementwise op in each function."""
    generator, functions = random.Random(0), [IDENTITY]
    for number in range(count):
        type = _tensor(generator, number)
        body = _generic("%r", "%a", "%b", "%o", type, generator.choice(["addf", "mulf", "subf"]))
        functions.append(
            f"func.func @f{number}(%a: {type}, %b: {type}, %o: {type}) -> {type} {{\n{body}  return %r : {type}\n}}\n"
        )
    return "".join(functions)


def generic_chain(count: int) -> str:
    """One function, in which each op uses the one before."""
    return IDENTITY + _chain("f", count, "tensor<2x8x32x8xf32>")


def generic_chains(count: int) -> str:
    """Functions of ten such ops, each with a shape of its own. The reshapes between the ops fold."""
    generator = random.Random(0)
    chains = [_chain(f"f{number}", 10, _tensor(generator, number)) for number in range(count)]
    return IDENTITY + "".join(chains)


def _chain(name: str, count: int, type: str) -> str:
    ops = [_generic(f"%v{number + 1}", f"%v{number}", "%b", "%o", type, "addf") for number in range(count)]
    header = f"func.func @{name}(%v0: {type}, %b: {type}, %o: {type}) -> {type}"
    return f"{header} {{\n{''.join(ops)}  return %v{count} : {type}\n}}\n"


def model(megabytes: int) -> str:
    """Large constants, and a few ops to rewrite."""
    generator, ops = random.Random(0), []
    type = f"tensor<{megabytes}x25x25x25xf32>"
    for number in range(8):
        weights = generator.randbytes(megabytes * 62500).hex().upper()
        ops.append(f'  %w{number} = arith.constant dense<"0x{weights}"> : {type}\n')
        ops.append(_generic(f"%v{number + 1}", f"%v{number}", f"%w{number}", "%v0", type, "mulf"))
    return f"{IDENTITY}func.func @main(%v0: {type}) -> {type} {{\n{''.join(ops)}  return %v8 : {type}\n}}\n"


def gemms(count: int) -> str:
    """XeGPU matrix multiplies with a loop over K."""
    kernels = []
    for number in range(count):
        size, rows = 128 + 16 * number, 8 * (number + 1)
        a, b, c = f"{rows}x16xf16", "16x16xf16", f"{rows}x16xf32"
        half, single = f"memref<{size}x{size}xf16>", f"memref<{size}x{size}xf32>"
        kernels.append(f"""  gpu.func @gemm{number}(%a: {half}, %b: {half}, %c: {single}) kernel {{
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %end = arith.constant {size} : index
    %ta = xegpu.create_nd_tdesc %a : {half} -> !xegpu.tensor_desc<{a}>
    %tb = xegpu.create_nd_tdesc %b : {half} -> !xegpu.tensor_desc<{b}>
    %zero = arith.constant dense<0.0> : vector<{c}>
    %sum = scf.for %k = %c0 to %end step %c16 iter_args(%acc = %zero) -> (vector<{c}>) {{
      %va = xegpu.load_nd %ta[0, %k] : !xegpu.tensor_desc<{a}> -> vector<{a}>
      %vb = xegpu.load_nd %tb[%k, 0] : !xegpu.tensor_desc<{b}> -> vector<{b}>
      %next = xegpu.dpas %va, %vb, %acc : vector<{a}>, vector<{b}>, vector<{c}> -> vector<{c}>
      scf.yield %next : vector<{c}>
    }}
    %tc = xegpu.create_nd_tdesc %c : {single} -> !xegpu.tensor_desc<{c}>
    xegpu.store_nd %sum, %tc[0, 0] : vector<{c}>, !xegpu.tensor_desc<{c}>
    gpu.return
  }}
""")
    return f'gpu.module @kernels [#xevm.target<chip = "pvc">] {{\n{"".join(kernels)}}}\n'


def layout_chain(count: int) -> str:
    """One kernel, with a load, `count` elementwise ops and a store."""
    tile, descriptor = "vector<8x16xf32>", "!xegpu.tensor_desc<8x16xf32>"
    ops = "".join(f"    %v{number + 1} = arith.addf %v{number}, %v0 : {tile}\n" for number in range(count))
    return f"""gpu.module @kernels [#xevm.target<chip = "pvc">] {{
  gpu.func @chain(%t: {descriptor}) kernel {{
    %v0 = xegpu.load_nd %t[0, 0] : {descriptor} -> {tile}
{ops}    xegpu.store_nd %v{count}, %t[0, 0] : {tile}, {descriptor}
    gpu.return
  }}
}}
"""
