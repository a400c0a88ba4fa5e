"""What git knows of a repository, beyond its `.gitignore` files. It is read from git's own files, which is quicker."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from ..syntax.encoding import encode
from ..syntax.regex import regex
from .files import read_text

_may_name_excludes = regex(r"(?i)excludesfile|\[include").search
_ignores_case = regex(r"(?im)^\s*+ignorecase\s*+(?:=\s*+(?:true|yes|on|1)\s*+)?+$").search
_has_long_hashes = regex(r"(?i)objectformat\s*+=\s*+sha256").search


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
        import subprocess

        with suppress(OSError, subprocess.SubprocessError):
            command = ["git", "config", "--path", "--get", "core.excludesFile"]
            done = subprocess.run(command, cwd=self.top, stdin=subprocess.DEVNULL, capture_output=True, check=True)
            return os.path.join(self.top, os.fsdecode(done.stdout.rstrip(b"\r\n")))
        return None

    def tracks(self, path: str, *, is_folder: bool) -> bool:
        """Whether an absolute path is in the index, or has a file there. To git, such a file is never ignored."""
        name = encode(path[len(self.top) :].replace(os.sep, "/"))
        wanted = name + (b"/" if is_folder else b"\0")
        # Before version 4 an index has each path in full, and most that are asked about are in none.
        if not any(index[7:8] == b"\4" or wanted in index for index in self._indexes):
            return False
        following = self._tracked[(at := bisect_left(self._tracked, wanted)) : at + 1]
        return any(each.startswith(wanted) for each in following)

    @cached_property
    def _indexes(self) -> list[bytes]:
        """With `core.splitIndex`, the index names a second one that has most of its entries."""
        index = encode(text_of(self._own, "index"))
        link = re.search(rb"link\0...(.{%d})" % self._hash_size, index, re.DOTALL)
        return [index, encode(text_of(self._own, f"sharedindex.{link[1].hex()}"))] if link else [index]

    @property
    def _hash_size(self) -> int:
        return 32 if _has_long_hashes(self._settings) else 20

    @cached_property
    def _tracked(self) -> list[bytes]:
        return sorted(path for index in self._indexes for path in _paths_in(index, self._hash_size))


def _paths_in(index: bytes, hash_size: int) -> Iterator[bytes]:
    """Each with a final zero byte. The format is that of `git help gitformat-index`; a damaged index just ends."""
    position, path = 12, b""
    with suppress(IndexError, ValueError):
        for _ in range(int.from_bytes(index[8:12]) if index.startswith(b"DIRC") else 0):
            flags = position + 40 + hash_size
            start = flags + (4 if index[flags] & 0x40 else 2)
            if index[7] == 4:
                # A number says how much to take off the path before, and the rest follows.
                dropped = index[start] & 0x7F
                while index[start] & 0x80:
                    start += 1
                    dropped = (dropped + 1) << 7 | index[start] & 0x7F
                position = index.index(0, start + 1) + 1
                path = path[: len(path) - 1 - dropped] + index[start + 1 : position]
            else:
                path = index[start : index.index(0, start) + 1]
                position += (start + len(path) - position + 7) & ~7
            yield path
