"""All that the functions of a compiled rule file can reach, besides those that they call by name."""

from typing import Any

from ...syntax.tree import Chunk
from .. import errors
from ..ir.module import Module
from ..ir.view import View
from ..match import patterns, search, sequences
from ..rewrite import carry_over, nested, operators, rule, spacing, spelling

_NAMES = {
    errors: "Decline Objection",
    carry_over: "dictionary entries gaps has main_op region spelled",
    nested: "each_in",
    operators: "Budget add attempt contains divide equal interpolated member members multiply number unpacked",
    patterns: "Element Fragment Link OpPattern Pattern RegionPattern",
    rule: "Migration Rule Stage",
    search: "Searcher",
    sequences: "Ops",
    spacing: "MainOp",
    spelling: "EMPTY NO_MEMBER repaired spell spread statements",
}

RUNTIME: dict[str, Any] = {
    "join": "".join,
    # What a `when` is evaluated with, since it has no op.
    "NO_VIEW": View(Module(Chunk("", 0, 0))),
    **{builtin.__name__: builtin for builtin in (tuple, enumerate, object)},
    **{name: getattr(module, name) for module, names in _NAMES.items() for name in names.split()},
}
