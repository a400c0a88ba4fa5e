"""The Python entry point for reading."""

from collections.abc import Sequence
from os import PathLike

from .syntax import document


def parse(text: str, *, dialects: str | PathLike[str] | Sequence[str | PathLike[str]] = ()) -> document.Document:
    """Read MLIR text, with the ops that the rule files in `dialects` declare.

    Bad text raises nothing: see the document's `diagnostics`. A bad rule file raises `RuleError`.
    """
    if not dialects:
        return document.parse(text)
    from .dialects.table import using
    from .rules.loading import load_dialects

    with using(load_dialects(dialects)):
        return document.parse(text)
