"""Runs a test's RUN lines up to FileCheck. Only programs that the user has allowed start, and no shell does."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from time import monotonic
from typing import IO

from ..engine.errors import RuleError
from ..syntax.encoding import decode
from ..syntax.run_lines import Command, Pipeline, RunLine
from ..tuples import NamedTuple
from .sandbox import Refused, Sandbox

TIME_LIMIT = 60
_LARGEST_FILE = 1 << 30
_MODES = {"<": "rb", ">": "wb", ">>": "ab", "&>": "wb"}


class ToolFailed(Exception):
    """A program that failed, crashed or took too long. The second argument, if any, is what it said."""


class Tools(NamedTuple):
    """The program for each name that a RUN line may use, and the seconds that a line may take.

    Temporary folders are made in `scratch`, so that the caller can remove those of a worker that was killed.
    """

    programs: Mapping[str, str]
    time_limit: float = TIME_LIMIT
    scratch: str | None = None


def allowed_programs(allowed: Sequence[str]) -> dict[str, str]:
    """Reads each `NAME` or `NAME=PROGRAM`."""
    programs = {}
    for each in allowed:
        name, _, program = each.partition("=")
        if not (path := shutil.which(os.path.expanduser(program or name))):
            raise RuleError.unplaced(f"cannot allow `{name}`: there is no program `{program or name}`")
        programs[name] = os.path.abspath(path)
    return programs


class Ran(NamedTuple):
    """What came of a RUN line: each FileCheck command with its input, and what went to no pipe or file."""

    line: RunLine
    checked: Sequence[tuple[Command, str]] = ()
    output: str = ""
    errors: str = ""
    problem: Refused | ToolFailed | None = None


def run_test(path: str, text: str, lines: Sequence[RunLine], tools: Tools) -> Iterator[Ran]:
    """Run `lines` as if the file at `path` held `text`. As in lit, a failure is the end."""
    with tempfile.TemporaryDirectory(dir=tools.scratch, prefix="mlirtext-") as root:
        sandbox = Sandbox(root, path, text)
        lacks_temporaries = False
        for line in lines:
            try:
                if lacks_temporaries and "%t" in line.text:
                    raise Refused("it may need a `%t` of a line that was not run")
                yield _Line(line, sandbox, tools, root).run()
            except Refused as problem:
                lacks_temporaries = lacks_temporaries or "%t" in line.text
                yield Ran(line, problem=problem)
            except (ToolFailed, OSError) as problem:
                reason = f"{problem.filename}: {problem.strerror}" if isinstance(problem, OSError) else None
                said = map(sandbox.as_if_in_place, [reason] if reason else problem.args)
                yield Ran(line, problem=ToolFailed(*said))
                return


class _Line:
    """Commands run one after another, with files for pipes, so that none can wait for another."""

    def __init__(self, line: RunLine, sandbox: Sandbox, tools: Tools, root: str) -> None:
        self.line, self.sandbox, self.tools, self.root = line, sandbox, tools, root
        self.deadline = monotonic() + tools.time_limit
        self.checked: list[tuple[Command, str]] = []
        self.files = ExitStack()
        # The last failure that a `||` went on from.
        self.passed_over: _ExitStatus | None = None

    def run(self) -> Ran:
        if self.line.problem or self.line.is_conditional:
            raise Refused(self.line.problem or "only lit's configuration can decide its `%if`")
        self._check(self.line.pipelines)
        with self.files:
            streams = [self._pipe(), self._pipe(), self._pipe()]
            self._pipelines(self.line.pipelines, streams)
            if self.passed_over and len(self.checked) < sum(each.is_filecheck for each in self.line.commands):
                message, *said = self.passed_over.args
                raise ToolFailed(f"{message}, so a FileCheck of this line is not reached", *said)
            return Ran(self.line, self.checked, self._text(streams[1]), self._text(streams[2]))

    def _check(self, pipelines: Sequence[Pipeline]) -> None:
        """Nothing of a line starts unless all of it may."""
        for command in [command for pipeline in pipelines for command in pipeline.commands]:
            self._check(command.group)
            for operator, target in command.redirections:
                sign = operator.lstrip("012")
                if not (sign in _MODES or (sign == ">&" and target in ("1", "2"))) or operator[1:2].isdigit():
                    raise Refused(f"the redirection `{operator}{target}` is not supported")
                self.sandbox.check(target)
            if command.group:
                continue
            if "env" in command.words[: len(command.words) - len(command.invocation)] or not command.invocation:
                raise Refused("a test cannot set a program's environment")
            name, *arguments = command.invocation
            if command.is_filecheck:
                arguments = command.option("input-file")
            elif name not in self.tools.programs:
                raise Refused(f"`{name}` is not allowed", f"pass `--allow {name}`, or `--allow {name}=PROGRAM`")
            for argument in arguments:
                self.sandbox.check(argument)

    def _pipe(self) -> IO[bytes]:
        return self.files.enter_context(tempfile.TemporaryFile(dir=self.root, buffering=0))

    def _text(self, file: IO[bytes]) -> str:
        if not file.readable():
            return ""
        file.seek(0)
        return self.sandbox.as_if_in_place(decode(file.read()))

    def _pipelines(self, pipelines: Sequence[Pipeline], streams: list[IO[bytes]]) -> None:
        failure = None
        for pipeline in pipelines:
            # lit would go on, but what a failed tool has left behind is nothing to record.
            if pipeline.after == ";" and failure:
                break
            if (pipeline.after == "&&" and failure) or (pipeline.after == "||" and not failure):
                continue
            try:
                failure, source = None, streams[0]
                for command in pipeline.commands[:-1]:
                    pipe = self._pipe()
                    self._command(command, [source, pipe, streams[2]])
                    (source := pipe).seek(0)
                self._command(pipeline.commands[-1], [source, *streams[1:]])
            except _ExitStatus as error:
                failure = self.passed_over = error
        if failure:
            raise failure

    def _command(self, command: Command, streams: list[IO[bytes]]) -> None:
        for operator, target in command.redirections:
            sign = operator.lstrip("012")
            file = streams[int(target)] if sign == ">&" else self._open(target, _MODES[sign])
            for number in [1, 2] if sign == "&>" else [int(operator.removesuffix(sign) or sign != "<")]:
                streams[number] = file
        if command.group:
            self._pipelines(command.group, streams)
        elif command.is_filecheck:
            named = [self._open(word, "rb") for word in command.option("input-file") if word != "-"]
            self.checked.append((command, self._text([streams[0], *named][-1])))
        else:
            self._program(command, streams)

    def _open(self, word: str, mode: str) -> IO[bytes]:
        return self.files.enter_context(open(self.sandbox.path(word), mode, buffering=0))

    def _program(self, command: Command, streams: list[IO[bytes]]) -> None:
        name, *words = command.invocation
        arguments = [self.tools.programs[name], *(each for word in words for each in self.sandbox.expand(word))]
        status = run_program(arguments, streams, self.sandbox.folder, self.deadline - monotonic())
        if status is None:
            raise ToolFailed(f"`{name}` took more than {self.tools.time_limit:g} seconds")
        before = command.words[: -len(command.invocation)]
        # A wrapper script reports a signal as 128 and its number.
        has_crashed = status < 0 or 128 < status < 160
        if has_crashed != ("--crash" in before):
            raise ToolFailed(f"`{name}` {'crashed' if has_crashed else 'did not crash'}", self._said(streams[2]))
        if not has_crashed and bool(status) != before.count("not") % 2:
            outcome = f"failed with status {status}" if status else "succeeded, though `not` stands before it"
            raise _ExitStatus(f"`{name}` {outcome}", self._said(streams[2]))

    def _said(self, errors: IO[bytes]) -> str:
        return first_error(self._text(errors))


class _ExitStatus(ToolFailed):
    """The one kind of failure that `||` passes over."""


def first_error(errors: str) -> str:
    lines = [line.strip() for line in errors.splitlines() if line.strip()] or [""]
    return next((line for line in lines if "error" in line), lines[0])[:400]


def run_program(arguments: Sequence[str], streams: Sequence[IO[bytes]], folder: str, seconds: float) -> int | None:
    """The exit status, or None if the time ran out. Whatever the program has started ends with it."""
    stdin, stdout, stderr = streams
    try:
        process = subprocess.Popen(
            arguments, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder, start_new_session=True
        )
    except ValueError as error:
        raise ToolFailed(f"cannot start `{arguments[0]}`: {error}") from None
    is_late = threading.Event()

    def end() -> None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()

    def give_up() -> None:
        is_late.set()
        end()

    # `wait` with a timeout would poll, and lose more time than a small test takes.
    timer = threading.Timer(seconds, give_up)
    try:
        timer.start()
        _limit(process.pid, seconds)
        process.wait()
    finally:
        timer.cancel()
        end()
        process.wait()
        timer.join()
    return None if is_late.is_set() else process.returncode


def _limit(pid: int, seconds: float) -> None:
    """On Linux, a program that loops cannot fill the disk, nor run for ever if this process is killed."""
    with suppress(ImportError, AttributeError, OSError, ValueError):
        import resource

        processor_seconds = int(max(seconds, 0) + 1) * (os.cpu_count() or 1) * 2
        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: _LARGEST_FILE, resource.RLIMIT_CPU: processor_seconds}
        for kind, limit in limits.items():
            resource.prlimit(pid, kind, (limit, limit))
