"""`#xegpu.layout` and `#xegpu.slice`, and the types that carry them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import prod

from ...engine.errors import Decline
from ...engine.language.functions import function, plain
from ...syntax.attributes import parse_entry, parse_integer, parse_parametric
from ...syntax.tokens import split_list, unwrap
from ...syntax.types import bit_width, parse_shaped_type
from ...tuples import NamedTuple

Entries = tuple[int, ...]

LANES = 16
DESCRIPTOR = "!xegpu.tensor_desc"
SIZES = ("sg_data", "inst_data", "lane_data")
COUNTS = ("sg_layout", "lane_layout")
_FIELDS = ("sg_layout", "sg_data", "inst_data", "lane_layout", "lane_data", "order")
_NAMES = ("#xegpu.layout", "#xegpu.slice")


class Layout(NamedTuple):
    """The fields are those of the whole layout; an absent one is empty.

    `slices` has the `dims` of each `#xegpu.slice` around it, innermost first.
    """

    sg_layout: Entries = ()
    sg_data: Entries = ()
    inst_data: Entries = ()
    lane_layout: Entries = ()
    lane_data: Entries = ()
    order: Entries = ()
    slices: tuple[Entries, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Layout:
        layout = _read(text)
        if fault := layout.fault():
            raise Decline(fault)
        return layout

    def __str__(self) -> str:
        return _spelled(self)

    @property
    def whole_rank(self) -> int:
        return len(self.sg_layout or self.inst_data or self.lane_layout)

    @property
    def kept(self) -> list[int]:
        """For each dim of the value, the dim of the whole layout that describes it."""
        dims = list(range(self.whole_rank))
        for removed in self.slices:
            dims = [dim for index, dim in enumerate(dims) if index not in removed]
        return dims

    @property
    def rank(self) -> int:
        return self.whole_rank - sum(map(len, self.slices))

    @property
    def whole_order(self) -> Entries:
        return self.order or tuple(reversed(range(self.whole_rank)))

    def get(self, field: str) -> list[int]:
        """A field's effective entries."""
        entries: Entries = getattr(self, field)
        return [entries[dim] for dim in self.kept] if entries else []

    def set(self, **effective: Sequence[int]) -> Layout:
        """Change effective entries, and so the matching ones of a slice's parent."""
        changes = {}
        for field, values in effective.items():
            entries = list(getattr(self, field) or (1,) * self.whole_rank)
            for dim, value in zip(self.kept, values, strict=True):
                entries[dim] = value
            changes[field] = tuple(entries)
        return self._replace(**changes)  # type: ignore[arg-type]

    def change(self, fields: Iterable[str], change: Callable[[int, int], int]) -> Layout:
        """Apply `change(dim, entry)` to the effective entries of those of `fields` that are present."""
        return self.set(
            **{field: [*map(change, range(self.rank), entries)] for field in fields if (entries := self.get(field))}
        )

    def sliced(self, dims: Iterable[int]) -> Layout:
        return self._replace(slices=(*self.slices, tuple(dims)))

    def flattened(self) -> Layout:
        kept = self.kept
        return (
            self._replace(slices=(tuple(dim for dim in range(self.whole_rank) if dim not in kept),))
            if self.slices
            else self
        )

    def regrouped(self, sources: Sequence[Sequence[int]], order: Sequence[int], slices: tuple[Entries, ...]) -> Layout:
        """A layout in which dim `n` has the product of the entries of the dims `sources[n]`."""
        fields = {}
        for field in (*COUNTS, *SIZES):
            entries: Entries = getattr(self, field)
            fields[field] = tuple(prod(entries[dim] for dim in dims) for dims in sources) if entries else ()
        return Layout(**fields, order=tuple(order), slices=slices)

    def tiles(self, shape: Entries, *, allows_copies: bool = True) -> bool:
        """Whether each level cuts evenly what the one above leaves, as the verifiers of types and anchors demand."""
        if self.rank != len(shape):
            return False
        for counts, sizes in (("sg_layout", "sg_data"), (None, "inst_data"), ("lane_layout", "lane_data")):
            if not (pieces := self.get(sizes)):
                continue
            left = []
            for extent, count, piece in zip(
                shape, self.get(counts) if counts else [1] * len(shape), pieces, strict=True
            ):
                is_copied = extent == piece and (allows_copies or counts == "sg_layout")
                if extent % (count * piece) and not is_copied:
                    return False
                left.append(piece if is_copied or not counts else extent // count)
            shape = tuple(left)
        return True

    def fault(self) -> str | None:
        """What makes the layout malformed, if anything."""
        present = {field: entries for field in _FIELDS if (entries := getattr(self, field))}
        for counts, sizes in (("sg_layout", "sg_data"), ("lane_layout", "lane_data")):
            if (counts in present) != (sizes in present):
                return f"`{counts}` and `{sizes}` come as a pair"
        if len({len(entries) for entries in present.values()}) > 1:
            return "its fields differ in rank"
        if any(entry < 1 for field, entries in present.items() if field != "order" for entry in entries):
            return "its entries must be positive"
        if self.order and not (self.sg_layout or self.lane_layout):
            return "`order` needs `sg_layout` or `lane_layout`"
        if self.order and sorted(self.order) != list(range(self.whole_rank)):
            return f"`order` must list each of its {self.whole_rank} dims once"
        rank = self.whole_rank
        for dims in self.slices:
            if len({*dims}) < len(dims) or not all(0 <= dim < rank for dim in dims):
                return f"a slice's `dims` must be distinct, and less than {rank}"
            rank -= len(dims)
        return None


def _integers(text: str) -> Entries:
    return tuple(map(parse_integer, split_list(unwrap(text, "["))))


@lru_cache(maxsize=4096)
def _read(text: str) -> Layout:
    attribute = parse_parametric(text)
    if attribute.name == "#xegpu.slice" and len(attribute.parameters) == 2:
        return _read(attribute.parameters[0]).sliced(_integers(attribute.get("dims") or ""))
    if attribute.name != "#xegpu.layout":
        raise Decline(f"`{text}` is not a layout")
    fields = {key.strip(): value for key, _, value in (each.partition("=") for each in attribute.parameters)}
    if len(fields) < len(attribute.parameters):
        raise Decline("it has a field twice")
    if unknown := sorted(fields.keys() - set(_FIELDS)):
        raise Decline(f"a layout has no field `{unknown[0]}`")
    return Layout(**{key: _integers(value) for key, value in fields.items()})  # type: ignore[arg-type]


@lru_cache(maxsize=4096)
def _spelled(layout: Layout) -> str:
    fields = (f"{field} = {list(entries)}" for field in _FIELDS if (entries := getattr(layout, field)))
    text = f"#xegpu.layout<{', '.join(fields)}>"
    for dims in layout.slices:
        text = f"#xegpu.slice<{text}, dims = {list(dims)}>"
    return text


class Tile(NamedTuple):
    """A vector or a tensor descriptor. `others` are a descriptor's parameters, less its `layout`."""

    shape: Entries
    element: str
    others: tuple[str, ...] = ()
    layout: str | None = None

    @classmethod
    @lru_cache(maxsize=4096)
    def parse(cls, text: str) -> Tile:
        name, parameters = parse_parametric(text)
        if name not in ("vector", DESCRIPTOR) or not parameters:
            raise Decline(f"`{text}` is not a vector or a tensor descriptor")
        shaped = parse_shaped_type(f"vector<{parameters[0]}>")
        if shaped.shape is None or None in shaped.shape or shaped.scalable:
            raise Decline(f"`{text}` has no fixed shape")
        has_layout = parameters[-1].startswith(_NAMES)
        others = parameters[1 : len(parameters) - has_layout]
        return cls(
            tuple(size or 0 for size in shaped.shape), shaped.element, others, parameters[-1] if has_layout else None
        )

    @property
    def bits(self) -> int:
        return {"index": 64, "tf32": 32}.get(self.element) or bit_width(self.element)


@function
def as_layout(layout: Layout | None) -> Layout | None:
    """The layout that text spells. None for none, and for `#xegpu.layout<>`, which says nothing."""
    return layout if layout and layout.whole_rank else None


@function
def layout_fault(text: str) -> str | None:
    """What is wrong with a layout, or none."""
    try:
        layout = _read(text)
    except (Decline, ValueError) as reason:
        return str(reason)
    if fault := layout.fault():
        return fault
    for dim, (tile, lanes, each) in enumerate(
        zip(layout.inst_data, layout.lane_layout, layout.lane_data, strict=False)
    ):
        if tile % (lanes * each) and tile != each:
            return f"`inst_data` is not a multiple of `lane_layout` times `lane_data` in dim {dim}"
    return None


@function
def layouts_differ(one: Layout | None, other: Layout | None) -> bool:
    """Whether both are there and spelt differently, once nested slices are flattened."""
    return one is not None and other is not None and one.flattened() != other.flattened()


@function
def is_preset(layout: Layout | None, kind: str) -> bool:
    """Whether a layout has the fields of a kind. Any has those of the kind `written`."""
    fields = {"subgroup": "sg_layout", "inst": "inst_data", "lane": "lane_layout"}
    return layout is not None and (kind not in fields or bool(getattr(layout, fields[kind])))


@function
def kind_of(layout: Layout) -> str:
    """The outermost kind whose fields a layout has."""
    return next(kind for kind in ("subgroup", "inst", "lane") if is_preset(layout, kind))


@function
def dialect_of(op: str) -> str:
    """What an op's name has before its first dot."""
    return op.partition(".")[0]


@function
def is_vector(type: str | None) -> bool:
    """Whether there is a type, and it is a vector of at least one dim."""
    return type is not None and type.startswith("vector<") and type[7:].lstrip()[:1].isdigit()


@function
def is_descriptor(type: str | None) -> bool:
    """Whether there is a type, and it is a tensor descriptor."""
    return type is not None and type.startswith(DESCRIPTOR)


@function
def fitting(layout: Layout | None, type: str | None) -> Layout | None:
    """The layout, if the type is a vector or a descriptor of its rank; otherwise none."""
    is_tile = layout is not None and type is not None and (is_vector(type) or is_descriptor(type))
    return layout if layout and type and is_tile and len(Tile.parse(type).shape) == layout.rank else None


@function
def tiles(layout: Layout, type: Tile, allows_copies: bool = True) -> bool:
    """Whether a layout cuts a type evenly. Lanes that each hold a whole dim need `allows_copies`."""
    return layout.tiles(type.shape, allows_copies=allows_copies or bool(layout.slices))


@function
def tile_rank(type: Tile) -> int:
    """The rank of a vector or a descriptor."""
    return len(type.shape)


@function
def descriptor_layout(type: Tile) -> Layout | None:
    """The layout in a descriptor's type, or none."""
    return as_layout(Layout.parse(type.layout)) if type.layout else None


@function
def with_layout(type: Tile, layout: Layout | None) -> str | None:
    """A descriptor's type with the layout as its last parameter, or none for no layout."""
    shape = "x".join([*map(str, type.shape), type.element])
    return layout and f"{DESCRIPTOR}<{', '.join([shape, *type.others, str(layout)])}>"


@function
def tile_elements(layout: Layout | None) -> int:
    """The number of elements in a layout's instruction tile, or 0 if it has none."""
    return prod(layout.get("inst_data")) if layout and layout.inst_data else 0


_OWN_KEYS = ("layout_result_", "layout_operand_")


@plain
def without_layouts(entries: tuple[str, ...]) -> tuple[str, ...]:
    """A dictionary's entries, less `layout_result_N` and `layout_operand_N`."""
    return tuple([entry for entry in entries if not entry.startswith(_OWN_KEYS)])


@function
def layout_changes(
    entries: list[str], results: list[Layout | None], operands: list[Layout | None], keeps_others: bool
) -> list[tuple[str, Layout | None]]:
    """For `with_entries`: the `layout_result_N` and `layout_operand_N` to write, and with none those to delete."""
    old = {key: value for key, value in map(parse_entry, entries) if key.startswith(_OWN_KEYS)}
    new: dict[str, Layout | None] = {} if keeps_others else dict.fromkeys(old)
    for prefix, layouts in zip(_OWN_KEYS, (results, operands), strict=True):
        new.update({f"{prefix}{index}": layout for index, layout in enumerate(layouts) if layout})
    return [
        (key, layout)
        for key, layout in new.items()
        if key not in old or layout_fault(old[key]) or _read(old[key]) != layout
    ]
