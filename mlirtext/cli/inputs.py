"""From a command's arguments to the files that it works on, and the work shared among processes."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

import click

from ..engine.driver.job import Mapper
from ..project.config import Config, Configs, read_config
from ..project.files import Stamp, read_stamped, read_stream
from ..syntax.diagnostics import Diagnostic
from ..workers import parallel_map, usable_cores
from .output import counted, with_progress

if TYPE_CHECKING:
    from ..project.walking import Entries, Walk

T = TypeVar("T")
R = TypeVar("R")

STANDARD_INPUT = "-"

# A file larger than this is shared out by itself.
_LARGE = 1 << 20
_MOST_PATTERNS = 8


class Input:
    """`is_named` is set unless the file was found in a folder."""

    __slots__ = ("config", "is_named", "path")

    def __init__(self, path: str, config: Config, is_named: bool) -> None:
        self.path = path
        self.config = config
        self.is_named = is_named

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


def how_to_include(paths: list[str]) -> str:
    """The commonest endings first."""
    from collections import Counter
    from shlex import quote

    names = map(os.path.basename, paths)
    patterns = Counter("*" + ending if (ending := os.path.splitext(name)[1]) else name for name in names)
    flags = " ".join(f"--include {quote(pattern)}" for pattern, _ in patterns.most_common(_MOST_PATTERNS))
    return f"take in files that do not end in .mlir with `{flags or '--include GLOB'}`, or `include` in mlirtext.toml"


class Inputs:
    """`left_out` has the named files that the configuration excludes. `notes` tell of folders with nothing to read."""

    def __init__(self, paths: Sequence[str], config: str | None, no_config: bool, include: Sequence[str] = ()) -> None:
        if not paths and sys.stdin.isatty():
            raise click.UsageError("name a file or a folder, or pipe MLIR in")
        self.configs = Configs(Config() if no_config else (read_config(config) or Config()) if config else None)
        self.files: list[Input] = []
        self.left_out: list[Input] = []
        self.errors: list[Diagnostic] = []
        self.notes: list[Diagnostic] = []
        self._walks: list[Walk] = []
        self._include = None
        if include:
            from ..project.includes import Includes

            self._include = Includes(include)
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
        from ..project.walking import Walk

        outer = os.path.relpath(folder).replace(os.sep, "/") + "/" if os.path.abspath(folder) != os.getcwd() else ""

        def wanted(prefix: str, entries: "Entries") -> list[str]:
            names = self.configs.wanted(prefix, entries)
            if self._include is None:
                return names
            inner = prefix.removeprefix(folder * (folder != ".")).lstrip(os.sep).replace(os.sep, "/")
            config, starts = self.configs.of(prefix), {inner, outer + inner}
            added = [name for name in entries.keys() - names if any(map(self._is_added, [at + name for at in starts]))]
            return names + [name for name in added if not (entries[name].is_dir() or config.excludes(prefix + name))]

        walk = Walk(folder, lambda path, error: self.errors.append(file_error(path, "list", error)), wanted)
        self._walks.append(walk)
        if not (found := walk.files):
            others = [path for path in self._not_excluded(walk) if not path.endswith(".mlir")]
            message = "this folder has no file to read" + f", but {counted(len(others), 'other')}" * bool(others)
            self.notes.append(Diagnostic("note", message, help=how_to_include(others), path=folder))
        may_repeat = not is_alone or any(found.values())
        self.files += [
            Input(path, self.configs.of(path), False) for path in found if not may_repeat or self._is_new(path)
        ]

    def _is_added(self, path: str) -> bool:
        return self._include is not None and self._include.add(path)

    def _not_excluded(self, walk: "Walk") -> list[str]:
        return [path for path in walk.unwanted() if not self.configs.of(path).excludes(path)]

    @property
    def has_others(self) -> bool:
        return any(walk.has_unwanted for walk in self._walks)

    def others(self) -> list[str]:
        """The files of other kinds in the folders, which are neither taken in nor excluded."""
        others = dict.fromkeys(path for walk in self._walks for path in self._not_excluded(walk))
        named = {os.path.normpath(file.path) for file in self.files if file.is_named} if others else ()
        return [path for path in others if not (path.endswith(".mlir") or (named and os.path.normpath(path) in named))]

    def _add_named(self, file: Input) -> None:
        is_included = file.config.includes(file.path, is_named=True) or self._is_added(os.path.relpath(file.path))
        if not is_included or file.config.excludes(file.path):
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
        for are_own_jobs, run in groupby(files, is_own_job):
            if are_own_jobs:
                yield from (work(file, share_out) for file in run)
            else:
                yield from in_parallel(lambda file: work(file, map), list(run), jobs)

    return with_progress(results(), len(files), verb)
