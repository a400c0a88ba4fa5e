"""All that the functions of a compiled rule file can reach, besides those that they call by name."""

from typing import Any

from ...syntax.aliases import Aliases
from .. import errors
from ..match import patterns, search
from ..rewrite import carry_over as heirs
from ..rewrite import spacing
from ..rewrite import spelling as writing
from . import operators
from . import rule_set as rules

_NAMES = {
    errors: "Decline Objection",
    heirs: "dictionary entries gaps has heir region spelled",
    operators: "Budget add attempt contains divide equal interpolated member members multiply number unpacked",
    patterns: "Element Fragment Link OpPattern Pattern RegionPattern",
    rules: "Migration Rule Stage",
    search: "Searcher",
    spacing: "Heir",
    writing: "EMPTY Ops repaired spell spread statements",
}

RUNTIME: dict[str, Any] = {
    "join": "".join,
    "NO_ALIASES": Aliases({}),
    **{builtin.__name__: builtin for builtin in (tuple, len, enumerate, object)},
    **{name: getattr(module, name) for module, names in _NAMES.items() for name in names.split()},
}
