"""Reports a transform script or a PDL pattern that finds other ops by a name, now that rules have changed the ops.

Once `linalg.matmul_transpose_b` is a `linalg.matmul`, `ops{["linalg.matmul"]}` matches it too.
"""

from collections import Counter
from collections.abc import Iterator

from ...dialects.releases.misfits import Misfit
from ...syntax.lexicon import DOTTED
from ...syntax.regex import regex
from ...syntax.tree import Chunk, Op
from ..ir.edits import History
from ..language.data_strings import SCRIPTS, DataStrings

_quoted_name = regex(rf'"({DOTTED})"')


def _is_of_a_script(op: Op) -> bool:
    while not op.name.startswith(SCRIPTS):
        if op.region.op is None:
            return False
        op = op.region.op
    return True


def with_other_matches(first: Chunk, last: Chunk, history: History) -> Iterator[Misfit]:
    """One for each name, where a script first has it."""
    if not any(prefix in last.text for prefix in SCRIPTS):
        return
    before, after = (Counter(op.name for op in chunk.ops) for chunk in (first, last))
    data, seen = DataStrings(last.text), set()
    for string in _quoted_name.finditer(last.code):
        name, (start, end) = string[1], string.span(1)
        old = _quoted_name.match(first.code, history.origin(string.start())[0])
        counts = before[old[1] if old else name], after[name]
        if counts[0] == counts[1] or name in seen:
            continue
        op = last.op_at(start)
        if op and start > op.name_end and _is_of_a_script(op) and not data.hold(start, end):
            seen.add(name)
            message = f"this named {counts[0]} of the chunk's ops, and now names {counts[1]}"
            yield Misfit(start, len(name), f"{message}; check what the script does", range(start, end))
