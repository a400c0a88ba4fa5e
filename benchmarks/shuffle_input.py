"""The input for timing the `shuffle` set: kernels that `mlir-opt -convert-gpu-to-spirv` can convert too."""

import random

SHUFFLES_PER_KERNEL = 5

_HEADER = """\
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.4, [Shader, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], []>,
    #spirv.resource_limits<subgroup_size = 32>>
} {
gpu.module @kernels {
"""
_ABI = "spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>"


def kernels(count: int) -> str:
    """Kernels of five shuffles each, in every mode, of which about half use `valid`."""
    each = [_kernel(number, random.Random(number)) for number in range(count)]
    return _HEADER + "".join(each) + "}\n}\n"


def _kernel(number: int, chance: random.Random) -> str:
    type, add = chance.choice([("f32", "addf"), ("i32", "addi")])
    lines = ["%width = arith.constant 32 : i32"]
    for step in range(SHUFFLES_PER_KERNEL):
        mode, moved = chance.choice(["xor", "idx", "up", "down"]), f"%moved{step}"
        lines.append(f"%offset{step} = arith.constant {chance.randrange(1, 32)} : i32")
        lines.append(f"{moved}, %valid{step} = gpu.shuffle {mode} %sum{step}, %offset{step}, %width : {type}")
        if chance.random() < 0.5:
            lines.append(f"%kept{step} = arith.select %valid{step}, {moved}, %sum{step} : {type}")
            moved = f"%kept{step}"
        lines.append(f"%sum{step + 1} = arith.{add} %sum{step}, {moved} : {type}")
    body = "".join(f"    {line}\n" for line in [*lines, "gpu.return"])
    return f"  gpu.func @kernel{number}(%sum0: {type}) kernel attributes {{{_ABI}}} {{\n{body}  }}\n"
