"""A compiled rule file, and how it is given its options and functions."""

from __future__ import annotations

from collections.abc import Mapping
from types import CodeType
from typing import TYPE_CHECKING, Any

from ...dialects.table import Table
from ...dialects.unread import Unread
from ..errors import Decline, RuleError, suggestion
from ..rewrite.rule import Fact, Rule
from ..rewrite.spelling import spell
from .renaming import Rename
from .rule_set import Option, RuleSet, option_value

if TYPE_CHECKING:
    from .functions import Function

# What a file needs that has only options, facts and plain renames. Compiled rules have no builtins.
_DECLARATIONS: dict[str, Any] = {"__builtins__": {}, "Fact": Fact, "Option": Option, "Rename": Rename}


class Program:
    """One `-r`: the file named, with all that it uses."""

    def __init__(self, code: CodeType, functions: Mapping[str, Function]) -> None:
        self.functions = functions
        self._globals: dict[str, Any] = dict(_DECLARATIONS)
        if functions or any(isinstance(constant, CodeType) for constant in code.co_consts):
            from .functions import linked
            from .runtime import RUNTIME

            self._globals |= RUNTIME | {f"f_{name}": linked(each) for name, each in functions.items()}
        # The compiler wrote this code from a checked syntax tree; no text of the rule file is code in it.
        exec(code, self._globals)
        self.doc: str = self._globals["DOC"]
        self.options: list[Option] = self._globals["OPTIONS"]
        self.rules: list[Rule] = self._globals["RULES"]
        self.renames: list[Rename] = self._globals["RENAMES"]
        self.facts: list[Fact] = self._globals["FACTS"]
        self.statements = [Unread(*each) for each in self._globals["STATEMENTS"]]
        self.chosen: dict[str, str | None] = {}
        self.release = next((option for option in self.options if option.release_of), None)

    def spares(self, rule: Rule | Rename, table: Table) -> bool:
        """Rules for a release are about upstream's dialects, and not about one of the user's with the same name."""
        if not (self.release and table.statements):
            return False
        from ...dialects.declarations import dialect_of

        names = (
            [rule.old]
            if isinstance(rule, Rename)
            else rule.only or [each.pattern.root.fragment.name for each in rule.searchers]
        )
        return all(name and table.names.has_every_op_of(dialect_of(name)) for name in names)

    def configure(self, given: Mapping[str, object]) -> None:
        for option in self.options:
            chosen = given.get(option.name, option.default)
            value = None if chosen is None else spell(chosen)
            self.chosen[option.name] = value
            if value is None and option.required:
                choices = "|".join(option.values) or "VALUE"
                raise RuleError.unplaced(
                    f"option `{option.name}` has no default", f"add `--set {option.name}={choices}`"
                )
            if value is not None and option.values and value not in option.values:
                help = "it can be " + ", ".join(f"`{each}`" for each in option.values)
                raise RuleError.unplaced(f"option `{option.name}` cannot be `{value}`", help)
            self._globals[f"o_{option.name}"] = option_value(value)


def link(
    programs: list[Program], table: Table, options: Mapping[str, object], defaults: Mapping[str, object]
) -> RuleSet:
    """The rules of `programs` that hold under `options`. `defaults` may also name options that they lack."""
    declared = [option.name for program in programs for option in program.options]
    for name in options:
        if name not in declared:
            help = suggestion(name, declared, "they have") or "they have no options"
            raise RuleError.unplaced(f"these rules have no option `{name}`", help)
    for program in programs:
        program.configure({**defaults, **options})
    rules = RuleSet(
        [rule for program in programs for rule in program.rules if _holds(rule) and not program.spares(rule, table)],
        [each for program in programs for each in program.renames if _holds(each) and not program.spares(each, table)],
        table,
        [fact for program in programs for fact in program.facts if _holds(fact)],
    )
    rules.names_a_value = any("%" in str(value) for program in programs for value in program.chosen.values())
    for program in programs:
        if program.release and (release := program.chosen[program.release.name]):
            from ...dialects.releases.misfits import Target

            rules.target, rules.target_origin = Target(int(release), table), program.release.release_of
    return rules


def _holds(rule: Rule | Rename | Fact) -> bool:
    try:
        return rule.when is None or bool(rule.when())
    except Decline:
        return False
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise RuleError.unplaced(f"the `when` of `{rule.name}` failed: {error}") from error
