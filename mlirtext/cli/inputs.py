"""From a command's arguments to the files that it works on, and the work shared among processes."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

import click

from ..engine.driver.job import Mapper
from ..project.config import Config, Configs, read_config
from ..project.files import Stamp, read_stamped, read_stream
from ..project.walking import walk
from ..syntax.diagnostics import Diagnostic
from ..workers import parallel_map
from .output import with_progress

R = TypeVar("R")

STANDARD_INPUT = "-"

# Less work than this does not repay a fork, and a file larger than the second is shared out by itself.
_MUCH = 256 << 10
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
                found = walk(path, self._cannot_list, self._is_excluded)
                may_repeat = len(paths) > 1 or any(found.values())
                for each in found:
                    self._add(each, is_named=False, may_repeat=may_repeat)
            else:
                self._add(path, is_named=True, may_repeat=True)

    def _cannot_list(self, folder: str, error: OSError) -> None:
        self.errors.append(file_error(folder, "list", error))

    def _is_excluded(self, folder: str) -> bool:
        return self.configs.of(folder).excludes_all_of(folder)

    def _add(self, path: str, *, is_named: bool, may_repeat: bool) -> None:
        config = self.configs.of(path)
        if not config.includes(path, is_named=is_named) or config.excludes(path):
            self.left_out += [Input(path, config, is_named)] * is_named
        elif not may_repeat or self._is_new(path):
            self.files.append(Input(path, config, is_named))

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


def each_result(work: Callable[[Input, Mapper], R], files: list[Input], jobs: int, verb: str) -> Iterator[R]:
    """The result of `work` for each file, in order. It is given a `map` with which to share out a large one."""

    def if_small(file: Input) -> list[R]:
        is_own_job = len(files) == 1 or file.path == STANDARD_INPUT or file.size > _LARGE
        return [] if is_own_job else [work(file, map)]

    def share_out(function: Callable[[object], object], items: Sequence[object]) -> Iterator[object]:
        results = parallel_map(function, items, jobs)
        return with_progress(results, len(items), verb) if len(files) == 1 else results

    is_much = any(total > _MUCH for total in accumulate(file.size + 2000 for file in files))
    attempts = zip(files, parallel_map(if_small, files, jobs if is_much else 1), strict=True)
    results = (done[0] if done else work(file, share_out) for file, done in attempts)
    return with_progress(results, len(files), verb)
