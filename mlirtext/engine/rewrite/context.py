"""What is the same for every op on which the rules of one stage are tried."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from ..errors import Decline
from ..ir.module import Module
from ..ir.nodes import Op, Value
from ..ir.payloads import NO_PAYLOADS, Payloads
from ..ir.view import View

A = TypeVar("A")


class Facts(Protocol):
    def read(self, name: str, view: View, op: Op, value: Value | None) -> Any: ...


class Context:
    """`text` is the chunk as it was before any rule ran."""

    def __init__(
        self, module: Module, text: str | None = None, payloads: Payloads = NO_PAYLOADS, stage: str = ""
    ) -> None:
        self.module = module
        self.text = module.chunk.text if text is None else text
        self.payloads = payloads
        self.stage = stage
        # Set when rules have left a value with two types: no rule may then change the type of one that is used.
        self.keeps_types = False
        self._facts: Facts | None = None
        # Whether `text` has one of some regular expressions.
        self.searches: dict[object, bool] = {}
        # Answers that many ops ask for. The worklist empties this after each change.
        self.memo: dict[tuple[Any, ...], Any] = {}
        # Those that whoever reads them brings up to date.
        self.lasting: dict[object, Any] = {}

    @property
    def facts(self) -> Facts:
        if self._facts is None:
            raise Decline("it needs the IR around it")
        return self._facts

    @facts.setter
    def facts(self, facts: Facts) -> None:
        self._facts = facts

    def view(self, op: Op | None) -> View:
        return View(self.module, op, self.payloads)

    def remembered(self, work_out: Callable[..., A], *arguments: Any) -> A:
        """`work_out(*arguments)`, called once until the IR changes."""
        key = (work_out, *arguments)
        if key not in self.memo:
            self.memo[key] = work_out(*arguments)
        answer: A = self.memo[key]
        return answer
