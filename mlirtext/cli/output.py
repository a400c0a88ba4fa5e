"""Writes diagnostics and diffs: in colour on a terminal, and as plain text anywhere else."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TextIO, TypeVar

from ..project.files import Text, encoded_blocks
from ..syntax.diagnostics import Diagnostic

T = TypeVar("T")

SUCCESS, ACTION_NEEDED, FAILURE = 0, 1, 2

# Text with a rich style. It never passes through markup, since MLIR is full of brackets.
Styled = tuple[str, str]

_SEVERITY_STYLES = {"error": "bold red", "warning": "bold magenta", "note": "bold cyan"}
_DIFF_STYLES = {"+++": "bold", "---": "bold", "@@": "cyan", "+": "green", "-": "red"}

# The progress bar that is on the screen, if any.
_live: list[Any] = []


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def write(stream: TextIO, text: Text) -> None:
    """Write the very bytes that `text` was read from, whatever the locale."""
    _clear_progress()
    stream.flush()
    # Under `python -u` the stream is raw, and a write may stop short without an error.
    for block in encoded_blocks(text):
        rest = memoryview(block)
        while rest:
            rest = rest[stream.buffer.write(rest) :]
    stream.buffer.flush()


def show(stream: TextIO, pieces: Iterable[Styled]) -> None:
    if not is_terminal(stream):
        write(stream, "".join([text for text, _ in pieces]))
        return
    from rich.segment import Segment, Segments
    from rich.style import Style

    _clear_progress()
    segments = [Segment(_printable(text), Style.parse(style) if style else None) for text, style in pieces]
    _console(stream).print(Segments(segments), end="", crop=False)


@cache
def _console(stream: TextIO) -> Any:
    from rich.console import Console

    return Console(file=stream)


def _printable(text: str) -> str:
    """Control characters from a file must not reach a terminal."""
    if text.rstrip("\n").isprintable():
        return text
    return "".join(char if char.isprintable() or char in "\n\t" else "?" for char in text.replace("\r\n", "\n"))


def say(text: str) -> None:
    """A line for the user, on standard error."""
    write(sys.stderr, (_printable(text) if is_terminal(sys.stderr) else text) + "\n")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 'es' if noun.endswith(('ch', 's')) else 's'}"


def with_progress(results: Iterable[T], total: int, description: str) -> Iterator[T]:
    """`results`, with a bar on the terminal once they have taken long enough to need one."""
    if not is_terminal(sys.stderr):
        yield from results
        return
    from time import monotonic

    next_update = monotonic() + 0.15
    try:
        for done, result in enumerate(results, 1):
            yield result
            if monotonic() > next_update and done < total:
                if not _live:
                    _live.append(_progress_bar(done, total, description))
                _live[0].update(_live[0].task_ids[0], completed=done, refresh=True)
                next_update = monotonic() + 0.05
    finally:
        _clear_progress()


def _clear_progress() -> None:
    while _live:
        _live.pop().stop()


def _progress_bar(done: int, total: int, description: str) -> Any:
    from rich.progress import Progress

    # No thread refreshes it, since workers may be forked while it shows.
    progress = Progress(
        console=_console(sys.stderr),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    progress.add_task(description, total=total, completed=done)
    progress.start()
    return progress


def styled_diff(diff: str) -> Iterator[Styled]:
    for line in diff.splitlines(keepends=True):
        yield line, next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), "")


def styled_diagnostic(diagnostic: Diagnostic) -> Iterator[Styled]:
    yield f"{diagnostic.place}: ", "bold"
    yield f"{diagnostic.severity}: ", _SEVERITY_STYLES[diagnostic.severity]
    yield _printable(diagnostic.message) + "\n", "bold"
    if diagnostic.source_line:
        line, carets = diagnostic.excerpt()
        yield line + "\n", ""
        yield carets + "\n", "green"
    if diagnostic.help:
        yield "  help: ", "cyan"
        yield diagnostic.help + "\n", ""


def _annotation(diagnostic: Diagnostic) -> str:
    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(char):02X}" if char in "%\r\n" + special else char for char in text)

    properties = {
        "file": diagnostic.path,
        "line": diagnostic.line,
        "col": diagnostic.column,
        "title": diagnostic.rule,
    }
    listed = ",".join(f"{name}={escaped(str(value), ':,')}" for name, value in properties.items() if value)
    message = diagnostic.message + (f"\nhelp: {diagnostic.help}" if diagnostic.help else "")
    return f"::{'notice' if diagnostic.severity == 'note' else diagnostic.severity} {listed}::{escaped(message)}\n"


class Reporter:
    """Text goes to standard error. JSON and annotations go to standard output, unless that carries MLIR."""

    def __init__(self, format: str, *, stdout_is_taken: bool = False) -> None:
        self.format = format
        self.stream = sys.stderr if format == "text" or stdout_is_taken else sys.stdout
        self.records: list[dict[str, Any]] = []

    def add(self, diagnostics: Sequence[Diagnostic], **fields: Any) -> None:
        """`fields` go into each JSON record."""
        if self.format == "json":
            for each in diagnostics:
                names = ("path", "line", "column", "severity", "message", "help", "rule")
                self.records.append({name: getattr(each, name) for name in names} | fields)
        elif diagnostics and self.format == "github":
            write(self.stream, "".join(map(_annotation, diagnostics)))
        elif diagnostics:
            show(self.stream, [piece for each in diagnostics for piece in styled_diagnostic(each)])

    def finish(self, summary: str = "") -> None:
        if self.format == "json":
            import json

            write(self.stream, json.dumps(self.records, indent=2) + "\n")
        elif summary:
            say(summary)
