"""Lists the files in a folder, less those that git ignores."""

import os
import re
from collections.abc import Callable

from ..syntax.encoding import encode
from .files import read_text
from .globs import Globs

# Each `.gitignore` in force: the absolute path of its folder, with a final separator, and its patterns.
Ignores = tuple[tuple[str, Globs], ...]


def _bytewise(text: str) -> str:
    """git matches bytes, so to it `?` is only half of an `é`."""
    return text if text.isascii() else encode(text).decode("latin-1")


def _text_of(*path: str) -> str:
    """Nothing for what is missing or no plain file."""
    try:
        return read_text(os.path.join(*path)) if os.path.isfile(os.path.join(*path)) else ""
    except OSError:
        return ""


def _common_git_folder(top: str) -> str:
    """In a submodule or a linked worktree, `.git` is a file that names a folder. A worktree's names one more."""
    own = os.path.join(top, _text_of(top, ".git").removeprefix("gitdir: ").rstrip("\r\n") or ".git")
    return os.path.join(own, _text_of(own, "commondir").rstrip("\r\n"))


def _with_ignores_of(folder: str, ignores: Ignores, name: str = ".gitignore") -> Ignores:
    lines = _text_of(folder, name).removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    # To git, `./name` matches nothing.
    lines = [line for line in lines if line.strip() and not line.startswith(("#", "./", "!./"))]
    patterns = [re.sub(r"(\\.)| ++\Z", r"\1", line) if line[-1] == " " else line for line in lines]
    return (*ignores, (os.path.join(folder, ""), Globs(map(_bytewise, patterns)))) if patterns else ignores


def _inherited_ignores(folder: str) -> Ignores:
    """Those of the folders above, if `folder` is in a repository."""
    above = [folder]
    while not os.path.exists(os.path.join(above[-1], ".git")):
        if os.path.dirname(above[-1]) == above[-1]:
            return ()
        above.append(os.path.dirname(above[-1]))
    ignores = _with_ignores_of(above[-1], (), os.path.join(_common_git_folder(above[-1]), "info", "exclude"))
    for each in reversed(above[1:]):
        ignores = _with_ignores_of(each, ignores)
    return ignores


def _is_ignored(path: str, ignores: Ignores, *, is_folder: bool) -> bool:
    for base, globs in reversed(ignores):
        verdict = globs.verdict(_bytewise(path[len(base) :]).replace(os.sep, "/"), is_folder=is_folder)
        if verdict is not None:
            return verdict
    return False


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:
        # A link that leads to itself.
        return False


def walk(
    folder: str,
    on_error: Callable[[str, OSError], None],
    is_wanted: Callable[[str, bool], bool] = lambda path, is_folder: True,
) -> dict[str, bool]:
    """Each file that `is_wanted`, in order of name, and whether it is a link.

    Links to folders are not followed, nor are folders that are not wanted.
    """
    files = {}
    absolute = os.path.abspath(folder)
    pending = [("" if folder == "." else folder, absolute, _inherited_ignores(absolute))]
    while pending:
        shown, absolute, ignores = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(absolute)}
        except OSError as error:
            on_error(shown or ".", error)
            continue
        if ".git" in entries:
            # What one repository ignores says nothing about another inside it.
            ignores = _inherited_ignores(absolute)
        if ".gitignore" in entries:
            ignores = _with_ignores_of(absolute, ignores)
        folders, prefix = [], os.path.join(shown, "")
        for name in sorted(entries):
            entry, path = entries[name], prefix + name
            is_folder = entry.is_dir(follow_symlinks=False)
            # Most files of a repository are not wanted, which is quicker to tell than whether they are ignored.
            if name == ".git" or not is_wanted(path, is_folder):
                continue
            if ignores and _is_ignored(entry.path, ignores, is_folder=is_folder):
                continue
            if is_folder:
                folders.append((path, entry.path, ignores))
            elif _is_file(entry):
                files[path] = entry.is_symlink()
        pending += reversed(folders)
    return files
