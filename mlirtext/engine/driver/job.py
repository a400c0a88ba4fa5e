"""What all chunks and pieces of one file have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..ir.expectations import line_starts
from ..language.rule_set import RuleSet

if TYPE_CHECKING:
    from ..migrate.comments import File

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

    @cached_property
    def line_starts(self) -> list[int]:
        return line_starts(self.text)

    @cached_property
    def file(self) -> File:
        # A run without migrations does not pay for importing them.
        from ..migrate.comments import File

        return File(self.text, self.rules)
