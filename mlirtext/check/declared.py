"""Faults that only the declarations show: an op that its dialect lacks, and a use with the wrong type."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from ..dialects.declarations import dialect_of
from ..dialects.fitting import names_in, outline_of
from ..dialects.lookup import upstream_ops
from ..dialects.results import Fixed, known_types
from ..dialects.table import UPSTREAM_RELEASE, Table, active_table
from ..engine.ir.forms import own_text
from ..syntax.checks import Fault
from ..syntax.fields import argument_type
from ..syntax.lexicon import VALUE
from ..syntax.regex import regex
from ..syntax.tree import Chunk, Op, Use, Value, declared_type
from ..syntax.values import key, mentions
from .differences import surely_differ

if TYPE_CHECKING:
    from ..dialects.releases.misfits import Target

_split_names = regex(rf"({VALUE})").split


def unknown_ops(chunk: Chunk, release: int | None) -> Iterator[Fault]:
    """Upstream's dialects change with each release, so they count only if the user has named one."""
    names = active_table().names
    messages: dict[str, str] = {}
    for name in {op.name for op in chunk.ops if "." in op.name}:
        dialect = dialect_of(name)
        if names.has_every_op_of(dialect):
            if not (names.is_own(name) or name in upstream_ops(dialect)):
                messages[name] = f"the dialect `{dialect}` has no op `{name}`"
        elif release and (absence := _target(release, active_table()).absence(name)):
            messages[name] = absence
    for op in chunk.ops if messages else ():
        if op.name in messages:
            dialect = dialect_of(op.name)
            known = [each for each in names.own_ops() if dialect_of(each) == dialect] + upstream_ops(dialect)
            others = [
                each
                for each in known
                if each != op.name and not (release and _target(release, active_table()).absence(each))
            ]
            yield Fault(messages[op.name], op.name_start + op.is_generic, len(op.name), others, op.name)


@lru_cache(maxsize=4)
def _target(release: int, table: Table) -> "Target":
    from ..dialects.releases.misfits import Target

    return Target(release, table)


class TypeChecker:
    """Nearly all text is right. So each use is compared with the last definition of its name, and only if their
    types are not spelt alike is the real definition looked up.
    """

    def __init__(self, chunk: Chunk, release: int | None) -> None:
        self._chunk, self._is_exact = chunk, release == UPSTREAM_RELEASE
        self._latest: dict[str, str | None] = {}
        self._by_pieces: dict[tuple[str, ...], tuple[int, list[str | None]]] = {}
        self._by_label: dict[str, dict[str, str | None]] = {}

    def faults(self) -> Iterator[Fault]:
        code, latest = self._chunk.code, self._latest
        for op in self._chunk.ops:
            parts = _split_names(own_text(op, code) if op.regions else code[op.start : op.end])
            pieces, names = tuple(parts[::2]), parts[1::2]
            count, types = self._by_pieces.get(pieces) or self._by_pieces.setdefault(pieces, self._types(op))
            if count < 0:
                latest.update(self._typed_names(*op.own_spans()[0]))
                count = 0
            elif len(names) != len(types):
                # It has a pack of results, or a `%` in a string or a comment.
                yield from self._wrong_uses(op, types[count:])
                names = [each.name for each in op.results]
                latest.update(zip(map(key, names), types, strict=False))
            elif [*map(latest.get, names[count:])] != types[count:] and (op.regions or any(types[count:])):
                yield from self._wrong_uses(op, types[count:])
            if count:
                latest.update(zip(names[:count], types, strict=False))
            for region in op.regions:
                for start, end in region.labels:
                    if (label := code[start:end]) not in self._by_label:
                        self._by_label[label] = self._typed_names(start, end)
                    latest.update(self._by_label[label])

    def _types(self, op: Op) -> tuple[int, list[str | None]]:
        """The number of results, or -1 for a function, and a type for each of them and then for each other name."""
        if op.syntax.is_function and not op.is_generic:
            return -1, []
        return len(op.results), known_types(outline_of(op), len(op.results), self._chunk.aliases)

    def _typed_names(self, start: int, end: int) -> dict[str, str | None]:
        code = self._chunk.code
        written = {name: argument_type(code, offset, end) for name, offset in mentions(code, start, end)}
        return {name: each and each[0] for name, each in written.items()}

    def _wrong_uses(self, op: Op, types: list[str | None]) -> Iterator[Fault]:
        resolve, latest = self._chunk.aliases.resolve, self._latest
        uses: dict[int, Use] | None = None
        for (name, offset), expected in zip(names_in(op), types, strict=False):
            if expected is None and op.regions:
                # It may be an argument, which hides an earlier value of that name.
                latest.pop(name, None)
            if expected is None or latest.get(name) == expected or (latest.get(name, "") is None and not op.regions):
                continue
            uses = {use.offset: use for use in op.operands} if uses is None else uses
            use = uses.get(offset)
            actual = _type_of(use.value) if use and use.value else None
            if use is None or not op.regions:
                latest[name] = actual if use else expected
            is_sure = use and use.value and self._is_sure(expected, op) and self._is_sure(actual, use.value.op)
            if is_sure and actual and surely_differ(resolve(actual), resolve(expected)):
                yield Fault(f"`{name}` is used as `{expected}`, but its type is `{actual}`", offset, len(name))

    def _is_sure(self, found: str | None, op: Op | None) -> bool:
        """A type that the text does not write may be another in another release."""
        return (
            not isinstance(found, Fixed) or self._is_exact or (op is not None and active_table().names.is_own(op.name))
        )


def _type_of(value: Value) -> str | None:
    written = declared_type(value)
    return written[0] if written else value.region.chunk.table.type_of(value)
