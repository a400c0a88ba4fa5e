"""By brute force: across each reshape, transpose and broadcast that is accepted, every element keeps its owners."""

import random
from itertools import permutations, product
from math import prod

import pytest

from mlirtext.rules.layout.layouts import Layout, Tile
from mlirtext.rules.layout.ownership import owners
from mlirtext.rules.layout.reshapes import uncast
from mlirtext.rules.layout.vectors import transpose, unbroadcast, untranspose

FIELDS = {"lane": ("lane_layout", "lane_data"), "subgroup": ("sg_layout", "sg_data")}


def holders(layout, shape, level):
    """Straight from the definition, owner by owner: for each element in row-major order, who holds it."""
    counts, sizes = (getattr(layout, field) for field in FIELDS[level])
    order = layout.order or tuple(reversed(range(len(counts))))
    dims = list(range(len(counts)))
    for removed in layout.slices:
        dims = [dim for index, dim in enumerate(dims) if index not in removed]
    held = {index: set() for index in product(*map(range, shape))}
    for coordinates in product(*map(range, counts)):
        owner = 0
        for dim in reversed(order):
            owner = owner * counts[dim] + coordinates[dim]
        along = []
        for dim, extent in zip(dims, shape, strict=True):
            span = min(extent, counts[dim] * sizes[dim])
            starts = [(coordinates[dim] * sizes[dim] + turn * span) % extent for turn in range(extent // span)]
            along.append({start + step for start in starts for step in range(sizes[dim])})
        for index in product(*along):
            held[index].add(owner)
    return held


def random_layout(generator, shape, level):
    """One that tiles the shape, perhaps with an order, perhaps a slice."""
    sizes = [generator.choice([size for size in (1, 1, 2, 4, 8) if extent % size == 0]) for extent in shape]
    counts = [
        generator.choice([count for count in (1, 2, 4, 8) if extent % (count * size) == 0 or extent == size])
        for extent, size in zip(shape, sizes, strict=True)
    ]
    slices = ()
    if generator.random() < 0.3:
        dim = generator.randint(0, len(shape))
        counts.insert(dim, generator.choice([1, 2]))
        sizes.insert(dim, 1)
        slices = ((dim,),)
    order = tuple(generator.sample(range(len(counts)), len(counts))) if generator.random() < 0.4 else ()
    return Layout(**dict(zip(FIELDS[level], (tuple(counts), tuple(sizes)), strict=True)), order=order, slices=slices)


def random_shape(generator, factors):
    """The factors, multiplied in runs, with some dims of 1."""
    shape = [1] * (generator.random() < 0.15)
    for factor in factors:
        if shape and generator.random() < 0.5:
            shape[-1] *= factor
        else:
            shape += [1] * (generator.random() < 0.1) + [factor]
    return tuple(shape)


@pytest.mark.parametrize("level", FIELDS)
def test_shape_cast(level):
    generator, accepted, refused = random.Random(1), 0, 0
    for _ in range(1500):
        factors = [generator.choice([2, 2, 3, 4, 4]) for _ in range(4)]
        source, result = random_shape(generator, factors), random_shape(generator, factors)
        cast = uncast(random_layout(generator, result, level), Tile(source, "f32"), Tile(result, "f32"), level)
        if cast.source is None:
            assert cast.problem
            refused += 1
        else:
            assert cast.source.fault() is None
            assert list(holders(cast.source, source, level).values()) == list(
                holders(cast.result, result, level).values()
            )
            accepted += len(source) != len(result)
    assert accepted > 400
    assert refused > 100


def test_a_split_is_refused_only_if_it_must_be():
    """For one group with the default order: accepted exactly when multiplying the entries keeps the owners."""
    accepted = 0
    for shape in product([2, 4, 8], repeat=3):
        for counts in product([1, 2, 4, 8], repeat=3):
            if prod(counts) == 16 and all(extent % count == 0 for extent, count in zip(shape, counts, strict=True)):
                layout = Layout(lane_layout=counts, lane_data=(1, 1, 1))
                cast = uncast(layout, Tile((prod(shape),), "f32"), Tile(shape, "f32"), "written")
                flat = holders(Layout(lane_layout=(16,), lane_data=(1,)), (prod(shape),), "lane")
                assert (cast.source is not None) == (
                    list(flat.values()) == list(holders(layout, shape, "lane").values())
                )
                accepted += cast.source is not None
    assert accepted > 10


@pytest.mark.parametrize("level", FIELDS)
def test_transpose(level):
    generator = random.Random(2)
    for permutation in [*permutations(range(3)), (1, 0)] * 30:
        source = tuple(generator.choice([2, 4, 8]) for _ in permutation)
        result = tuple(source[dim] for dim in permutation)
        layout = random_layout(generator, result, level)
        found = untranspose(layout, list(permutation))
        before, after = holders(found, source, level), holders(layout, result, level)
        assert all(after[tuple(index[dim] for dim in permutation)] == who for index, who in before.items())
        assert holders(transpose(found, list(permutation)), result, level) == after


@pytest.mark.parametrize("level", FIELDS)
def test_broadcast(level):
    """An element is held by all that hold a copy of it, and by no other."""
    generator = random.Random(3)
    for _ in range(600):
        result = tuple(generator.choice([1, 2, 4, 8]) for _ in range(3))
        source = tuple(generator.choice([1, extent]) for extent in result[generator.randint(0, 2) :])
        layout = random_layout(generator, result, level)
        needed = {index: set() for index in product(*map(range, source))}
        for index, who in holders(layout, result, level).items():
            needed[tuple(at % extent for at, extent in zip(index[-len(source) :], source, strict=True))] |= who
        assert holders(unbroadcast(layout, Tile(source, "f32"), Tile(result, "f32")), source, level) == needed


@pytest.mark.parametrize("level", FIELDS)
def test_the_owners_that_the_picture_shows(level):
    generator = random.Random(4)
    for _ in range(100):
        shape = (generator.choice([2, 8]), generator.choice([4, 12]))
        layout = random_layout(generator, shape, level)
        assert all(
            owners(layout, shape, level, index) == sorted(who) for index, who in holders(layout, shape, level).items()
        )
