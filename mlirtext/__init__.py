"""Rewrite MLIR text with declarative rules, and change nothing else."""

from typing import TYPE_CHECKING

from .syntax.op_syntax import OpSyntax, OpTable, read_with

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api import rewrite
    from .engine.driver.files import Result
    from .engine.errors import Decline, RuleError
    from .engine.language.functions import function
    from .engine.language.rule_set import RuleSet
    from .rules.loading import load_rules
    from .syntax.affine import AffineMap, parse_affine_map
    from .syntax.attributes import Parametric, parse_attribute
    from .syntax.diagnostics import Diagnostic
    from .syntax.document import Document, parse
    from .syntax.tree import Block, Op, Region, Use, Value
    from .syntax.types import FunctionType, ShapedType, parse_type

# Names load on first use, so that a program pays only for what it needs.
_NAMES = {
    "api": ["rewrite"],
    "engine.driver.files": ["Result"],
    "engine.errors": ["Decline", "RuleError"],
    "engine.language.functions": ["function"],
    "engine.language.rule_set": ["RuleSet"],
    "rules.loading": ["load_rules"],
    "syntax.affine": ["AffineMap", "parse_affine_map"],
    "syntax.attributes": ["Parametric", "parse_attribute"],
    "syntax.diagnostics": ["Diagnostic"],
    "syntax.document": ["Document", "parse"],
    "syntax.tree": ["Block", "Op", "Region", "Use", "Value"],
    "syntax.types": ["FunctionType", "ShapedType", "parse_type"],
}
__all__ = [
    "AffineMap", "Block", "Decline", "Diagnostic", "Document", "FunctionType", "Op", "Parametric", "Region",
    "Result", "RuleError", "RuleSet", "ShapedType", "Use", "Value", "function", "load_rules", "parse",
    "parse_affine_map", "parse_attribute", "parse_type", "rewrite",
]  # fmt: skip


class _Upstream(OpTable):
    """The parser may not import the op table, and many texts never make it ask. This stands in until it is loaded."""

    def syntax_of(self, name: str) -> OpSyntax:
        from .dialects.table import UPSTREAM

        return UPSTREAM.syntax_of(name)


read_with(_Upstream())


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _NAMES.items():
        if name in names:
            from .regex_cache import cached_regexes

            with cached_regexes():
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
