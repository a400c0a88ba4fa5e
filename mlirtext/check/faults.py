"""Faults that any MLIR text can have, whatever its dialects: names without a definition, or with two.

Nearly all text is right, so each check has a quick screen, and looks closely only at what that cannot clear.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..syntax.brackets import read_brackets
from ..syntax.checks import Fault, mismatched_brackets
from ..syntax.diagnostics import Unreadable
from ..syntax.lexicon import ALIAS, COMMENT, STRING, SUFFIX, TRIVIA, VALUE
from ..syntax.regex import regex
from ..syntax.tokens import Item
from ..syntax.tree import Chunk, Op, Region, Value, has_labelled_arguments, header_arguments, lookup
from ..syntax.values import declares_function, key, mentions, roles_in_header

# Each of so many names is compared with an undefined one, for a suggestion.
_MOST_SUGGESTED = 200

_reference = regex(rf"{STRING}|{COMMENT}|{VALUE}|({ALIAS})(<)?+|\^((?:{SUFFIX}))").finditer
_prose = regex(rf"{STRING}|{COMMENT}")
_plain_aliases = regex(r"[#!](?:[A-Za-z_][A-Za-z0-9_$\-]*+|(?<!\w#)[0-9]++)(?![.<])").findall
_value_names = regex(VALUE).findall
_empty_braces = regex(rf"(\{{{TRIVIA}\}})|{STRING}|{COMMENT}").finditer
_has_symbol = regex(rf"(?:{TRIVIA}\w++)*+{TRIVIA}@").match
_parameters = regex(rf"({VALUE}){TRIVIA}:").findall
_one_result = regex(r"(%[\w$.\-]++) =").match
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"()[]{}<>")


def faults_in(chunk: Chunk) -> Iterator[Fault]:
    bare = _prose.sub("", chunk.code[chunk.start : chunk.end])
    regions = [chunk.body, *(region for op in chunk.ops for region in op.regions)]
    if not _brackets_pair_up(bare):
        yield from mismatched_brackets(chunk)
    has_successors = bare.count("^") > sum([len(region.labels) for region in regions])
    if has_successors or not {alias.name for alias in chunk.alias_definitions}.issuperset(_plain_aliases(bare)):
        yield from _undefined_aliases_and_blocks(chunk)
    is_plain = _defines_before_use(chunk)
    twice = [] if is_plain else [fault for region in regions for fault in _redefinitions(region)]
    yield from twice
    yield from (fault for region in regions if len(region.labels) > 1 for fault in _repeated_labels(region))
    code, redefined = chunk.code, {fault.word for fault in twice}
    for op in chunk.ops:
        if code.endswith((":", ",", "=", "->"), 0, op.end):
            yield Fault(f"this `{op.name}` stops in the middle", op.end - 1)
        if not (is_plain or _names_are_known(op, code)):
            yield from _repeated_parameters(op)
            yield from _bad_uses(op, redefined)
    yield from _repeated([(alias.name, alias.start) for alias in chunk.alias_definitions], "alias ")


def _defines_before_use(chunk: Chunk) -> bool:
    """Whether each name is defined above its uses, and hides no other. This takes only sets of names."""
    code = chunk.code
    visible: set[str] = set()

    def is_plain(region: Region, own: list[str]) -> bool:
        """`own` starts as the arguments, and gains the results."""
        if not _add_new(visible, own):
            return False
        for op in region.ops:
            if op.regions:
                headers = [header_arguments(inner, visible.__contains__) for inner in op.regions]
                if not visible.issuperset(_names_used(op, code, headers[0])):
                    return False
                for inner, header in zip(op.regions, headers, strict=True):
                    labelled = [item for label in inner.labels for item in mentions(code, *label)]
                    if not is_plain(inner, [name for name, _ in header + labelled]):
                        return False
            elif not visible.issuperset(_names_used(op, code)):
                return False
            if code[op.start] == "%":
                if one := _one_result(code, op.start):
                    results = [one[1]]
                else:
                    results = [each.name for each in op.results]
                    results += [key(name) for name in results if name.endswith("#0")]
                if not _add_new(visible, results):
                    return False
                own += results
        visible.difference_update(own)
        return True

    try:
        return not chunk.body.labels and is_plain(chunk.body, [])
    except (RecursionError, Unreadable):
        return False


def _add_new(visible: set[str], names: list[str]) -> bool:
    """Add the names, and tell whether none was there or is repeated."""
    count = len(visible) + len(names)
    visible.update(names)
    return len(visible) == count


def _names_used(op: Op, code: str, arguments: Sequence[Item] = ()) -> list[str]:
    """The names after the op's own, less the first mention of each of its first region's `arguments`."""
    if not op.regions:
        return _value_names(code, code.find("=", op.start) if code[op.start] == "%" else op.start, op.end)
    (_, end), *others = op.own_spans()
    names = [name for span in [(op.name_start, end), *others] for name in _value_names(code, *span)]
    if declared := {name for name, offset in arguments if offset < end}:
        first = {name: index for index, name in reversed(list(enumerate(names))) if name in declared}
        return [name for index, name in enumerate(names) if first.get(name) != index]
    return names


def _names_are_known(op: Op, code: str) -> bool:
    """Whether each name after the op's own is defined above it, or is an argument that the op declares."""
    region, start = op.region, op.start
    definitions = region.definitions
    arguments = [(each.name, each.offset) for each in op.regions[0].arguments] if op.regions else ()
    for name in _names_used(op, code, arguments):
        value = definitions.get(name) or lookup(region, name)
        if value is None or value.offset >= start:
            return False
    return True


