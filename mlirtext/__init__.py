"""Rewrite MLIR text with declarative rules, and change nothing else."""

from typing import TYPE_CHECKING

from .syntax.op_syntax import OpSyntax, OpTable, read_with

__version__ = "0.2.0"

if TYPE_CHECKING:
    from .api import rewrite
    from .dialects.table import Table
    from .engine.driver.files import Result
    from .engine.errors import Decline, RuleError
    from .engine.language.functions import function
    from .engine.language.rule_set import RuleSet
    from .engine.migrate.counts import Mentions
    from .parsing import parse
    from .rules.loading import load_rules
    from .syntax.affine import AffineMap, parse_affine_map
    from .syntax.attributes import Parametric, parse_attribute
    from .syntax.diagnostics import Diagnostic
    from .syntax.document import Document
    from .syntax.tree import Block, Op, Region, Use, Value
    from .syntax.types import FunctionType, ShapedType, parse_type

_MOST_NAMES = 8192
# Names load on first use, so that a program pays only for what it needs.
_NAMES = {
    "api": ["rewrite"],
    "engine.driver.files": ["Result"],
    "engine.errors": ["Decline", "RuleError"],
    "engine.language.functions": ["function"],
    "engine.language.rule_set": ["RuleSet"],
    "parsing": ["parse"],
    "engine.migrate.counts": ["Mentions"],
    "rules.loading": ["load_rules"],
    "syntax.affine": ["AffineMap", "parse_affine_map"],
    "syntax.attributes": ["Parametric", "parse_attribute"],
    "syntax.diagnostics": ["Diagnostic"],
    "syntax.document": ["Document"],
    "syntax.tree": ["Block", "Op", "Region", "Use", "Value"],
    "syntax.types": ["FunctionType", "ShapedType", "parse_type"],
}
__all__ = [
    "AffineMap", "Block", "Decline", "Diagnostic", "Document", "FunctionType", "Mentions", "Op", "Parametric", "Region",
    "Result", "RuleError", "RuleSet", "ShapedType", "Use", "Value", "function", "load_rules", "parse",
    "parse_affine_map", "parse_attribute", "parse_type", "rewrite",
]  # fmt: skip


class _Declared(OpTable):
    """The parser may not import the op table, and many texts never make it ask. This loads what it does ask for."""

    def __init__(self, table: "Table | None" = None) -> None:
        self._given = table
        self._syntaxes: dict[str, OpSyntax] = {}

    def over(self, declarations: "Table") -> OpTable:
        kept: OpTable = declarations.memo(_Declared).setdefault(None, _Declared(declarations))
        return kept

    @property
    def _table(self) -> "Table":
        from .dialects.table import UPSTREAM

        return self._given or UPSTREAM

    def syntax_of(self, name: str) -> OpSyntax:
        if name not in self._syntaxes:
            from .dialects.for_parser import syntax_from

            if len(self._syntaxes) >= _MOST_NAMES:
                self._syntaxes.clear()
            table = self._table
            self._syntaxes[name] = syntax_from(table.declaration(name), lambda: table.formats(name))
        return self._syntaxes[name]

    def header_arguments(self, region: "Region") -> set[int] | None:
        # Convention is right for upstream's ops, and much quicker.
        if not (self._given and region.op and self._given.has_changed(region.op.name)):
            return None
        from .dialects.fitting import argument_offsets

        return argument_offsets(region.op, self._given)

    def type_of(self, value: "Value") -> str | None:
        from .dialects.results import known_type_of

        return known_type_of(value, self._table)


read_with(_Declared())


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _NAMES.items():
        if name in names:
            from .regex_cache import cached_regexes

            with cached_regexes():
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
