"""`mlirtext layout`."""

import colorsys
import sys
from collections.abc import Iterator
from itertools import product
from math import prod

import click

from ..engine.errors import Decline
from ..rules.layout.layouts import Layout
from ..rules.layout.ownership import LEVELS, digits, owners
from ..syntax.diagnostics import Unreadable
from .output import SUCCESS, Styled, counted, show

_MOST_ELEMENTS = 1 << 16
_MOST_OWNERS = 1 << 10


@click.command("layout")
@click.argument("attribute")
@click.option("--shape", required=True, metavar="8x16", help="The extents of the value.")
@click.option("--level", type=click.Choice(list(LEVELS)), help="Whose ids to show. [default: each that the layout has]")
def command(attribute: str, shape: str, level: str | None) -> int:
    """Draw which lane or subgroup owns each element under an XeGPU layout.

    \b
      mlirtext layout '#xegpu.layout<lane_layout = [2, 8], lane_data = [1, 2]>' --shape 4x32
    """
    if not all(extent.isascii() and extent.isdigit() and int(extent[:9]) > 0 for extent in shape.split("x")):
        raise click.BadParameter("give extents such as 8x16", param_hint="--shape")
    extents = [int(extent[:9]) for extent in shape.split("x")]
    try:
        layout = Layout.parse(attribute)
    except (Decline, Unreadable) as fault:
        raise click.BadParameter(str(fault), param_hint="ATTRIBUTE") from None
    if layout.rank != len(extents):
        raise click.UsageError(f"the layout has rank {layout.rank}, and the shape {len(extents)}")
    levels = [each for each, (counts, _) in LEVELS.items() if getattr(layout, counts) and level in (None, each)]
    if not levels:
        raise click.UsageError(f"the layout has no `{LEVELS[level or 'lane'][0]}`, and so says nothing of owners")
    for each in levels:
        # Lanes share out one subgroup's tile, an instruction tile at a time.
        tile = (layout.get("inst_data") or layout.get("sg_data") or extents) if each == "lane" else extents
        tile = [*map(min, tile, extents)]
        if any(extent % size for extent, size in zip(extents, tile, strict=True)):
            raise click.UsageError(f"tiles of {'x'.join(map(str, tile))} do not divide {shape} evenly")
        count = prod(getattr(layout, LEVELS[each][0]))
        if prod(tile) > _MOST_ELEMENTS or count > _MOST_OWNERS:
            raise click.UsageError(f"a picture has at most {_MOST_ELEMENTS} elements and {_MOST_OWNERS} owners")
        if digits(layout, tile, each) is None:
            raise click.UsageError(f"the layout's {each}s do not divide {'x'.join(map(str, tile))} evenly")
        title = f"{counted(count, each)} over {'each tile of ' * (tile != extents)}{'x'.join(map(str, tile))}\n"
        show(sys.stdout, [(title, "bold"), *_picture(layout, tile, each, count)])
    return SUCCESS


def _colour(owner: int) -> str:
    """Steps of the golden ratio round the hues keep neighbours apart, for any number of owners."""
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(owner * 0.618 % 1, 0.75, 0.7))
    return f"black on rgb({red},{green},{blue})"


def _picture(layout: Layout, shape: list[int], level: str, count: int) -> Iterator[Styled]:
    """A row for each index of all dims but the last."""
    width = len(str(count - 1)) + 1
    rows = list(product(*map(range, shape[:-1])))
    margin = len(", ".join(map(str, rows[-1])))
    copies = owners(layout, shape, level, [0] * len(shape))
    for row in rows:
        if len(row) > 1 and row[-1] == 0 and any(row):
            yield "\n", ""
        yield f"{', '.join(map(str, row)):>{margin}} |", "dim"
        for column in range(shape[-1]):
            first = owners(layout, shape, level, [*row, column])[0]
            yield f"{first:>{width}}", _colour(first)
        yield "\n", ""
    if len(copies) > 1:
        yield (
            f"Each element has {len(copies)} owners: the one shown, plus each of {', '.join(map(str, copies[1:]))}.\n",
            "",
        )