def _bad_uses(op: Op, redefined: set[str]) -> Iterator[Fault]:
    doubtful = [use for use in op.operands if use.value is None or _is_too_early(use.value, op, redefined)]
    excused = _possible_definitions(op) if doubtful else ()
    for name, offset, _, value in doubtful:
        if offset in excused and "#" not in name:
            continue
        if value is not None:
            yield Fault(f"`{name}` is used before it is defined", offset, len(name))
        elif not _may_be_implicit(op, name):
            yield _undefined_value(op, name, offset)


def _is_too_early(value: Value, user: Op, redefined: set[str]) -> bool:
    is_later = value.op is not None and value.offset >= user.start and key(value.name) not in redefined
    return is_later and _runs_in_order(value.region, user)


def _possible_definitions(op: Op) -> set[int]:
    """The offsets of the names that an op's own parser may take for arguments of a region, or for parameters."""
    syntax, code = op.syntax, op.code
    if op.is_generic or syntax.declares_arguments or not syntax.names_arguments or not syntax.most_regions:
        return set()
    spans = op.own_spans()
    named = [item for span in spans for item in mentions(code, *span)]
    # Empty braces may be a region too.
    braces = [found.start() for span in spans for found in _empty_braces(code, *span) if found[1]]
    last = max([0, *braces, *(region.start for region in op.regions if not has_labelled_arguments(region))])
    possible = {offset for _, offset in named if offset < last}
    if _has_symbol(code, op.name_end, op.end) and not op.regions:
        parameters = set(_parameters(code, op.start, code.rfind(")", op.start, op.end)))
        possible.update(offset for name, offset in named if name in parameters)
    return possible - roles_in_header(code, *spans[0], mentions(code, *spans[0]), syntax.operand_clauses)[1]


def _may_be_implicit(op: Op, name: str) -> bool:
    """An op's parser may derive names from those of its arguments, as TensorFlow's does with `%x.ctl`."""
    stem = lookup(op.region, name.rpartition(".")[0])
    owner = stem.region.op if stem and stem.op is None else None
    return owner is not None and not (owner.is_generic or owner.syntax.is_declared)


def _undefined_value(op: Op, name: str, offset: int) -> Fault:
    stem, _, number = key(name).partition("#")
    if number and lookup(op.region, stem):
        return Fault(f"`{stem}` has no result number {number}", offset, len(name))
    regions = [op.region, *(ancestor.region for ancestor in op.ancestors())]
    nearby = (value for region in regions for value in _defined_before(region, offset))
    return Fault(f"`{name}` is not defined", offset, len(name), tuple(islice(nearby, _MOST_SUGGESTED)), name)


def _defined_before(region: Region, offset: int) -> Iterator[str]:
    """Nearest first."""
    for index in reversed(range(bisect_left(region.ops, offset, key=lambda op: op.start))[-_MOST_SUGGESTED:]):
        yield from (key(result.name) for result in region.ops[index].results)
    yield from (argument.name for argument in region.arguments[:_MOST_SUGGESTED] if argument.offset < offset)


