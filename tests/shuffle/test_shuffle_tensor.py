"""The lowering of `iree_gpu.shuffle_tensor` and `iree_gpu.barrier_region`, against the reference tools."""

import random
import re

import pytest
from executing import compiled, numbers_printed
from references import print_each, read, run, shared, verify

import mlirtext


def lowered(text):
    result = mlirtext.rewrite(text, "shuffle")
    assert [each for each in result.diagnostics if each.severity != "note"] == []
    return result.text


def example(name):
    return read(shared(f"shuffle/examples/{name}.mlir"))


def test_four_threads_transpose_twice_and_get_their_matrix_back():
    text = lowered(example("transpose.before")).replace("gpu.barrier", "func.call @sync() : () -> ()")
    program = compiled(text + example("transpose.main"))
    for _ in range(20):
        assert numbers_printed(program) == [[10 * row + column for row in range(4) for column in range(4)]]


def test_strided_rank_reducing_slices_of_a_dynamic_buffer():
    text = lowered(example("slices.before")).replace("gpu.barrier", "")
    assert numbers_printed(compiled(text + example("slices.main"))) == [[1, 3, -1, -2, -4, -5]]


@pytest.mark.parametrize(
    ("before", "after"),
    [("transpose", "after-memref"), ("slices", "after-memref"), ("shuffle_down", "after")],
)
def test_examples_give_the_ops_of_the_recipe(before, after):
    assert verify(lowered(example(f"{before}.before"))) == verify(example(f"{before}.{after}"))


def random_shuffle(chance):
    """A function with one shuffle, whose slices are now and then out of bounds, and a probe for each slice."""
    shape = [chance.choice([1, 6, 9, 9, "?"]) for _ in range(chance.randrange(4))]
    strided = f"strided<[{', '.join(chance.choice('137?') for _ in shape)}], offset: {chance.choice('05?')}>"
    extras = [chance.choice(["", f", {strided}"]), chance.choice(["", ", 3", ", #gpu.address_space<workgroup>"])]

    def typed(kind, extents, extra=""):
        return f"{kind}<{''.join(f'{each}x'.replace('%n', '?') for each in extents)}f32{extra}>"

    def random_slice():
        offsets = [chance.choice([0, 0, 0, 0, 2, "%n"]) for _ in shape]
        sizes = [chance.choice([1, "%n"] if extent == 1 else [1, 1, 2, 4, "%n"]) for extent in shape]
        strides = [chance.choice([1, 1, 1, 2, 3, "%n"]) for _ in shape]
        tile = typed("tensor", [size for size in sizes if size != 1 or chance.random() < 0.5])
        return " ".join(str(each).replace("'", "") for each in (offsets, sizes, strides)), tile

    buffer, whole = typed("memref", shape, "".join(extras)), typed("tensor", shape)
    (write, source), (back, result) = random_slice(), random_slice()
    return (
        f"func.func @f(%b: {buffer}, %s: {source}, %n: index) {{\n"
        f"%r = iree_gpu.shuffle_tensor %s{write} to %b{back} : {source} -> {buffer} -> {result}\nreturn\n}}\n",
        f"func.func @f(%t: {whole}, %n: index) {{\n%0 = tensor.extract_slice %t{write} : {whole} to {source}\n"
        f"%1 = tensor.extract_slice %t{back} : {whole} to {result}\nreturn\n}}\n",
    )


def test_random_slices_have_exact_view_types_or_are_out_of_bounds_for_mlir_too():
    chance = random.Random(2)
    shuffles, probes = zip(*(random_shuffle(chance) for _ in range(600)), strict=True)
    loaded = mlirtext.load_rules("shuffle")
    accepted, rejected = [], 0
    for text, (_, probed) in zip(shuffles, print_each("mlir-opt-22", probes, batch=300), strict=True):
        result = mlirtext.rewrite(text, loaded)
        messages = [each.message for each in result.diagnostics]
        if messages:
            # MLIR does not look at the size of a slice whose offset is dynamic.
            assert "out of bounds" in messages[0] and (not probed.strip() or "spans" in messages[0]), text
            rejected += 1
        else:
            accepted.append(result.text)
    assert rejected > 50 and len(accepted) > 300
    assert verify("// -----\n".join(accepted)).count("memref.subview") == 2 * len(accepted)


def without_scripts(text):
    return re.sub(r"(?ms)^module attributes \{ transform.*?^\}", "", text)


@pytest.mark.parametrize(
    "name", ["iree-2024-06/transform_lower_shuffle.mlir", "iree-2026-08/transform_lower_barrier_region.mlir"]
)
def test_region_forms_meet_the_check_lines_of_iree(name):
    path = shared(f"shuffle/{name}")
    printed = verify(lowered(without_scripts(read(path))), "iree-opt")
    status, _, errors = run("FileCheck-22", str(path), text=printed)
    assert status == 0, errors


def test_first_form_has_the_slices_that_iree_checks_for_in_the_memref_recipe():
    text = without_scripts(read(shared("shuffle/iree-2024-05/transform_lower_shuffle.mlir")))
    recipe = "subview materialize_in_destination barrier subview alloc copy barrier to_tensor"
    for chunk in text.split("// -----"):
        ours = re.sub(r"//.*", "", lowered(chunk))
        verify(ours)
        assert " ".join(re.findall(r"(?:memref|gpu|bufferization)\.(\w+)", ours)) == recipe
        checks = re.sub(r"%\[\[(\w+)\]\]", lambda name: f"%{name[1].lower()}", chunk)
        expected = re.findall(r"CHECK:.*_slice .*?(\[.*\]) :", checks)
        assert len(expected) == 2 and re.findall(r"subview %init(\[.*\]) :", ours) == expected


@pytest.mark.parametrize("version", ["iree-2024-05", "iree-2024-06"])
def test_every_shuffle_in_the_syntax_tests_of_iree_is_lowered(version):
    chunks = read(shared(f"shuffle/{version}/iree_gpu_ops.mlir")).split("// -----")
    shuffles = [chunk for chunk in chunks if "iree_gpu.shuffle_tensor" in chunk]
    assert len(shuffles) == 3
    assert "iree_gpu.shuffle_tensor" not in verify(lowered("// -----".join(shuffles)), "iree-opt")
