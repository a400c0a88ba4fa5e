"""Compares two texts, ignoring names of values and blocks, aliases, dictionary order, spacing and comments."""

import re
from collections.abc import Hashable, Iterator
from itertools import islice

from ..syntax.aliases import canonical
from ..syntax.comparison import Alignment
from ..syntax.diagnostics import Locator
from ..syntax.document import Document
from ..syntax.lexicon import COMMENT, STRING, SUFFIX, VALUE
from ..syntax.regex import regex
from ..syntax.tokens import without_comments
from ..syntax.tree import Chunk, Op, Region, lookup, outer_namesake
from ..syntax.values import key
from ..tuples import NamedTuple

_MOST_LINES = 40

_name = regex(rf"({VALUE})|(\^(?:{SUFFIX}))|{STRING}|{COMMENT}")
_numbered = regex(rf"([%^]) ?_([0-9]{{1,9}})|{STRING}")
_parenthesis = regex(rf"(\bloc\s*+\(|\()|\)|{STRING}")
_angle = regex(rf"(?:([#!][\w$]++\.[\w$.]++) )?+(<)|{STRING}")


class Statement(NamedTuple):
    """An op's text between its regions, or a block label. `form` has no names; `names` has what they mean.

    `heads` has, for each `<`, the dialect's attribute or type before it, which `form` lacks too. MLIR leaves that name
    out where only one fits, but not in an alias's definition.
    """

    form: str
    names: tuple[Hashable, ...]
    start: int
    end: int
    heads: tuple[str, ...] = ()


class Difference(NamedTuple):
    """The statements of each text that the other lacks. `anchors` are where they stand, or would."""

    left: list[Statement]
    right: list[Statement]
    anchors: tuple[int, int]


def _statement(
    chunk: Chunk, start: int, end: int, outer: Region, inner: Region | None, results: Op | None
) -> Statement:
    written: list[Hashable] = []
    # The outer values that may be meant by names which were read as arguments.
    namesakes: list[Hashable] = []

    def blank(found: re.Match[str]) -> str:
        if found[2]:
            written.append((outer, found[2]))
            return f"^_{len(written) - 1} "
        if not found[1]:
            return found[0]
        declared = inner.definitions.get(key(found[1])) if inner else None
        is_declared = declared is not None and declared.op is None and declared.offset == first + found.start()
        written.append((declared if is_declared else lookup(outer, found[1])) or declared or (results, key(found[1])))
        if is_declared and inner and inner.op and (namesake := outer_namesake(inner.op, found[1])):
            namesakes.append(namesake)
        return f"%_{len(written) - 1} "

    # The names are listed only once dictionaries are sorted, so that each stays with its key.
    names: list[Hashable] = [*results.results] if results else []

    def take_name(found: re.Match[str]) -> str:
        if not found[1] or int(found[2]) >= len(written):
            return found[0]
        names.append(written[int(found[2])])
        return found[1]

    heads: list[str] = []

    def behead(found: re.Match[str]) -> str:
        if found[2]:
            heads.append(found[1] or "")
        return found[2] or found[0]

    first = results.name_start if results else start
    text = with_flat_locations(chunk.aliases.resolve(_name.sub(blank, chunk.code[first:end])))
    form = f"{len(results.results) if results else 0} {_angle.sub(behead, _numbered.sub(take_name, canonical(text)))}"
    return Statement(form + " %" * len(namesakes), (*names, *namesakes), start, end, tuple(heads))


def with_flat_locations(text: str) -> str:
    """The alias of a location brings its own `loc(...)`, which is not written inside another."""
    openers: list[str] = []

    def flatten(found: re.Match[str]) -> str:
        if found[1]:
            openers.append("(" if found[1] == "(" else "" if "loc(" in openers else "loc(")
            return openers[-1]
        return "" if found[0] == ")" and openers and not openers.pop() else found[0]

    return _parenthesis.sub(flatten, text) if text.count("loc") > 1 else text


def _statements(document: Document) -> list[Statement]:
    found: list[Statement] = []
    for chunk in document.chunks:
        in_chunk = []
        for op in chunk.ops:
            for index, (start, end) in enumerate(op.own_spans()):
                inner = op.regions[index] if index < len(op.regions) else None
                in_chunk.append(_statement(chunk, start, end, op.region, inner, None if index else op))
                if index:
                    # Or the end of a function could be paired with the end of a loop.
                    in_chunk[-1] = in_chunk[-1]._replace(form=f"{len([*op.ancestors()])} {in_chunk[-1].form}")
            for region in op.regions:
                # An entry block's label says nothing if it has no arguments.
                labels = region.labels[region.has_entry_label and "(" not in chunk.text[slice(*region.labels[0])] :]
                in_chunk += [_statement(chunk, start, end, region, None, None) for start, end in labels]
        in_chunk += [
            Statement(canonical(chunk.text[start + 3 : end - 3]), (), start, end) for start, end in chunk.resources
        ]
        if chunk.error:
            # Of a chunk that is malformed on purpose, only spacing and comments can be told.
            form = " ".join(without_comments(chunk.text[chunk.start : chunk.end]).split())
            in_chunk.append(Statement(form, (), chunk.start, chunk.end))
        if found and in_chunk:
            found.append(Statement("// -----", (), chunk.start, chunk.start + len("// -----")))
        found += sorted(in_chunk, key=lambda statement: statement.start)
    return found


def differences(left_document: Document, right_document: Document) -> Iterator[Difference]:
    left, right = _statements(left_document), _statements(right_document)
    blocks = Alignment([each.form for each in left], [each.form for each in right]).get_opcodes()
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
            if one.heads != other.heads:
                agree += [a == b or not a or not b for a, b in zip(one.heads, other.heads, strict=True)]
            if not all(agree):
                yield Difference([one], [other], (one.start, other.start))


def structural_diff(left: Document, right: Document, names: tuple[str, str], most: int = 5) -> str:
    """The first real differences, in the style of a unified diff. Empty if there is none."""
    found = list(islice(differences(left, right), most + 1))
    lines = [f"--- {names[0]}", f"+++ {names[1]}"] if found else []
    locators = Locator(left.text), Locator(right.text)
    for difference in found[:most]:
        numbers = [locator.line(anchor) for locator, anchor in zip(locators, difference.anchors, strict=True)]
        lines += [
            "@@ -{} +{} @@".format(*numbers),
            *_lines("-", left, difference.left),
            *_lines("+", right, difference.right),
        ]
    if len(found) > most:
        lines.append("... and more")
    return "".join(line + "\n" for line in lines)


def _lines(sign: str, document: Document, statements: list[Statement]) -> Iterator[str]:
    locator = Locator(document.text)
    for statement in statements[:_MOST_LINES]:
        before = document.text[locator.line_start(statement.start) : statement.start]
        text = ("" if before.strip() else before) + document.text[statement.start : statement.end]
        yield from (sign + line for line in text.splitlines())
    if len(statements) > _MOST_LINES:
        yield f"{sign}... and {len(statements) - _MOST_LINES} more"
