"""From a command's arguments to the files that it works on, and the work shared among processes."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import click

from ..engine.pieces import Mapper
from ..engine.program import link
from ..engine.rules import RuleSet
from ..project.config import Choice, Config, Configs, read_config
from ..project.files import decode, read_stamped
from ..project.walking import walk
from ..rules.loading import Reference, load_program
from ..rules.plugins import load_plugin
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
    size: int = 0

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == STANDARD_INPUT else self.path

    def read(self) -> tuple[str, tuple[int, int] | None]:
        return (decode(sys.stdin.buffer.read()), None) if self.path == STANDARD_INPUT else read_stamped(self.path)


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
        for path in paths or [STANDARD_INPUT]:
            if path == STANDARD_INPUT:
                self.files.append(Input(path, self.configs.of(path), is_named=True))
            elif os.path.isdir(path):
                for found in walk(path, lambda folder, error: self.errors.append(file_error(folder, "list", error))):
                    self._add(found, is_named=False)
            else:
                self._add(path, is_named=True)

    def _add(self, path: str, *, is_named: bool) -> None:
        config = self.configs.of(path)
        if not config.includes(path, is_named=is_named) or config.excludes(path):
            self.left_out += [Input(path, config, is_named)] * is_named
            return
        try:
            status = os.stat(path)
        except OSError as error:
            self.errors.append(file_error(path, "read", error))
            return
        # A file that two paths lead to is done once. Hard links part when one is replaced, so each is done.
        identity = (status.st_dev, status.st_ino) if status.st_nlink == 1 else os.path.realpath(path)
        if identity not in self._seen:
            self._seen.add(identity)
            self.files.append(Input(path, config, is_named, status.st_size))


def each_result(work: Callable[[Input, Mapper], R], files: list[Input], jobs: int, verb: str) -> Iterator[R]:
    """The result of `work` for each file, in order. It is given a `map` with which to share out a large one."""

    def is_own_job(file: Input) -> bool:
        return file.size > _LARGE or file.path == STANDARD_INPUT or len(files) == 1

    def share_out(function: Callable[[object], object], items: Sequence[object]) -> Iterator[object]:
        results = parallel_map(function, items, jobs)
        return with_progress(results, len(items), verb) if len(files) == 1 else results

    small = [file for file in files if not is_own_job(file)]
    is_much = sum(file.size + 2000 for file in small) > _MUCH
    small_results = parallel_map(partial(work, mapper=map), small, jobs if is_much else 1)  # type: ignore[call-arg]
    results = (work(file, share_out) if is_own_job(file) else next(small_results) for file in files)
    return with_progress(results, len(files), verb)


class RuleChooser:
    """The rules for each file: those of the command line or else of its configuration, each loaded once."""

    def __init__(
        self,
        given: Sequence[Reference],
        settings: Mapping[str, str],
        plugins: Sequence[str],
        always: Sequence[str] = (),
    ) -> None:
        for plugin in plugins:
            load_plugin(plugin)
        self._given = tuple(given)
        self._always = tuple(always)
        self._settings = settings
        self._loaded: dict[Choice, RuleSet] = {}

    def for_file(self, file: Input) -> RuleSet:
        choice = file.config.choice_for(file.path)
        if choice not in self._loaded:
            references = dict.fromkeys((*self._always, *(self._given or choice.rules)))
            programs = [load_program(reference) for reference in references]
            # A configuration's options may be meant for rules that this file does not get.
            if references and not self._given and file.config.is_uniform and choice.rules:
                file.config.check_options([option.name for program in programs for option in program.options])
            self._loaded[choice] = link(programs, self._settings if references else {}, dict(choice.options))
        return self._loaded[choice]
