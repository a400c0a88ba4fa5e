"""Rules that only warn, for what no migration can do."""

from collections.abc import Sequence

from ..expressions import quoted
from ..writing import RuleText, slug


def is_report(rule: RuleText) -> bool:
    return rule.clauses[-1].startswith("warning")


def match_clause(name: str, rest: str) -> str:
    return f"match {'part ' * (name[0] in '!#')}{{ {name}{rest} }}"


def report(name: str, kind: str, reason: str, pattern: str = "", guards: Sequence[str] = ()) -> RuleText:
    subject = name if name[0] in "!#" else "${op_name()}"
    match = match_clause(name, pattern or " $_..." * (name[0] not in "!#"))
    matches = [match, *[f'match {{ "{name}"($_...) $_... }}'] * (kind == "removed" and name[0] not in "!#")]
    warning = f'warning "`{subject}` must be edited by hand: {quoted(reason)[1:]}'
    return RuleText(slug([name, kind]), (), tuple(matches), (*guards, warning))
