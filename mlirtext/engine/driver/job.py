"""What all chunks of one file have in common."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..ir.payloads import Payloads
from ..language.rule_set import RuleSet

# Like `map`, in order. The function may run in other processes.
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

# Each of these saves work and changes no result. Tests take them out to show that.
SHORTCUTS = {"payloads", "prefilter", "unread regions", "replay", "functions apart", "no final check", "renames alone"}
_LARGE = 1 << 20


class Job:
    """`text` is the file with its payloads set aside. With `is_test`, even a chunk malformed on purpose fails."""

    def __init__(
        self, whole: str, rules: RuleSet, mapper: Mapper, *, explain: bool, is_test: bool, keeps_payloads: bool = False
    ) -> None:
        self.payloads = Payloads(whole, is_on=not keeps_payloads and len(whole) > _LARGE and "payloads" in SHORTCUTS)
        self.text = self.payloads.text
        self.rules = rules
        self.mapper = mapper
        self.explain = explain
        self.is_test = is_test
        # An explanation says what each rule made of each op, so each must be run.
        self.replays = "replay" in SHORTCUTS and not explain and not rules.names_a_value
        # What migrations know of the file's comments, once they have looked.
        self.comments: Any = None
        self.has_old_form = False
        self._latest: tuple[str | None, bool] = None, False
        # Set if no rule is for the file, and so none for any chunk of it.
        self._is_passed_over = False

    def may_apply(self, text: str) -> bool:
        """Whether anything may be changed or reported."""
        if (may_rewrite := self.may_rewrite(text)) or not self.rules.target:
            return may_rewrite
        from .release import may_misfit

        return may_misfit(text, self.text, self.rules.target)

    def may_rewrite(self, text: str) -> bool:
        if self.has_old_form and any(self.rules.mentions.find(text, self.text)):
            return True
        if self.is_test or "prefilter" not in SHORTCUTS:
            return True
        # A chunk is asked about when it is chosen, and again when it is run.
        if text is not self._latest[0]:
            is_wanted = not self._is_passed_over and self.rules.may_apply(text, explain=self.explain, file=self.text)
            self._latest = text, is_wanted
            self._is_passed_over |= text is self.text and not is_wanted
        return self._latest[1]
