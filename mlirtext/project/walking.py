"""Lists the files in a folder, less those that git ignores."""

import os
import re
from collections.abc import Callable

from .files import encode, read_text
from .globs import Globs

# Each `.gitignore` in force: the absolute path of its folder, with a final separator, and its patterns.
Ignores = tuple[tuple[str, Globs], ...]


def _bytewise(text: str) -> str:
    """git matches bytes, so to it `?` is only half of an `é`."""
    return encode(text).decode("latin-1")


def _with_ignores_of(folder: str, ignores: Ignores, name: str = ".gitignore") -> Ignores:
    try:
        lines = read_text(os.path.join(folder, name)).removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    except OSError:
        return ignores
    # To git, `./name` matches nothing.
    lines = [line for line in lines if line.strip() and not line.startswith(("#", "./", "!./"))]
    patterns = [re.sub(r"(\\.)| ++\Z", r"\1", line) if line[-1] == " " else line for line in lines]
    return (*ignores, (os.path.join(folder, ""), Globs(map(_bytewise, patterns))))


def _inherited_ignores(folder: str) -> Ignores:
    """Those of the folders above, if `folder` is in a repository."""
    above = [folder]
    while not os.path.exists(os.path.join(above[-1], ".git")):
        if os.path.dirname(above[-1]) == above[-1]:
            return ()
        above.append(os.path.dirname(above[-1]))
    ignores = _with_ignores_of(above[-1], (), os.path.join(".git", "info", "exclude"))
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
    folder: str, on_error: Callable[[str, OSError], None], is_skipped: Callable[[str], bool] = lambda _: False
) -> dict[str, bool]:
    """Each file, in order of name, and whether it is a link.

    Links to folders are not followed, nor are folders that `is_skipped`.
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
        for name, entry in sorted(entries.items()):
            is_folder = entry.is_dir(follow_symlinks=False)
            if name == ".git" or (ignores and _is_ignored(entry.path, ignores, is_folder=is_folder)):
                continue
            if is_folder and not is_skipped(prefix + name):
                folders.append((prefix + name, entry.path, ignores))
            elif not is_folder and _is_file(entry):
                files[prefix + name] = entry.is_symlink()
        pending += reversed(folders)
    return files
