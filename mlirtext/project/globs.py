"""Lists of path patterns, as in `.gitignore`."""

import re
from collections.abc import Iterable

_PIECES = r"(?:^|(?<=/))\*\*/|(?<=/)\*\*$|\*+|\?|\[[!^]?\]?[^\]]*\]|\\.|."
_MEANINGS = {"**/": "(?:.*/)?", "?": "[^/]"}


def _translate(piece: str, is_last: bool) -> str:
    if piece in _MEANINGS:
        return _MEANINGS[piece]
    if piece[0] == "*":
        return ".+" if piece == "**" and is_last else "[^/]*"
    if piece[0] == "[" and len(piece) > 2:
        negated = piece[1] in "!^"
        members = "-".join(map(re.escape, piece[1 + negated : -1].split("-")))
        return f"[{'^/' * negated}{members}]"
    return re.escape(piece[-1])


class Globs:
    """Paths are relative, with `/`. A pattern without an inner `/` matches at any depth; `!` takes one back."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns: list[tuple[re.Pattern[str], bool, bool]] = []
        for pattern in patterns:
            body = pattern.removeprefix("!").removeprefix("./").rstrip("/")
            pieces = re.findall(_PIECES, body.removeprefix("/"))
            anywhere = "" if "/" in body or pattern.startswith("./") else "(?:.*/)?"
            translated = "".join(_translate(piece, index == len(pieces) - 1) for index, piece in enumerate(pieces))
            try:
                self._patterns.append(
                    (re.compile(anywhere + translated, re.S), pattern[:1] != "!", pattern[-1:] == "/")
                )
            except re.error:
                # Like git, take a pattern such as `[z-a]` to match nothing.
                continue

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
