"""What git knows of a repository, beyond its `.gitignore` files. Git is started only if it must be."""

import os
from bisect import bisect_left
from functools import cached_property

from ..syntax.regex import regex
from .files import read_text

_may_name_excludes = regex(r"(?i)excludesfile|\[include").search
_ignores_case = regex(r"(?im)^\s*+ignorecase\s*+(?:=\s*+(?:true|yes|on|1)\s*+)?+$").search


def text_of(*path: str) -> str:
    """Nothing for what is missing or no plain file."""
    try:
        return read_text(os.path.join(*path)) if os.path.isfile(os.path.join(*path)) else ""
    except OSError:
        return ""


class Repository:
    """In a submodule or a linked worktree, `.git` is a file that names a folder. A worktree's names one more."""

    def __init__(self, top: str) -> None:
        self.top = os.path.join(top, "")
        self._own = os.path.join(top, text_of(top, ".git").removeprefix("gitdir: ").rstrip("\r\n") or ".git")
        self._common = os.path.join(self._own, text_of(self._own, "commondir").rstrip("\r\n"))
        self._settings = text_of(self._common, "config")
        self.ignores_case = _ignores_case(self._settings) is not None

    @classmethod
    def around(cls, folder: str) -> "Repository | None":
        while not os.path.exists(os.path.join(folder, ".git")):
            if os.path.dirname(folder) == folder:
                return None
            folder = os.path.dirname(folder)
        return cls(folder)

    @property
    def exclude_files(self) -> list[str]:
        """The user's and the repository's, the weaker first."""
        home = os.path.expanduser("~")
        users = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git")
        files = ["/etc/gitconfig", os.path.join(users, "config"), os.path.join(home, ".gitconfig")]
        settings = self._settings + "".join(map(text_of, [*files, os.environ.get("GIT_CONFIG_GLOBAL", "")]))
        configured = self._asked() if _may_name_excludes(settings) or "GIT_CONFIG_COUNT" in os.environ else None
        return [os.path.join(users, "ignore") if configured is None else configured, f"{self._common}/info/exclude"]

    def _asked(self) -> str | None:
        """Settings may include others on conditions, so git itself is asked."""
        path = self._answer("config", "--path", "--get", "core.excludesFile")
        return None if path is None else os.path.join(self.top, path.rstrip("\r\n"))

    def tracks(self, path: str, *, is_folder: bool) -> bool:
        """Whether an absolute path is in the index, or has a file there. To git, such a file is never ignored."""
        name = path[len(self.top) :].replace(os.sep, "/") + "/" * is_folder
        following = self._tracked[(at := bisect_left(self._tracked, name)) : at + 1]
        return any(each.startswith(name) if is_folder else each == name for each in following)

    @cached_property
    def _tracked(self) -> list[str]:
        return sorted((self._answer("ls-files", "-z") or "").split("\0"))

    def _answer(self, *arguments: str) -> str | None:
        from .git import GitError, run_git

        try:
            # A checkout's settings must not start a program.
            return os.fsdecode(run_git("-C", self.top, "-c", "core.fsmonitor=false", *arguments))
        except GitError:
            return None
