"""The Python entry point for rewriting."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike

from .engine.driver.files import Result, rewrite_text
from .engine.language.rule_set import RuleSet
from .rules.loading import Paths, load_rules
from .workers import parallel_map


def rewrite(
    text: str,
    rules: RuleSet | str | PathLike[str] | Sequence[str | PathLike[str]],
    options: Mapping[str, object] | None = None,
    *,
    plugins: Sequence[str] = (),
    dialects: Paths = (),
    explain: bool = False,
    jobs: int = 1,
) -> Result:
    """Apply rule sets and rule files to `text`.

    Bad MLIR raises nothing: its chunk stays as it was, with a diagnostic. Bad rules or options raise
    `RuleError`. To rewrite many texts, pass what `load_rules` returns. With several `jobs`, a large text is
    shared among forked processes, which is not safe in a program with threads.
    """
    if not isinstance(rules, RuleSet):
        rules = load_rules(rules, options, plugins=plugins, dialects=dialects)
    elif options or plugins or dialects:
        raise TypeError("pass options, plugins and dialects to load_rules, since these rules are already loaded")
    return rewrite_text(text, rules, explain=explain, mapper=partial(parallel_map, jobs=jobs))
