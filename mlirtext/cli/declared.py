"""The dialects of a command that takes no rules."""

from collections.abc import Sequence

from ..dialects.table import activate
from ..project.config import Configs


def activate_dialects(path: str, given: Sequence[str]) -> None:
    """Puts in force those of the file's configuration, and those of `--dialect`."""
    if paths := [*Configs().of(path).choice_for(path).dialects, *given]:
        from ..rules.loading import load_dialects

        activate(load_dialects(paths))
