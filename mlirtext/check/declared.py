"""Faults that only the declarations show: an op that its dialect lacks, and a use with the wrong type."""

from collections.abc import Iterator

from ..dialects.declarations import dialect_of
from ..dialects.fitting import outline_of
from ..dialects.results import Fixed, known_result_types, known_types
from ..dialects.table import active_table, upstream_ops
from ..syntax.checks import Fault
from ..syntax.fields import argument_type
from ..syntax.lexicon import VALUE
from ..syntax.regex import regex
from ..syntax.tree import Chunk, Op, Region, Value, declared_type, use_at
from ..syntax.values import key, mentions
from .differences import surely_differ

_split_names = regex(rf"({VALUE})").split
_is_plain = regex(r'%[\w$.\-]++ = [^"/]*+|[^%"/][^"/]*+').fullmatch


def unknown_ops(chunk: Chunk, *, has_release: bool) -> Iterator[Fault]:
    """Upstream's dialects change with each release, so they count only if the user has named one."""
    table = active_table()
    unknown: dict[str, list[str]] = {}
    for name in {op.name for op in chunk.ops}:
        dialect = dialect_of(name)
        if "." in name and table.has_every_op_of(dialect, trusts_upstream=has_release):
            known = [each for each in table.own_ops() if dialect_of(each) == dialect] + upstream_ops(dialect)
            if name not in known:
                unknown[name] = known
    for op in chunk.ops if unknown else ():
        if op.name in unknown:
            message = f"the dialect `{dialect_of(op.name)}` has no op `{op.name}`"
            yield Fault(message, op.name_start + op.is_generic, len(op.name), unknown[op.name], op.name)


class TypeChecker:
    """Nearly all text is right. So each use is compared with the last definition of its name, and only if their
    types are not spelt alike is the real definition looked up.
    """

    def __init__(self, chunk: Chunk, *, has_release: bool) -> None:
        self._chunk, self._has_release = chunk, has_release
        self._latest: dict[str, str | None] = {}
        self._by_pieces: dict[tuple[str, ...], list[str | None]] = {}

    def faults(self) -> Iterator[Fault]:
        code, latest = self._chunk.code, self._latest
        for op in self._chunk.ops:
            text = code[op.start : op.end] if not op.regions else ""
            if text and _is_plain(text):
                parts = _split_names(text)
                pieces, names, count = tuple(parts[::2]), parts[1::2], text[0] == "%"
                types = self._by_pieces.get(pieces) or self._by_pieces.setdefault(pieces, self._types(op))
                if any(
                    each and latest.get(name) != each for name, each in zip(names[count:], types[count:], strict=False)
                ):
                    yield from self._wrong_uses(op, types[count:])
                if count:
                    latest[names[0]] = types[0]
                continue
            types = self._types(op)
            yield from self._wrong_uses(op, types[len(op.results) :])
            for result, found in zip(op.results, types, strict=False):
                latest[result.name] = latest[key(result.name)] = found
            for region in op.regions:
                latest.update(self._labelled(region))

    def _types(self, op: Op) -> list[str | None]:
        return known_types(outline_of(op), len(op.results), self._chunk.aliases)

    def _labelled(self, region: Region) -> Iterator[tuple[str, str | None]]:
        code = self._chunk.code
        for start, end in region.labels:
            for name, offset in mentions(code, start, end):
                written = argument_type(code, offset, end)
                yield name, written and written[0]

    def _wrong_uses(self, op: Op, types: list[str | None]) -> Iterator[Fault]:
        resolve = self._chunk.aliases.resolve
        for (name, offset), expected in zip(_names_in(op), types, strict=False):
            if expected is None and op.regions:
                # It may be an argument, which hides an earlier value of that name.
                self._latest.pop(name, None)
            if expected is None or self._latest.get(name) == expected:
                continue
            use = use_at(op.region, offset)
            actual = _type_of(use.value) if use and use.value else None
            if use is None or not op.regions:
                self._latest[name] = actual if use else expected
            is_sure = use and use.value and self._is_sure(expected, op) and self._is_sure(actual, use.value.op)
            if is_sure and actual and surely_differ(resolve(actual), resolve(expected)):
                yield Fault(f"`{key(name)}` is used as `{expected}`, but its type is `{actual}`", offset, len(name))

    def _is_sure(self, found: str | None, op: Op | None) -> bool:
        """A type that the text does not write may be another in another release."""
        return not isinstance(found, Fixed) or self._has_release or (op is not None and active_table().is_own(op.name))


def _names_in(op: Op) -> list[tuple[str, int]]:
    (_, end), *others = op.own_spans()
    return [item for span in [(op.name_start, end), *others] for item in mentions(op.code, *span)]


def _type_of(value: Value) -> str | None:
    if value.op is not None:
        return known_result_types(value.op)[value.index]
    if written := declared_type(value):
        return written[0]
    owner = value.region.op
    if owner is None:
        return None
    types = known_types(outline_of(owner), len(owner.results), value.region.chunk.aliases)[len(owner.results) :]
    return next(
        (each for (_, offset), each in zip(_names_in(owner), types, strict=False) if offset == value.offset), None
    )
