"""A rule file's text, and the nodes of its syntax tree."""

from typing import Any

from ....syntax.diagnostics import Locator
from ...errors import RuleError


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.replace("\r\n", "\n")
        self._locator = Locator(self.text)

    def place(self, offset: int) -> str:
        return f"{self.path}:{self._locator.line(offset)}"

    def error(self, message: str, offset: int, length: int = 1, help: str = "") -> RuleError:
        diagnostic = self._locator.diagnostic("error", message, min(offset, len(self.text)), length, help)
        return RuleError(diagnostic._replace(path=self.path))


class Node:
    """`at` is the offset of the node's first character, and `parts` depend on its `kind`."""

    def __init__(self, kind: str, at: int, *parts: Any) -> None:
        self.kind = kind
        self.at = at
        self.parts = parts

    @property
    def text(self) -> str:
        """The spelling of a name."""
        return str(self.parts[0])
