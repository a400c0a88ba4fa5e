"""Messages with a place in a text."""

from typing import Literal

from ..tuples import NamedTuple

Severity = Literal["error", "warning", "note"]


class Diagnostic(NamedTuple):
    """A message about one place. `line` and `column` count from 1; 0 means the whole file."""

    severity: Severity
    message: str
    line: int = 0
    column: int = 0
    source_line: str = ""
    length: int = 1
    help: str = ""
    rule: str = ""
    path: str = ""

    @property
    def place(self) -> str:
        path = self.path or "<input>"
        return f"{path}:{self.line}:{self.column}" if self.line else path

    def excerpt(self, width: int = 160) -> tuple[str, str]:
        """The source line and the carets under it, cut to the part around the column."""
        skipped = max(0, self.column - width // 2) if len(self.source_line) > width else 0
        shown = self.source_line[skipped : skipped + width]
        margin = "".join(char if char == "\t" else " " for char in shown[: self.column - 1 - skipped])
        # Control characters from a file must not reach a terminal.
        shown = "".join(char if char.isprintable() or char == "\t" else "?" for char in shown)
        return shown, margin + "^" * max(1, min(self.length, len(shown) - len(margin)))

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.severity}: {self.message}"]
        if self.source_line:
            lines += self.excerpt()
        if self.help:
            lines.append(f"  help: {self.help}")
        return "\n".join(lines)


class Locator:
    """Turns offsets into lines. It counts from the last answer, so a pass over a text is linear."""

    __slots__ = ("_line", "_offset", "_source_line", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self._offset = 0
        self._line = 1
        # The start, end and text of the last line shown, which all diagnostics on it share.
        self._source_line = (0, -1, "")

    def line(self, offset: int) -> int:
        if offset >= self._offset:
            self._line += self.text.count("\n", self._offset, offset)
        else:
            self._line -= self.text.count("\n", offset, self._offset)
        self._offset = offset
        return self._line

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1 or min(offset, int(self.text.startswith("\ufeff")))

    def diagnostic(
        self, severity: Severity, message: str, offset: int, length: int = 1, help: str = "", rule: str = ""
    ) -> Diagnostic:
        start, end, source_line = self._source_line
        if not start <= offset <= end:
            start, end = self.line_start(offset), self.text.find("\n", offset)
            end = end if end >= 0 else len(self.text)
            source_line = self.text[start:end].rstrip("\r")
            self._source_line = (start, end, source_line)
        return Diagnostic(severity, message, self.line(offset), offset - start + 1, source_line, length, help, rule)


class Unreadable(ValueError):
    """Text that is not the MLIR that was asked for."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset


class PastLimit(Unreadable):
    """Text that is refused for its size or depth, even if it is malformed on purpose."""
