"""What is wrong on purpose: in a chunk that expects a diagnostic, or in text that a RUN line expects to be rejected."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from ..syntax.diagnostics import Diagnostic, Locator
from ..syntax.document import chunk_spans
from ..syntax.regex import regex
from ..syntax.run_lines import Command, Pipeline, run_lines
from ..syntax.splitting import part_name
from ..syntax.tree import Span

# What one of these writes is its own print, and no longer the text of the test.
_is_compiler = regex(r"-(?:opt|compile|translate)\b").search
# These fail for other reasons than that their input is not valid.
_TEXT_TOOLS = ("grep", "egrep", "fgrep", "diff", "cmp", "test", "ls", "cat")
_WHOLE = "%s"


def without_intended(text: str, diagnostics: list[Diagnostic], *, is_check: bool = True) -> list[Diagnostic]:
    """`is_check` is false for another command than `check`, which a test with `not mlirtext check` needs to fail."""
    if not diagnostics:
        return diagnostics
    pipelines = [each for line in run_lines(text) for each in line.pipelines]
    runs = list(_Flow().runs(pipelines, set()))
    rejected = {source for command, source in runs if _expects_rejection(command, source, runs)}
    if is_check and any(command.is_negated and _is_our_check(command) for command, _ in runs):
        rejected = set()
    locator = Locator(text)
    spans = chunk_spans(text)
    first_lines = [locator.line(start) for start, _ in spans]

    @cache
    def expects(span: Span, severity: str) -> bool:
        if _WHOLE in rejected or (rejected and part_name(text, span.start) in rejected):
            return True
        return any(text.find(f"expected-{each}", *span) >= 0 for each in ("error", severity))

    def is_intended(diagnostic: Diagnostic) -> bool:
        span = spans[bisect_right(first_lines, diagnostic.line) - 1]
        return diagnostic.line > 0 and expects(span, diagnostic.severity)

    return [each for each in diagnostics if each.severity == "note" or not is_intended(each)]


def _is_our_check(command: Command) -> bool:
    return command.program == "mlirtext" and "check" in command.invocation[1:2]


def _expects_rejection(command: Command, source: str, runs: list[tuple[Command, str]]) -> bool:
    """Not if the same compiler must also accept that text: it is then other options that make it fail."""
    if not command.is_negated or command.is_filecheck or command.program in _TEXT_TOOLS:
        return False
    return not _is_compiler(command.program) or not any(
        (other.program, read) == (command.program, source)
        and not other.is_negated
        and not any("verif" in word for word in other.words)
        for other, read in runs
    )


class _Flow:
    """Follows the text of a test through pipes and temporary files. A source is `%s`, or a part of a `split-file`."""

    def __init__(self) -> None:
        self._files = {"%s": {_WHOLE}}
        self._folders: list[str] = []

    def runs(self, pipelines: list[Pipeline], given: set[str]) -> Iterator[tuple[Command, str]]:
        """Each command, with each source that it reads."""
        for pipeline in pipelines:
            piped = given
            for command in pipeline.commands:
                if command.group:
                    inner = list(self.runs(list(command.group), piped))
                    yield from inner
                    piped = {source for each, source in inner if not _is_compiler(each.program)}
                    continue
                words = [*command.invocation[1:], *(target for _, target in command.redirections)]
                paths = [word.rpartition("=")[2] for word in words]
                read = piped.union(*map(self._sources, paths))
                yield from ((command, source) for source in read)
                piped = set() if _is_compiler(command.program) or command.is_filecheck else read
                temporary = [path for path in paths if path.startswith("%t")]
                if "split-file" in command.program:
                    self._folders += temporary
                elif piped:
                    self._files |= {path: piped for path in temporary if not self._sources(path)}

    def _sources(self, path: str) -> set[str]:
        if path in self._files or not self._folders:
            return self._files.get(path, set())
        name = path.rpartition("/")[2]
        return {_WHOLE if "*" in name else name} if name and not path.startswith("-") else set()
