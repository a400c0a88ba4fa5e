"""Results that were written `%r:2`. Holes hold them as `%r#0` and `%r#1`, which no op can define."""

import re
from collections.abc import Callable

from ...syntax.lexicon import TRIVIA, VALUE
from ...syntax.regex import regex
from ...syntax.values import key, rename_values
from ..ir.nodes import Value
from .change import MainText, OpChange

_result_list = regex(rf"(?m)^([ \t]*+)({VALUE}(?:\s*+,\s*+{VALUE})*+)(?={TRIVIA}={TRIVIA}[A-Za-z_\"]|\Z)")


def stem_for(member: Value) -> str:
    """How a member's own name starts, when it leaves its pack."""
    stem = member.name.partition("#")[0][1:]
    return "result" if stem[0].isdigit() else stem


def respelled_packs(
    change: OpChange, members: dict[str, Value], fresh: Callable[[Value], str]
) -> list[tuple[Value, str]]:
    """Write `%r:2` where the whole pack is still together. Returns the members that needed names of their own."""
    renamed: dict[str, str] = {}

    def respell(found: re.Match[str]) -> str:
        names, written = [name.strip() for name in found[2].split(",")], []
        while names:
            stem = names[0].partition("#")[0]
            pack = [name for name in members if name.startswith(stem + "#")]
            if pack and names[: len(pack)] == pack:
                written.append(f"{stem}:{len(pack)}")
                del names[: len(pack)]
            elif (name := names.pop(0)) in members:
                written.append(fresh(members[name]))
                renamed[name] = written[-1]
            else:
                written.append(name)
        return found[1] + ", ".join(written)

    def apply(step: Callable[[str], str]) -> None:
        def each(lines: list[str]) -> list[str]:
            return [MainText(step(line)) if line.__class__ is MainText else step(line) for line in lines]

        change.before = each(change.before)
        change.edits = [(start, end, step(text)) for start, end, text in change.edits]
        change.lines = change.lines and each(list(change.lines))
        change.after = each(change.after)

    # Only an edit at the start of the op is to its results.
    others = [edit for edit in change.edits if edit[0] > change.text.index("=")]
    change.edits = [edit for edit in change.edits if edit not in others]
    apply(lambda text: _result_list.sub(respell, text))
    change.edits += others
    names = {key(old): new for old, new in renamed.items()}
    if names:
        apply(lambda text: rename_values(text, names))
    return [(members[old], new) for old, new in renamed.items()]
