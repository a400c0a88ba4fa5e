"""Compares two texts, ignoring names of values and blocks, aliases, dictionary order, spacing and comments."""

import re
from collections.abc import Hashable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from .aliases import canonical
from .document import Document
from .lexicon import COMMENT, STRING, SUFFIX, VALUE
from .regex import regex
from .tree import Chunk, Op, Region
from .values import key, lookup

_name = regex(rf"({VALUE})|(\^(?:{SUFFIX}))|{STRING}|{COMMENT}")


class Statement(NamedTuple):
    """An op's text between its regions, or a block label. `form` has no names; `names` has what they mean."""

    form: str
    names: tuple[Hashable, ...]
    start: int
    end: int


class Difference(NamedTuple):
    """The statements of each text that the other lacks. `anchors` are where they stand, or would."""

    left: list[Statement]
    right: list[Statement]
    anchors: tuple[int, int]


def _statement(
    chunk: Chunk, start: int, end: int, outer: Region, inner: Region | None, results: Op | None
) -> Statement:
    names: list[Hashable] = [*results.results] if results else []

    def blank(found: re.Match[str]) -> str:
        if found[2]:
            names.append((outer, found[2]))
            return "^"
        if not found[1]:
            return found[0]
        declared = inner.definitions.get(key(found[1])) if inner else None
        is_declared = declared is not None and declared.op is None and declared.offset == first + found.start()
        names.append((declared if is_declared else lookup(outer, found[1])) or declared or (results, key(found[1])))
        return "%_"

    first = results.name_start if results else start
    text = chunk.aliases.resolve(_name.sub(blank, chunk.code[first:end]))
    return Statement(f"{len(results.results) if results else 0} {canonical(text)}", tuple(names), start, end)


def _statements(document: Document) -> list[Statement]:
    found: list[Statement] = []
    for chunk in document.chunks:
        in_chunk = []
        for op in chunk.ops:
            for index, (start, end) in enumerate(op.own_spans()):
                inner = op.regions[index] if index < len(op.regions) else None
                in_chunk.append(_statement(chunk, start, end, op.region, inner, None if index else op))
            for region in op.regions:
                # An entry block's label says nothing if it has no arguments.
                labels = region.labels[region.has_entry_label and "(" not in chunk.text[slice(*region.labels[0])] :]
                in_chunk += [_statement(chunk, start, end, region, None, None) for start, end in labels]
        opaque = [(chunk.start, chunk.end)] if chunk.error else chunk.resources
        in_chunk += [Statement(canonical(chunk.text[start:end]), (), start, end) for start, end in opaque]
        if found and in_chunk:
            found.append(Statement("// -----", (), chunk.start, chunk.start + len("// -----")))
        found += sorted(in_chunk, key=lambda statement: statement.start)
    return found


def differences(left_document: Document, right_document: Document) -> Iterator[Difference]:
    left, right = _statements(left_document), _statements(right_document)
    left_forms, right_forms = ([statement.form for statement in side] for side in (left, right))
    blocks = [("equal", 0, len(left), 0, len(right))]
    if left_forms != right_forms:
        blocks = list(SequenceMatcher(None, left_forms, right_forms, autojunk=len(left) > 5000).get_opcodes())
    # Names correspond one to one, as fixed by the first pair of statements that has them.
    forward: dict[Hashable, Hashable] = {}
    backward: dict[Hashable, Hashable] = {}

    def start(side: list[Statement], index: int) -> int:
        return side[index].start if index < len(side) else side[-1].end if side else 0

    for verdict, left_start, left_end, right_start, right_end in blocks:
        ours, theirs = left[left_start:left_end], right[right_start:right_end]
        if verdict != "equal":
            yield Difference(ours, theirs, (start(left, left_start), start(right, right_start)))
            continue
        for one, other in zip(ours, theirs, strict=True):
            pairs = list(zip(one.names, other.names, strict=True))
            agree = [forward.setdefault(a, b) == b and backward.setdefault(b, a) == a for a, b in pairs]
            if not all(agree):
                yield Difference([one], [other], (one.start, other.start))
