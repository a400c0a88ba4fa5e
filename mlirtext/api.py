"""The Python entry point for rewriting."""

from collections.abc import Mapping, Sequence
from os import PathLike

from .engine.driver import Result, rewrite_text
from .engine.rules import RuleSet
from .rules.loading import load_rules


def rewrite(
    text: str,
    rules: RuleSet | str | PathLike[str] | Sequence[str | PathLike[str]],
    options: Mapping[str, object] | None = None,
    *,
    plugins: Sequence[str] = (),
    explain: bool = False,
) -> Result:
    """Apply rule sets and rule files to `text`.

    Bad MLIR raises nothing: its chunk stays as it was, with a diagnostic. Bad rules or options raise
    `RuleError`. To rewrite many texts, pass what `load_rules` returns.
    """
    if not isinstance(rules, RuleSet):
        rules = load_rules(rules, options, plugins=plugins)
    elif options or plugins:
        raise TypeError("pass options and plugins to load_rules, since these rules are already loaded")
    return rewrite_text(text, rules, explain=explain)
