"""The rules that `--rename` and `--match` stand for."""

import re

from ..engine.errors import RuleError
from .loading import RuleText

_PLACE = "<command line>"
# An op's pattern starts with results, a hole for its name, a generic name, a dotted name or a bare op.
_STARTS_AN_OP = r'\s*(?:%|\$|"[^"]*"\s*\(|\w+\.[\w.]*(?![\w.]|\s*=)|(?:return|call|module|func|yield)\b)'
_NAMES_PARTS = r"(?m)(?:^|=)\s*op\s+(?:\$\w+|\w+\.[\w.]+)\s*\("


def rename_rule(old: str, new: str) -> RuleText:
    return RuleText(_PLACE, f"rename {old} -> {new}\n", is_made=True)


def match_rule(pattern: str, conditions: tuple[str, ...], action: str, kind: str = "migration") -> RuleText:
    """The pattern is a part unless it starts as an op does. Each piece has lines of its own, for the caret."""
    if not pattern.strip():
        raise RuleError.unplaced("the pattern is empty")
    # A migration is about spelling, and cannot match with `op`.
    names_parts = re.search(_NAMES_PARTS, pattern)
    kind, part = "rule" if names_parts else kind, "" if names_parts or re.match(_STARTS_AN_OP, pattern) else "part "
    wheres = "".join(f"where\n{condition}\n" for condition in conditions)
    return RuleText(
        _PLACE, f"{kind} command-line {{ match {part}{{\n{pattern}\n}}\n{wheres}{action} }}\n", is_made=True
    )


def rewrite_rule(pattern: str, conditions: tuple[str, ...], template: str) -> RuleText:
    return match_rule(pattern, conditions, f"rewrite {{\n{template}\n}}")
