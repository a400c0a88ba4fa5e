"""Lists of path patterns, as in `.gitignore`."""

import re
from collections.abc import Iterable
from itertools import pairwise

from ..syntax.regex import POSIX_CLASSES

_PIECES = r"(?:^|(?<=/))\*{2,}/|(?<=/)\*{2,}$|\*+|\?|\[[!^]?+\]?+(?>(?:\[:\w+:\]|\\.|[^\]])*)\]|\\.|."
_NOTHING = "(?!)"
_STAR = "[^/]*"
_FOLDERS = "(?:[^/]*/)*"


def _translate(piece: str, is_last_name: bool) -> str:
    if piece[0] == "*":
        return _FOLDERS if piece[-1] == "/" else ".+" if len(piece) > 1 and is_last_name else _STAR
    if piece in ("[", "\\"):
        return _NOTHING
    if piece[0] == "[":
        negated = piece[1] in "!^"
        members = re.sub(r"\[:(\w+):\]|\\(.)|[^-]", _member, piece[1 + negated : -1])
        return f"(?!/)[{'^' * negated}{members}]"
    return "[^/]" if piece == "?" else re.escape(piece[-1])


def _member(found: re.Match[str]) -> str:
    return POSIX_CLASSES.get(found[1], "") if found[1] else re.escape(found[2] or found[0])


def _expression(body: str) -> str:
    pieces = re.findall(_PIECES, body)
    last_name = len(pieces) - 1 if body.rstrip("*").endswith("/") else -1
    translated = [_translate(piece, index == last_name) for index, piece in enumerate(pieces)]
    runs = [
        "/".join(_joined(map("".join, _split(name, _STAR)), _STAR) for name in _split(run, "/"))
        for run in _split(translated, _FOLDERS)
    ]
    return _joined(runs, _FOLDERS)


def _split(pieces: list[str], separator: str) -> list[list[str]]:
    cuts = [index for index, piece in enumerate(pieces) if piece == separator]
    return [pieces[start + 1 : end] for start, end in pairwise([-1, *cuts, len(pieces)])]


def _joined(runs: Iterable[str], wildcard: str) -> str:
    """What lies between two wildcards is taken at its first place, or `*a*a*a*a*b` would try them all."""
    first, *others = runs
    return first + "".join([f"(?>{wildcard}?{run})" for run in others[:-1]] + [wildcard + run for run in others[-1:]])


class Globs:
    """Paths are relative, with `/`. A pattern without an inner `/` matches at any depth; `!` takes one back."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns: list[tuple[re.Pattern[str], bool, bool]] = []
        for pattern in patterns:
            body = pattern.removeprefix("!").removeprefix("./").rstrip("/")
            anywhere = "" if "/" in body or pattern.removeprefix("!").startswith("./") else "(?:.*/)?"
            translated = _expression(body.removeprefix("/"))
            try:
                self._patterns.append(
                    (re.compile(anywhere + translated, re.S), pattern[:1] != "!", pattern[-1:] == "/")
                )
            except re.error:
                # Like git, take a pattern such as `[z-a]` to match nothing.
                continue

    @property
    def has_exceptions(self) -> bool:
        return not all(verdict for _, verdict, _ in self._patterns)

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        """What the last pattern that matches `path` itself says, or None if none does."""
        for pattern, verdict, folders_only in reversed(self._patterns):
            if (is_folder or not folders_only) and pattern.fullmatch(path):
                return verdict
        return None

    def cover(self, path: str) -> bool:
        """Whether a file, or a folder that it is in, is listed. The innermost verdict counts."""
        is_folder = False
        while path and self._patterns:
            if (verdict := self.verdict(path, is_folder=is_folder)) is not None:
                return verdict
            path, is_folder = path.rpartition("/")[0], True
        return False
