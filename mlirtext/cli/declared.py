"""The dialects of a command that takes no rules."""

from collections.abc import Sequence

from ..dialects.table import UPSTREAM, Table, activate
from ..project.config import Config, Configs


def table_for(path: str, config: Config, given: Sequence[str]) -> Table:
    """That of the file's configuration, and of `--dialect`."""
    paths = [*config.choice_for(path).dialects, *given]
    if not paths:
        return UPSTREAM
    from ..rules.loading import load_dialects

    return load_dialects(paths)


def activate_dialects(path: str, given: Sequence[str]) -> None:
    activate(table_for(path, Configs().of(path), given))
