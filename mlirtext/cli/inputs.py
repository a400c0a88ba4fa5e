"""From a command's arguments to the files that it works on, and the work shared among processes."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

import click

from ..engine.driver.job import Mapper
from ..project.config import Config, Configs, read_config
from ..project.files import Stamp, read_stamped, read_stream
from ..syntax.diagnostics import Diagnostic
from ..workers import parallel_map, usable_cores
from .output import with_progress

T = TypeVar("T")
R = TypeVar("R")

STANDARD_INPUT = "-"

# A file larger than this is shared out by itself.
_LARGE = 1 << 20


class Input(NamedTuple):
    """`is_named` is set unless the file was found in a folder."""

    path: str
    config: Config
    is_named: bool

    @property
    def size(self) -> int:
        try:
            return os.stat(self.path).st_size
        except OSError:
            # Reading it will say why.
            return 0

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == STANDARD_INPUT else self.path

    def read(self) -> tuple[str, Stamp | None]:
        return (read_stream(sys.stdin.buffer), None) if self.path == STANDARD_INPUT else read_stamped(self.path)


def file_error(path: str, verb: str, error: OSError) -> Diagnostic:
    return Diagnostic("error", f"cannot {verb} it: {error.strerror or error}", path=path)


class Inputs:
    """`left_out` has the named files that the configuration excludes."""

    def __init__(self, paths: Sequence[str], config: str | None, no_config: bool) -> None:
        if not paths and sys.stdin.isatty():
            raise click.UsageError("name a file or a folder, or pipe MLIR in")
        self.configs = Configs(Config() if no_config else (read_config(config) or Config()) if config else None)
        self.files: list[Input] = []
        self.left_out: list[Input] = []
        self.errors: list[Diagnostic] = []
        self._seen: set[tuple[int, int] | str] = set()
        self.are_several = len(paths) > 1
        for path in paths or [STANDARD_INPUT]:
            if path == STANDARD_INPUT:
                self.files.append(Input(path, self.configs.of(path), is_named=True))
            elif os.path.isdir(path):
                self.are_several = True
                self._add_folder(path, is_alone=len(paths) == 1)
            else:
                self._add_named(Input(path, self.configs.of(path), is_named=True))

    def _add_folder(self, folder: str, *, is_alone: bool) -> None:
        from ..project.walking import walk

        configs = {}

        def is_wanted(path: str, is_folder: bool) -> bool:
            config = configs[path] = self.configs.of(path)
            return (is_folder or config.includes(path, is_named=False)) and not config.excludes(
                path, is_folder=is_folder
            )

        found = walk(folder, lambda path, error: self.errors.append(file_error(path, "list", error)), is_wanted)
        may_repeat = not is_alone or any(found.values())
        self.files += [Input(path, configs[path], False) for path in found if not may_repeat or self._is_new(path)]

    def _add_named(self, file: Input) -> None:
        if not file.config.includes(file.path, is_named=True) or file.config.excludes(file.path):
            self.left_out.append(file)
        elif self._is_new(file.path):
            self.files.append(file)

    def _is_new(self, path: str) -> bool:
        """A file that two paths lead to is done once. Hard links part when one is replaced, so each is done."""
        try:
            status = os.stat(path)
        except OSError as error:
            self.errors.append(file_error(path, "read", error))
            return False
        identity = (status.st_dev, status.st_ino) if status.st_nlink == 1 else os.path.realpath(path)
        is_new = identity not in self._seen
        self._seen.add(identity)
        return is_new


def in_parallel(function: Callable[[T], R], items: Sequence[T], jobs: int | None) -> Iterator[R]:
    """`-j N` starts that many workers. Without it there is one a core, once the work proves long enough."""
    return parallel_map(function, items, jobs or usable_cores(), at_once=jobs is not None)


def each_result(work: Callable[[Input, Mapper], R], files: list[Input], jobs: int | None, verb: str) -> Iterator[R]:
    """The result of `work` for each file, in order. It is given a `map` with which to share out a large one."""

    def is_own_job(file: Input) -> bool:
        return len(files) == 1 or file.path == STANDARD_INPUT or file.size > _LARGE

    def share_out(function: Callable[[object], object], items: Sequence[object]) -> Iterator[object]:
        results = in_parallel(function, items, jobs)
        return with_progress(results, len(items), verb) if len(files) == 1 else results

    def results() -> Iterator[R]:
        # One set of workers ends before the next starts, since it has threads, and forking is not safe with those.
        for are_own_jobs, run in groupby(files, is_own_job):
            if are_own_jobs:
                yield from (work(file, share_out) for file in run)
            else:
                yield from in_parallel(lambda file: work(file, map), list(run), jobs)

    return with_progress(results(), len(files), verb)
