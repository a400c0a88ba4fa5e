"""Whether an op's text fits its declaration, and where the text has each part."""

from collections.abc import Sequence
from itertools import islice

from ..syntax.attributes import parse_dictionary
from ..syntax.diagnostics import Unreadable
from ..syntax.fields import REGION, OpText
from ..syntax.regex import regex
from ..syntax.tokens import Item
from ..syntax.tree import Op
from ..syntax.values import mentions
from ..tuples import NamedTuple
from . import formats
from .declarations import Declaration, Part
from .formats import OPERANDS, REGIONS, RESULTS, SUCCESSORS, parse_format
from .readings import Reader, Reading, TooAmbiguous, captures_of
from .spellings import end_of_brackets, skip_trivia, word_at
from .table import Table, active_table

_GENERIC = parse_format(
    "`(` operands `)` (`[` successors `]`)? prop-dict (`(` regions `)`)? attr-dict"
    " `:` functional-type(operands, results)"
)
_numbers = regex(r"(?<![\w.])[0-9]{1,9}+(?![\w.])").findall
_location = regex(r"loc\s*+(?=\()").match


class Fit(NamedTuple):
    """An item is some text with its offset. A part that the text does not have is in neither dictionary.

    `pieces` has the members of each operand, region, region argument and successor, and the one item of an attribute
    that is written outside the dictionaries; that of a `unit` may be empty. `types` has the types that are written for
    an operand, result or region argument. The names `OPERANDS` and `RESULTS` are there too, if the syntax has them.

    Where only C++ can read the text, or it fits in several ways, `unknown` and `unknown_types` name the parts that are
    in doubt. `unknown` may also have "attr-dict" and "prop-dict". `dictionaries` and `properties` have an item for each
    place where the syntax allows one; where there is none, the item is empty, and lies after what would come before it.
    """

    pieces: dict[str, tuple[Item, ...]]
    types: dict[str, tuple[Item, ...]]
    unknown: frozenset[str] = frozenset()
    unknown_types: frozenset[str] = frozenset()
    dictionaries: tuple[Item, ...] = ()
    properties: tuple[Item, ...] = ()


class _Misfit(Exception):
    """The numbers of values and of types are not those of the declaration."""


def outline_of(op: OpText) -> str:
    """The text of an op from its name on, with `REGION` for each region."""
    if not op.regions:
        return op.code[op.name_start : op.end]
    starts = [op.name_start, *(region.end for region in op.regions)]
    ends = [*(region.start for region in op.regions), op.end]
    return REGION.join([op.code[start:end] for start, end in zip(starts, ends, strict=True)])


def names_in(op: Op) -> list[Item]:
    """Those of the values in an op's own text, after its results."""
    (_, end), *others = op.own_spans()
    return [item for span in [(op.name_start, end), *others] for item in mentions(op.code, *span)]


def argument_offsets(op: Op, table: Table) -> set[int] | None:
    """Where an op's own text names arguments of its regions, or None if that is not known."""
    outline = outline_of(op)
    found = fit(outline, 0, len(op.results), table)
    arguments = [part.name for region in table.declaration(op.name).regions for part in region.arguments]
    if found is None or found.unknown.intersection(arguments):
        return None
    wanted = {offset for name in arguments for _, offset in found.pieces.get(name, ())}
    pairs = zip(mentions(outline, 0, len(outline)), names_in(op), strict=False)
    return {offset for (_, in_outline), (_, offset) in pairs if in_outline in wanted}


def fit(text: str, start: int = 0, result_count: int | None = None, table: Table | None = None) -> Fit | None:
    """None if the op does not fit. Its name is at `start`, each region is `REGION`, and it ends with `text`.

    Any custom form fits a declaration that has no `syntax`, and nothing is then known of its parts.
    """
    table = table or active_table()
    name = word_at(text, start)
    if name is None:
        return None
    op = table.declaration(name[0].strip('"'))
    alternatives = (_GENERIC,) if name[0][0] == '"' else table.formats(name[0])
    if not alternatives:
        return _nothing_known(op)
    reader, fits = Reader(text, op.parts(), table), []
    try:
        readings = [each for elements in alternatives for each in reader.advance(elements, [(name.end(), None)])]
    except TooAmbiguous:
        return _nothing_known(op)
    for reading in readings:
        if _is_end(text, reading[0]):
            try:
                fits.append(_counted(_collected(text, reading, op), op, result_count))
            except _Misfit:
                continue
    if not fits:
        return None
    found = _agreed(fits)
    if op.attributes and not (found.dictionaries or found.properties):
        # With no known place for a dictionary, an attribute may be anywhere in the text that only C++ reads.
        placed = {each for elements in alternatives for each in formats.names_in(elements)}
        return found._replace(unknown=found.unknown | ({part.name for part in op.attributes} - placed))
    return found


def _nothing_known(op: Declaration) -> Fit:
    names = frozenset(op.parts())
    return Fit({}, {}, names | {"attr-dict", "prop-dict"}, names)


def _is_end(text: str, offset: int) -> bool:
    offset = skip_trivia(text, offset)
    if location := _location(text, offset):
        offset = skip_trivia(text, end_of_brackets(text, location.end(), "(") or offset)
    return offset == len(text)


