"""The note after a migration that counts the files which it was not given, and which mention an old form."""

from collections.abc import Collection

from ..embedded.kinds import MLIR, kind_of
from ..engine.language.rule_set import RuleSet
from ..project.files import read_text
from ..project.screening import Screen
from ..syntax.diagnostics import Diagnostic
from .inputs import Inputs, how_to_include, in_parallel
from .output import counted

_MOST_NAMED = 3


def note_on_other_files(inputs: Inputs, rule_sets: Collection[RuleSet], jobs: int | None) -> list[Diagnostic]:
    migrating = [each for each in rule_sets if each.renames or each.migrations]
    if not (others := inputs.others() if migrating else []):
        return []
    screen = Screen([*{name for each in migrating for name in (*each.renamer.literals, *each.migrations)}])

    def mentions(path: str) -> bool:
        try:
            return screen.may_hold(path) and any(_mentions(path, read_text(path), each) for each in migrating)
        except OSError:
            return False

    found = [path for path, is_found in zip(others, in_parallel(mentions, others, jobs), strict=True) if is_found]
    if not found:
        return []
    named = ", ".join(found[:_MOST_NAMED] + ["..."] * (len(found) > _MOST_NAMED))
    message = f"{counted(len(found), 'other file')} mention{'s' * (len(found) == 1)} the old form: {named}"
    return [Diagnostic("note", message, help=how_to_include(found), path="mlirtext")]


def _mentions(path: str, text: str, rules: RuleSet) -> bool:
    """A name that is to go is enough. Of one that stays, only the rules can tell which form it is in."""
    if path.endswith(".rules") or "mlirtext: skip-file" in text:
        return False
    if any("." in text[start:end] for _, (start, end, _) in rules.renamer.edits(text)):
        return True
    from ..embedded.rewriting import rewrite_host
    from ..engine.driver.files import rewrite_text

    kind = kind_of(path, text)
    result = rewrite_text(text, rules) if kind == MLIR else rewrite_host(kind, text, rules)
    return bool(result.applied or result.left)
