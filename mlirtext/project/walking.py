"""Lists the files in a folder, less those that git ignores."""

import os
import re
from collections.abc import Callable, Iterable, Iterator

from ..syntax.encoding import encode
from ..tuples import NamedTuple
from .globs import Globs
from .repository import Repository, text_of

Entries = dict[str, os.DirEntry[str]]


def _bytewise(text: str) -> str:
    """git matches bytes, so to it `?` is only half of an `é`."""
    return text if text.isascii() else encode(text).decode("latin-1")


class _Ignores(NamedTuple):
    """`files` has each ignore file in force: the absolute path of its folder, with a final separator, and its patterns.

    A folder that is ignored is entered only for the files that git tracks, and then `are_total` is set.
    """

    repository: Repository | None = None
    files: tuple[tuple[str, Globs], ...] = ()
    are_total: bool = False

    @classmethod
    def above(cls, folder: str) -> "_Ignores":
        """Those of the folders above, if `folder` is in a repository."""
        if (repository := Repository.around(folder)) is None:
            return cls()
        ignores, current = cls(repository), repository.top
        for path in repository.exclude_files:
            ignores = ignores.with_file(current, path)
        for name in filter(None, folder[len(current) :].split(os.sep)):
            ignores, current = ignores.with_own(current), os.path.join(current, name)
        return ignores

    def with_own(self, folder: str) -> "_Ignores":
        path = os.path.join(folder, ".gitignore")
        # git does not follow a link of this name.
        return self if os.path.islink(path) else self.with_file(folder, path)

    def with_file(self, folder: str, path: str) -> "_Ignores":
        lines = [line.removesuffix("\r") for line in text_of(path).removeprefix("\ufeff").split("\n")]
        # To git, `./name` matches nothing.
        lines = [line for line in lines if line.strip(" ") and not line.startswith(("#", "./", "!./"))]
        patterns = [re.sub(r"(\\.)| ++\Z", r"\1", line) if line[-1] == " " else line for line in lines]
        if not patterns:
            return self
        globs = Globs(map(_bytewise, patterns), ignores_case=bool(self.repository and self.repository.ignores_case))
        return self._replace(files=(*self.files, (os.path.join(folder, ""), globs)))

    def match(self, path: str, *, is_folder: bool) -> bool:
        for base, globs in () if self.are_total else reversed(self.files):
            verdict = globs.verdict(_bytewise(path[len(base) :]).replace(os.sep, "/"), is_folder=is_folder)
            if verdict is not None:
                return verdict
        return self.are_total

    def spare(self, path: str, *, is_folder: bool) -> bool:
        return self.repository is not None and self.repository.tracks(path, is_folder=is_folder)

    def keep(self, entry: os.DirEntry[str]) -> bool:
        """Whether `entry` is a file that is not ignored."""
        if self.files and self.match(entry.path, is_folder=False) and not self.spare(entry.path, is_folder=False):
            return False
        try:
            return entry.is_file() and entry.name != ".git"
        except OSError:
            # A link that leads to itself.
            return False


class Walk:
    """`files` has each file, in order of name, and whether it is a link. Links to folders are not followed.

    `wanted` picks names from each folder's entries. It is also given what the paths in that folder start with.
    """

    def __init__(
        self,
        folder: str,
        on_error: Callable[[str, OSError], None],
        wanted: Callable[[str, Entries], Iterable[str]] = lambda prefix, entries: entries,
    ) -> None:
        self.files: dict[str, bool] = {}
        self._passed_over: list[tuple[str, Entries, list[str], _Ignores]] = []
        absolute = os.path.abspath(folder)
        is_top = os.path.lexists(os.path.join(absolute, ".git"))
        pending = [("" if folder == "." else folder, absolute, _Ignores() if is_top else _Ignores.above(absolute))]
        while pending:
            shown, absolute, ignores = pending.pop()
            try:
                entries = {entry.name: entry for entry in os.scandir(absolute)}
            except OSError as error:
                on_error(shown or ".", error)
                continue
            if ".git" in entries:
                # What one repository ignores says nothing about another inside it.
                ignores = _Ignores.above(absolute)
            if ".gitignore" in entries:
                ignores = ignores.with_own(absolute)
            prefix = shown if not shown or shown.endswith(os.sep) else shown + os.sep
            # Most files of a repository are not wanted, which is quicker to tell than whether they are ignored.
            names = sorted(wanted(prefix, entries))
            if len(names) < len(entries):
                self._passed_over.append((prefix, entries, names, ignores))
            pending += reversed(self._take(prefix, [entries[name] for name in names], ignores))

    def _take(self, prefix: str, entries: list[os.DirEntry[str]], ignores: _Ignores) -> list[tuple[str, str, _Ignores]]:
        """Adds the files, and returns the folders."""
        folders = []
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                if ignores.keep(entry):
                    self.files[prefix + entry.name] = entry.is_symlink()
            elif entry.name == ".git":
                continue
            elif not ignores.match(entry.path, is_folder=True):
                folders.append((prefix + entry.name, entry.path, ignores))
            elif ignores.spare(entry.path, is_folder=True):
                folders.append((prefix + entry.name, entry.path, ignores._replace(are_total=True)))
        return folders

    @property
    def has_unwanted(self) -> bool:
        return bool(self._passed_over)

    def unwanted(self) -> Iterator[str]:
        """The other files of the folders that were entered, less those that git ignores."""
        for prefix, entries, names, ignores in self._passed_over:
            yield from (prefix + name for name in sorted(entries.keys() - names) if ignores.keep(entries[name]))


def walk(folder: str, on_error: Callable[[str, OSError], None]) -> list[str]:
    return list(Walk(folder, on_error).files)
