"""Tries a rule that was written from two formats on text made up from them, and guards it against its own output."""

import re
from collections.abc import Sequence

from ...engine.driver.files import rewrite_text
from ...engine.errors import RuleError
from ...rules.core.functions import is_single
from ...rules.loading import RuleText, load_rules
from ..patterns import Pattern
from ..statements import Statement
from ..terms import comparable
from .writing import CannotMigrate

_hole = re.compile(r"([$%])(\w+)(\.\.\.)?")
_innermost_optional = re.compile(r"\$\(((?:(?!\$\(|\)\?).)*)\)\?")
# The gate would judge the types of an op that it knows by the syntax that it knows.
_NEUTRAL_OP = "some.op"


def _sample(text: str, *, is_full: bool) -> str:
    """Text that fits a pattern or a template, with all of its optional pieces or with none."""
    while _innermost_optional.search(text):
        text = _innermost_optional.sub(r"\1" if is_full else "", text)
    if not is_full:
        text = re.sub(r"(?:, )?\$(?:attrs|properties)\.\.\.", "", text)
    return _hole.sub(
        lambda found: ("%" if found[1] == "%" else "a_" if found[2] in ("attrs", "properties") else "!t.") + found[2],
        text,
    )


def settled(
    name: str,
    pattern: str,
    template: str,
    *,
    conditions: Sequence[str] | None = None,
    lets: Sequence[str] = (),
    is_report: bool = False,
) -> tuple[str, list[str]]:
    """The pattern, and the guards that keep it from the new form. Both texts are what follows `name`.

    If only optional pieces are edited, an op needs the rule only if one of `conditions` holds.
    """
    is_part = not name or name[0] in "!#"
    name = name if is_part else _NEUTRAL_OP
    matcher, guards = Pattern(name + pattern, (), is_part), []
    bare = [comparable(_sample(each, is_full=False)) for each in (pattern, template)]
    if bare[0] == bare[1] and conditions is not None:
        needed = [*dict.fromkeys(conditions)] or ["attrs"] * (not lets and "attrs" in pattern)
        guards += [f"only if {' or '.join(needed)}"] * bool(needed)
    samples = [name + _sample(template, is_full=is_full) for is_full in (True, False)]
    for sample in samples:
        found = matcher.match(sample, Statement("op", sample, 0))
        overfull = [
            f"only if is_single({hole})"
            if isinstance(value, str)
            else f"only if all([is_single(each) for each in {hole}])"
            for hole, value in (found or {}).items()
            if not all(map(is_single, [value] if isinstance(value, str) else value))  # type: ignore[arg-type]
        ]
        if is_report and found is not None and not overfull:
            raise CannotMigrate
        guards += [each for each in overfull[-1:] if each not in guards]
    old = name + _sample(pattern, is_full=True)
    if matcher.match(old, Statement("op", old, 0)) is None:
        raise CannotMigrate("no pattern can take its old syntax apart")
    if is_report:
        kept = "".join(guards)
        return _hole.sub(
            lambda found: found[0] if found[2] in kept else f"{found[1]}_{found[3] or ''}", pattern
        ), guards
    _replay(name, pattern, template, [*guards, *lets], is_part=is_part)
    return pattern, guards


def _replay(name: str, pattern: str, template: str, clauses: Sequence[str], *, is_part: bool) -> None:
    lines = [f"match {'part ' * is_part}{{ {name}{pattern} }}", *clauses, f"rewrite {{ {name}{template} }}"]
    try:
        rules = load_rules(RuleText("<learnt>", "migration trial {\n" + "\n".join(lines) + "\n}"))
    except RuleError:
        raise CannotMigrate("no pattern can take its old syntax apart") from None
    for is_full in (True, False):
        old, new = (f"{_NEUTRAL_OP} " * is_part + name + _sample(each, is_full=is_full) for each in (pattern, template))
        result = rewrite_text(old + "\n", rules)
        if result.breakdowns or rewrite_text(new + "\n", rules).breakdowns:
            raise CannotMigrate("its old text cannot be told from its new")
        is_computed = any(each.startswith("let") for each in clauses)
        if is_full and not is_computed and comparable(result.text) != comparable(new):
            raise CannotMigrate("no pattern can take its old syntax apart")
