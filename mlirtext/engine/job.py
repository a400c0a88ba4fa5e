"""What all chunks and pieces of one file have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..syntax.diagnostics import Locator
from .rules import RuleSet

if TYPE_CHECKING:
    from .migrating.comments import File

# Like `map`, in order. The function may run in other processes.
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


class Job:
    """With `is_test`, a chunk that is malformed on purpose has its error reported too.

    With `is_abridged`, the text is that of a `payloads.Abridged`.
    """

    def __init__(
        self, text: str, rules: RuleSet, *, explain: bool = False, is_test: bool = False, is_abridged: bool = False
    ) -> None:
        self.text = text
        self.rules = rules
        self.explain = explain
        self.is_test = is_test
        self.is_abridged = is_abridged
        self.locator = Locator(text)
        self._file: File | None = None

    @property
    def file(self) -> File:
        if self._file is None:
            # A run without migrations does not pay for importing them.
            from .migrating.comments import File

            self._file = File(self.text, self.rules)
        return self._file