def _collected(text: str, reading: Reading, op: Declaration) -> Fit:
    found: dict[str, dict[str, list[Item]]] = {
        what: {} for what in ("piece", "type", "piece?", "type?", "attr-dict", "prop-dict")
    }
    for what, name, start, end, _ in captures_of(reading):
        found[what].setdefault(name, []).append((text[start:end], start))
    pieces, types = (
        {name: tuple(items) for name, items in found[what].items() if name not in found[what + "?"]}
        for what in ("piece", "type")
    )
    dictionaries, properties = (tuple(found[what].get("", ())) for what in ("attr-dict", "prop-dict"))
    return Fit(pieces, types, frozenset(found["piece?"]), frozenset(found["type?"]), dictionaries, properties)


def _segment_sizes(found: Fit, role: str) -> list[int] | None:
    for text in [text for text, _ in found.dictionaries] + [text[1:-1].strip() for text, _ in found.properties]:
        try:
            entries = parse_dictionary(text) if "egment" in text else {}
        except Unreadable:
            return None
        if sizes := entries.get(f"{role}SegmentSizes") or entries.get(f"{role}_segment_sizes"):
            return list(map(int, _numbers(sizes.partition(">")[0])))
    return None


def shares(
    parts: Sequence[Part], count: int, sizes: list[int] | None = None, *, equal: bool = False
) -> list[int] | None:
    """How many of `count` values each of `parts` has, if that is known. The sum is wrong if they cannot have them."""
    open_ended = sum(bool(part.arity) for part in parts)
    if open_ended > 1 and not equal and count > len(parts) - open_ended:
        return sizes if sizes and len(sizes) == len(parts) else None
    share = max(0, count - len(parts) + open_ended) // max(1, open_ended)
    return [share if part.arity == "..." else min(share, 1) if part.arity else 1 for part in parts]


def _counted(found: Fit, op: Declaration, result_count: int | None) -> Fit:
    """Gives each part its share of a list that stands for all of them, and checks the numbers."""
    for name, parts in (
        (OPERANDS, op.operands),
        (RESULTS, op.results),
        (REGIONS, op.regions),
        (SUCCESSORS, op.successors),
    ):
        for field, doubts in (("pieces", "unknown"), ("types", "unknown_types")):
            written = getattr(found, field)
            if name not in written or not op.is_declared:
                continue
            sizes = _segment_sizes(found, name[1:-1]) if name[1:] in op.segments else None
            # The types of the operands are shared as the operands are.
            if field == "types" and name == OPERANDS and not found.unknown.intersection(part.name for part in parts):
                sizes = [len(found.pieces.get(part.name, ())) for part in parts]
            counts = shares(parts, len(written[name]), sizes, equal="equal" in op.segments)
            if counts is None:
                found = found._replace(**{doubts: getattr(found, doubts) | {part.name for part in parts}})
                continue
            if sum(counts) != len(written[name]):
                raise _Misfit
            members = iter(written[name])
            written |= {
                part.name: tuple(islice(members, count)) for part, count in zip(parts, counts, strict=True) if count
            }
    for name in (OPERANDS, *(part.name for part in op.operands)):
        if name in found.types and name in found.pieces and len(found.types[name]) != len(found.pieces[name]):
            raise _Misfit
    if result_count and not _may_have(op, found, result_count):
        raise _Misfit
    return found


def _may_have(op: Declaration, found: Fit, result_count: int) -> bool:
    if RESULTS in found.types:
        return len(found.types[RESULTS]) == result_count
    least = sum(len(found.types.get(part.name, ())) or not part.arity for part in op.results)
    is_open = any(part.arity and part.name not in found.types for part in op.results)
    return least == result_count or (least < result_count and is_open)


def _agreed(fits: list[Fit]) -> Fit:
    """Whichever reading is MLIR's, it has that on which they all agree."""
    first = fits[0]
    if len(fits) == 1:
        return first
    unknown = {name for each in fits for name in (*each.unknown, *_differences(first.pieces, each.pieces))}
    unknown_types = {name for each in fits for name in (*each.unknown_types, *_differences(first.types, each.types))}
    for name, places in (
        ("attr-dict", [each.dictionaries for each in fits]),
        ("prop-dict", [each.properties for each in fits]),
    ):
        if len({tuple(item for item in each if item[0]) for each in places}) > 1:
            unknown.add(name)
    # After text that only C++ reads, the last place for a dictionary is the safest.
    last = max(fits, key=lambda each: [offset for _, offset in each.dictionaries])
    return Fit(
        {name: items for name, items in first.pieces.items() if name not in unknown},
        {name: items for name, items in first.types.items() if name not in unknown_types},
        frozenset(unknown),
        frozenset(unknown_types),
        () if "attr-dict" in unknown else last.dictionaries,
        () if "prop-dict" in unknown else last.properties,
    )


def _differences(left: dict[str, tuple[Item, ...]], right: dict[str, tuple[Item, ...]]) -> list[str]:
    return [name for name in left | right if left.get(name) != right.get(name)]
