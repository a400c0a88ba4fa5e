"""What the engine checks and repairs in every change, so that no rule has to."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from ...syntax.diagnostics import Unreadable
from ...syntax.lexicon import VALUE
from ...syntax.regex import regex
from ...syntax.skeleton import read_region
from ...syntax.tokens import comments
from ...syntax.tree import Chunk, Op, Region, Value, lookup
from ...syntax.values import key
from ..errors import Decline
from ..ir.edits import Edit, apply_edits
from .spelling import newline_at

_RESULT_LIST = rf"({VALUE}(?:[ \t]*+,[ \t]*+{VALUE})*+)(?=\s*+=\s*+[A-Za-z_\"]|\Z)"
_result_list = regex(rf"(?m)^([ \t]*+){_RESULT_LIST}")
_result_lists = regex(rf"\n[ \t]*+{_RESULT_LIST}").findall


def respell_packs(op: Op, edits: list[Edit], fresh: Callable[[str], str]) -> tuple[list[Edit], list[tuple[Value, str]]]:
    """No op can define `%r#0`. Write `%r:2` where the whole pack is still together, and otherwise new names."""
    members = {result.name: result for result in op.results if "#" in result.name}
    renames = []

    def respell(found: re.Match[str]) -> str:
        names, written = [name.strip() for name in found[2].split(",")], []
        while names:
            stem = names[0].partition("#")[0]
            pack = [name for name in members if name.startswith(stem + "#")]
            if pack and names[: len(pack)] == pack:
                written.append(f"{stem}:{len(pack)}")
                del names[: len(pack)]
            elif (name := names.pop(0)) in members:
                written.append(fresh(stem[1:] if not stem[1].isdigit() else "result"))
                renames.append((members[name], written[-1]))
            else:
                written.append(name)
        return found[1] + ", ".join(written)

    def may_define(start: int, end: int) -> bool:
        return start == end or start <= op.start or start >= op.end

    return [(a, b, _result_list.sub(respell, text) if may_define(a, b) else text) for a, b, text in edits], renames


def rescued_comments(text: str, edits: list[Edit]) -> list[Edit]:
    """`edits`, with each comment that they would drop put on a line of its own above."""
    kept = "".join([replacement for _, _, replacement in edits])
    extra = []
    for start, end, _ in edits:
        if lost := [comment for comment, _ in comments(text, start, end) if comment not in kept]:
            line_start = text.rfind("\n", 0, start) + 1
            newline = newline_at(text, start)
            ending, _, indentation = newline.partition("\n")
            # The line's start may itself be replaced; then the comments go before that edit.
            at = min([line_start, *(a for a, b, _ in edits if a < line_start < b)])
            if at == line_start:
                extra.append((at, at, "".join(f"{indentation}{comment}{ending}\n" for comment in lost)))
            else:
                extra.append((at, at, "".join(comment + newline for comment in lost)))
    return extra + edits


def dropped_doubt(chunk: Chunk, edits: list[Edit]) -> str | None:
    """A word that may be an op of its own, and that `edits` would not keep."""
    for start, end, _ in edits:
        for doubt in chunk.doubts[bisect_left(chunk.doubts, (start,)) : bisect_left(chunk.doubts, (end,))]:
            word = chunk.text[doubt.start : doubt.end]
            if not any(word in written for _, _, written in edits):
                return word
    return None


def undefined_results(op: Op, edits: list[Edit]) -> list[Value] | None:
    """The results that lose their definition, where that is plain to see. Otherwise None: call `audit`."""
    text = op.region.chunk.text
    if text[op.start] != "%":
        return []
    equals = text.index("=", op.start)
    for start, end, _ in edits:
        if start < equals and end > op.start:
            break
    else:
        return []
    written = "\n".join([edit[2] for edit in edits])
    if "{\n" in written or "{\r" in written:
        return None
    if f" {text[op.start : equals + 1]}" in written or written.startswith(text[op.start : equals + 1]):
        return []
    defined = {*" ".join(_result_lists("\n" + written)).replace(",", " ").split()}
    lost = [result for result in op.results if result.name not in defined]
    return None if any(result.name.partition("#")[0] in written for result in lost) else lost


def audit_hoisted(parent: Op, lines: Sequence[str]) -> set[str]:
    """Decline unless `lines` can stand before `parent`. Returns the names that they define."""
    body = _read("\n".join(lines))
    for use in (use for new in body.chunk.ops for use in new.operands if use.value is None):
        outer = lookup(parent.region, use.name)
        if outer is None or not dominates(outer, parent):
            raise Decline(f"`{use.name}` is not defined before `{parent.name}`")
    return set(body.definitions)


def _read(ops: str) -> Region:
    try:
        return read_region(ops)
    except Unreadable as error:
        # This is the rule's fault, and no reason to decline.
        raise SyntaxError(error.message) from None


def audit(op: Op, edits: list[Edit], renames: dict[str, str], erased: tuple[Op, ...], outside: set[str]) -> list[Value]:
    """Read the text that takes the place of `op`, and decline unless each value that it uses is defined before.

    `outside` are the names that the change defines further up. Returns the results of `op` that the new text
    does not define.
    """
    text = op.region.chunk.text
    start, end = min(op.start, edits[0][0]), max(op.end, edits[-1][1])
    body = _read(apply_edits(text[start:end], edits, start))
    # What the op used before is not the rule's doing, even if it is undefined or defined later.
    inherited = {key(use.name) for inner in op.walk() for use in inner.operands if not _is_within(use.value, op)}
    for new in body.chunk.ops[1:]:
        for use in new.operands:
            if use.value is None:
                outer = lookup(op.region, use.name)
                is_sound = outer is not None and outer.op not in erased and dominates(outer, op)
                if not is_sound and key(use.name) not in inherited and key(use.name) not in outside:
                    raise Decline(f"`{use.name}` would not be defined where `{new.name}` uses it")
            elif not dominates(use.value, new):
                raise Decline(f"`{use.name}` would be used before it is defined")
    _check_no_redefinition(op, body, erased)
    for replacement in renames.values():
        if key(replacement) not in body.definitions.keys() | outside and lookup(op.region, replacement) is None:
            raise Decline(f"`{replacement}` would not be defined outside its region")
    return [result for result in op.results if key(result.name) not in body.definitions]


def _check_no_redefinition(op: Op, body: Region, erased: tuple[Op, ...]) -> None:
    seen = set()
    for result in (result for new in body.ops for result in new.results):
        other = lookup(op.region, result.name)
        if key(result.name) in seen or (
            other
            and other.op is not op
            and other.op not in erased
            and (other.region is op.region or dominates(other, op))
        ):
            raise Decline(f"`{result.name}` would be defined twice")
        seen.add(key(result.name))


def _is_within(value: Value | None, op: Op) -> bool:
    return value is not None and op.start <= value.offset < op.end


def dominates(value: Value, user: Op) -> bool:
    """Whether `value`, which `user` can name, comes before it. Across blocks, text order says nothing."""
    if value.op is None or value.op.end <= user.start:
        return True
    return value.region.has_label_between(user.start, value.offset)
