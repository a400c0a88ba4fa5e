"""Lists of path patterns, as in `.gitignore`. pathspec translates them, and this mends where it differs from git."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from .. import cache as user_cache
from ..syntax.regex import POSIX_CLASSES, regex

# No path or pattern has these characters. pathspec lets a pattern match all that is inside a folder, so patterns and
# paths both go between two more names. `_CLASS` stands for a `[...]`, in which pathspec knows no escape or `[:digit:]`.
_START, _END = "\ud800/", "/\ud800"
_CLASS = "\ud801"
_NOTHING = "(?!)"
# What pathspec makes of `/**`.
_FOLDERS = "(?:/.+)?"

_CACHE_KEY = "pathspec's regexes"
_MOST_CACHED = 5000

_class = regex(r"\\.|(\[[!^]?+\]?+(?>(?:\[:[^\]]*:\]|\\.|[^\]])*)\]|\[|\\)")
_member = regex(r"(?s)(\[:[^\]]*:\])|(\\?.)(?:-(\\?.))?")
_NAMED_CLASSES = POSIX_CLASSES | {"cntrl": r"\0-\x1f\x7f", "graph": "!-~", "print": " -~", "punct": r"!-/:-@\[-`{-~"}
_between_stars = regex(r"\[\^/\]\*((?:\\.|\[\^/\](?!\*)|[^\\/\[(])*+)(?=\[\^/\]\*)")


def _class_expression(written: str) -> str:
    """A lone `[` or `\\`, or a class with an unknown name, matches nothing. A range such as `z-a` is only its start."""
    negated = written[1:2] in ("!", "^")
    members = ""
    for name, first, last in _member.findall(written[1 + negated : -1]):
        if name and name[2:-2] not in _NAMED_CLASSES:
            return _NOTHING
        members += _NAMED_CLASSES[name[2:-2]] if name else re.escape(first[-1])
        members += f"-{re.escape(last[-1])}" if last and first[-1] < last[-1] else ""
    return f"(?!/)[{'^' * negated}{members}]" if members else _NOTHING


@cache
def _translations() -> dict[str, str]:
    """Nearly every repository has a `.gitignore`, and importing pathspec takes a third as long as a small run."""
    return user_cache.load(_CACHE_KEY) or {}


def _without_backtracking(expression: str) -> str:
    """What lies between two wildcards is taken at its first place, or `*a*a*a*a*b` would try them all."""
    first, *runs = _between_stars.sub(lambda found: f"(?>[^/]*?{found[1]})", expression).split(_FOLDERS)
    between = [f"(?>(?:/[^/]*+)*?{run}(?=/))" for run in runs[:-1]]
    return "".join([first, *between, *(_FOLDERS + run for run in runs[-1:])])


def _expression(body: str) -> str:
    """A regex for the paths, each between `_START` and `_END`, that `body` matches from their start."""
    classes = [_class_expression(written) for written in _class.findall(body) if written]
    names = _class.sub(lambda found: _CLASS if found[1] else found[0].replace("\\/", "/"), body).split("/")
    names = ["**" if name.startswith("**") and not name.strip("*") else name for name in names]
    # `a/**` matches what is in `a`, but not `a` itself.
    pattern = _START + "/".join(names + ["*"] * (names[-1] == "**")) + _END
    if pattern not in _translations():
        from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

        _translations()[pattern] = _NOTHING
        with suppress(ValueError):
            _translations()[pattern] = GitIgnoreBasicPattern.pattern_to_regex(pattern)[0] or _NOTHING
    pieces = _without_backtracking(_translations()[pattern]).split(_CLASS)
    return "".join(piece + following for piece, following in zip(pieces, [*classes, ""], strict=False))


class _Alternatives:
    """Numbered patterns in one regex, which is many times as fast as trying each."""

    def __init__(self, expressions: dict[int, str], flags: str) -> None:
        self._numbers = [-1, *reversed(expressions)]
        self._match = regex(flags + "|".join([f"{each}()" for each in reversed(expressions.values())])).match

    def last_to_match(self, path: str) -> int:
        found = self._match(f"{_START}{path}{_END}")
        return self._numbers[found.lastindex or 0] if found else -1


class Globs:
    """Paths are relative, with `/`. A pattern without an inner `/` matches at any depth; `!` takes one back."""

    def __init__(self, patterns: Iterable[str], *, ignores_case: bool = False) -> None:
        self._verdicts: list[bool] = []
        # By whether they are for folders, and whether for a whole path rather than its last name.
        expressions: dict[tuple[bool, bool], dict[int, str]] = {
            (is_folder, is_whole): {} for is_folder in (False, True) for is_whole in (False, True)
        }
        known = len(_translations())
        for number, pattern in enumerate(patterns):
            self._verdicts.append(not pattern.startswith("!"))
            body = pattern.removeprefix("!").removesuffix("/")
            expression = _expression(body.removeprefix("./").removeprefix("/")) if body else _NOTHING
            for is_folder in (True,) if pattern.endswith("/") else (False, True):
                expressions[is_folder, "/" in body][number] = expression
        if len(_translations()) > known:
            user_cache.store(_CACHE_KEY, _translations() if known < _MOST_CACHED else {})
        self._alternatives = {
            kind: _Alternatives(each, "(?si)" if ignores_case else "(?s)") for kind, each in expressions.items()
        }
        self._ignored_folders = {"": False}

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        """What the last pattern that matches `path` itself says, or None if none does."""
        number = max(
            self._alternatives[is_folder, True].last_to_match(path),
            self._alternatives[is_folder, False].last_to_match(path[path.rfind("/") + 1 :]),
        )
        return self._verdicts[number] if number >= 0 else None

    def ignore(self, path: str, *, is_folder: bool) -> bool:
        """Whether git would ignore `path`. Nothing in an ignored folder can be taken back."""
        folder = path.rpartition("/")[0]
        if folder not in self._ignored_folders:
            self._ignored_folders[folder] = self.ignore(folder, is_folder=True)
        return self._ignored_folders[folder] or bool(self.verdict(path, is_folder=is_folder))

    def cover(self, path: str, *, default: bool = False, is_folder: bool = False) -> bool:
        """Whether `path`, or a folder that it is in, is listed. The innermost verdict counts."""
        while path:
            if (verdict := self.verdict(path, is_folder=is_folder)) is not None:
                return verdict
            path, is_folder = path.rpartition("/")[0], True
        return default