def _runs_in_order(region: Region, user: Op) -> bool:
    """Whether a definition in `region` must come before its uses, as it need not in a graph region."""
    owner = region.op
    if owner is None or len(region.labels) > region.has_entry_label:
        return False
    return user.region is region and owner.syntax.is_ordered


def _redefinitions(region: Region) -> Iterator[Fault]:
    owner = region.op
    around = owner if owner and region is not region.chunk.body and _sees_outer_names(owner) else None
    values = region.arguments + [result for op in region.ops for result in op.results]
    if len(values) == len(region.definitions) and not (around and _may_shadow(region, around)):
        return
    seen: set[str] = set()
    for value in filter(_is_sure, values):
        name = key(value.name)
        if "#" not in name and (name in seen or (around and _seen_from(around, name))):
            yield Fault(f"`{name}` is defined twice", value.offset, len(name), word=name)
        seen.add(name)


def _sees_outer_names(op: Op) -> bool:
    return op.syntax.is_isolated is False


def _is_sure(value: Value) -> bool:
    """Whether it is known to be defined where it was read, and not only guessed from the header of an op."""
    owner = value.region.op
    if owner is None or value.offset > value.region.start:
        return True
    syntax = owner.syntax
    return syntax.declares_arguments or syntax.is_function or declares_function(owner)


def _repeated(names: Iterable[Item], what: str = "") -> Iterator[Fault]:
    seen = set()
    for name, offset in names:
        if name in seen:
            yield Fault(f"{what}`{name}` is defined twice", offset, len(name))
        seen.add(name)


def _repeated_labels(region: Region) -> Iterator[Fault]:
    labels = [block.label for block in region.blocks if block.label]
    return _repeated(zip(labels, (label.start for label in region.labels), strict=True), "block ")


def _repeated_parameters(op: Op) -> Iterator[Fault]:
    """Other dialects' functions may name a parameter again, as among their results."""
    if (syntax := op.syntax).is_function and syntax.is_declared and not op.is_generic:
        yield from _repeated(mentions(op.region.chunk.code, *op.own_spans()[0]))


def _may_shadow(region: Region, owner: Op) -> bool:
    names = region.definitions.keys()
    return not all(names.isdisjoint(op.region.definitions.keys()) for op in (owner, *owner.ancestors()))


def _seen_from(op: Op, name: str) -> bool:
    while True:
        value = op.region.definitions.get(name)
        if value is not None:
            return value.op is not op and value.offset < op.start and value.region is op.region and _is_sure(value)
        if op.region.op is None or not _sees_outer_names(op.region.op):
            return False
        op = op.region.op


def _undefined_aliases_and_blocks(chunk: Chunk) -> Iterator[Fault]:
    code, definitions = chunk.code, chunk.aliases.definitions
    end = chunk.resources[0].start if chunk.resources else chunk.end
    opaque_until = 0
    labels: dict[Region, dict[str, None]] = {}
    for found in _reference(code, chunk.start, end):
        name, bracket, block = found.groups()
        if found.start() < opaque_until:
            continue
        if name and bracket:
            # A dialect reads its own bodies, and may give `#name` or `!name` any meaning there.
            opaque_until = read_brackets(code, found.end() - 1, chunk.end, [])
        elif name and "." not in name and name not in definitions:
            yield Fault(f"alias `{name}` is not defined", found.start(), len(name), definitions, name)
        elif block and (op := chunk.op_at(found.start())) and op.region.op:
            if op.region not in labels:
                labels[op.region] = dict.fromkeys(each.label for each in op.region.blocks if each.label)
            is_label = any(region.start < found.start() < region.end for region in op.regions)
            if not is_label and found[0] not in labels[op.region]:
                known = labels[op.region]
                yield Fault(f"block `{found[0]}` is not defined", found.start(), len(found[0]), known, found[0])


def _brackets_pair_up(bare: str) -> bool:
    data = bare.encode("ascii", "ignore").replace(b"->", b"").translate(None, _NOT_BRACKETS)
    while data:
        rest = data.replace(b"<>", b"").replace(b"()", b"").replace(b"[]", b"").replace(b"{}", b"")
        if len(rest) == len(data):
            return False
        data = rest
    return True
