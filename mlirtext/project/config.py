"""`mlirtext.toml`, or `[tool.mlirtext]` in `pyproject.toml`. It names rule files and never Python code."""

import os
import re
from functools import reduce
from itertools import compress
from typing import TYPE_CHECKING, Any

from ..engine.errors import RuleError, refuse_utf16, suggestion
from ..syntax.diagnostics import Locator
from ..tuples import NamedTuple
from .files import read_text

if TYPE_CHECKING:
    from .globs import Globs
    from .includes import Includes
    from .walking import Entries

_FILE_NAMES = ("mlirtext.toml", "pyproject.toml")
_CHOICE_KEYS: dict[str, type] = {"rules": list, "options": dict, "dialects": list}
_KEYS: dict[str, type] = {**_CHOICE_KEYS, "include": list, "exclude": list, "per-path": list}
_PER_PATH_KEYS: dict[str, type] = {"paths": list, **_CHOICE_KEYS}


class Choice(NamedTuple):
    """The rules, options and dialects for one file."""

    rules: tuple[str, ...] = ()
    options: tuple[tuple[str, object], ...] = ()
    dialects: tuple[str, ...] = ()


def _globs(patterns: list[str]) -> "Globs":
    from .globs import Globs

    return Globs(patterns)


def _includes(patterns: list[str]) -> "Includes":
    from .includes import Includes

    return Includes(patterns)


class Config:
    """Paths in it are relative to its own folder."""

    def __init__(self, path: str = "", text: str = "", table: dict[str, Any] | None = None) -> None:
        self.path = path
        self._text = text
        self._folder = os.path.dirname(os.path.abspath(path)) if path else ""
        table = self._checked(table or {}, _KEYS)
        self._include = _includes(table["include"]) if "include" in table else None
        self._exclude = _globs(table["exclude"]) if "exclude" in table else None
        self._choice = self._chosen(Choice(), table)
        self._per_path = [self._checked(each, _PER_PATH_KEYS) for each in table.get("per-path", [])]
        if any("paths" not in each for each in self._per_path):
            raise self.error("each `per-path` table needs `paths`", "per-path")
        self._paths = [_globs(each["paths"]) for each in self._per_path]
        self._choices: dict[tuple[bool, ...], Choice] = {}
        self._relative_folders: dict[str, str] = {}

    def error(self, message: str, key: str, help: str = "") -> RuleError:
        """An error at the first mention of `key`."""
        start = max(0, self._text.find("tool.mlirtext"))
        found = re.compile(rf"(?m)^[^#\n]*?(?<![\w-])({re.escape(key)})(?![\w-])").search(
            self._text, self._text.rfind("\n", 0, start) + 1
        )
        diagnostic = Locator(self._text).diagnostic("error", message, found.start(1) if found else 0, len(key), help)
        return RuleError(diagnostic._replace(path=self.path))

    def _checked(self, table: dict[str, Any], keys: dict[str, type]) -> dict[str, Any]:
        for key, value in table.items():
            if key not in keys:
                help = "configuration never loads Python code; pass `--plugin`" if key.startswith("plugin") else ""
                raise self.error(f"unknown key `{key}`", key, help or suggestion(key, keys, "the keys are"))
            member = dict if key == "per-path" else str if keys[key] is list else (str, int)
            if not isinstance(value, keys[key]) or not all(
                isinstance(each, member)
                for each in (value.values() if isinstance(value, dict) else value)  # type: ignore[attr-defined]
            ):
                wanted = {
                    "per-path": "a list of tables",
                    "options": "a table of strings, integers and booleans",
                }
                raise self.error(f"`{key}` must be {wanted.get(key, 'a list of strings')}", key)
        return table

    def _chosen(self, base: Choice, table: dict[str, Any]) -> Choice:
        def located(rules: str) -> str:
            is_file = "." in rules or "/" in rules
            return os.path.relpath(os.path.join(self._folder, rules)) if is_file else rules

        rules = tuple(map(located, table["rules"])) if "rules" in table else base.rules
        dialects = [os.path.relpath(os.path.join(self._folder, each)) for each in table.get("dialects", ())]
        options = {**dict(base.options), **table.get("options", {})}
        return Choice(rules, tuple(options.items()), (*base.dialects, *dialects))

    def _relative(self, path: str) -> str:
        folder, _, name = path.rpartition(os.sep)
        if folder not in self._relative_folders:
            absolute = os.path.join(os.path.abspath(os.path.dirname(path)), "")
            self._relative_folders[folder] = absolute.removeprefix(os.path.join(self._folder, "")).replace(os.sep, "/")
        return self._relative_folders[folder] + name

    def excludes(self, path: str, *, is_folder: bool = False) -> bool:
        return self._exclude is not None and self._exclude.ignore(self._relative(path), is_folder=is_folder)

    def includes(self, path: str, *, is_named: bool) -> bool:
        """A folder in `include` stands for its `.mlir` files. Without `include`, any file may be named."""
        if self._include is None:
            return is_named or path.endswith(".mlir")
        return self._include.cover(self._relative(path), is_named=is_named)

    def wanted(self, prefix: str, entries: "Entries") -> list[str]:
        """The names of the files to work on among a folder's entries, and of the folders to look into."""
        folders = [name for name, entry in entries.items() if entry.is_dir(follow_symlinks=False)]
        if self._include is None:
            files = [name for name in entries.keys() - folders if name.endswith(".mlir")]
        else:
            files = [name for name in entries.keys() - folders if self.includes(prefix + name, is_named=False)]
        if self._exclude is None:
            return folders + files
        kept = [name for name in folders if not self.excludes(prefix + name, is_folder=True)]
        return kept + [name for name in files if not self.excludes(prefix + name)]

    def choice_for(self, path: str) -> Choice:
        """Each `per-path` table that covers the file replaces the rules and adds to the options and dialects."""
        if not self._per_path:
            return self._choice
        covering = tuple([paths.cover(self._relative(path)) for paths in self._paths])
        if covering not in self._choices:
            self._choices[covering] = reduce(self._chosen, compress(self._per_path, covering), self._choice)
        return self._choices[covering]

    @property
    def all_rules(self) -> list[str]:
        return list(dict.fromkeys(rules for choice in self._all_choices() for rules in choice.rules))

    @property
    def all_dialects(self) -> list[str]:
        return [path for choice in self._all_choices() for path in choice.dialects]

    def _all_choices(self) -> list[Choice]:
        return [self._choice, *(self._chosen(Choice(), table) for table in self._per_path)]


_NONE = Config()


def read_config(path: str) -> Config | None:
    """None for a `pyproject.toml` that says nothing of mlirtext."""
    try:
        text = read_text(path).removeprefix("\ufeff")
    except OSError as error:
        raise RuleError.unplaced(f"cannot read it: {error.strerror}", path=path) from None
    is_pyproject = os.path.basename(path) == "pyproject.toml"
    refuse_utf16(text, path)
    if is_pyproject and not re.search(r"tool\W+mlirtext|\[tool\]", text):
        return None
    import tomllib

    try:
        table: Any = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RuleError.unplaced(f"this is not valid TOML: {error}", path=path) from None
    tools = table.get("tool")
    if is_pyproject or (isinstance(tools, dict) and "mlirtext" in tools):
        table = tools.get("mlirtext") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise RuleError.unplaced("`tool.mlirtext` must be a table", path=path)
    return None if table is None else Config(path, text, table)


class Configs:
    """Finds the configuration nearest above each file, within its repository. `fixed` overrides the search."""

    def __init__(self, fixed: Config | None = None) -> None:
        self._fixed = fixed
        self._by_folder: dict[str, Config] = {}

    def of(self, path: str) -> Config:
        return self._fixed or self._in(path.rpartition(os.sep)[0] or (os.sep if path.startswith(os.sep) else "."))

    def wanted(self, prefix: str, entries: "Entries") -> list[str]:
        """For `walk`. A folder's entries show that it has no configuration, with no more questions to the disk."""
        folder = prefix[:-1]
        above, _, name = folder.rpartition(os.sep)
        if (
            above in self._by_folder
            and name not in ("", ".", "..")
            and entries.keys().isdisjoint((".git", *_FILE_NAMES))
        ):
            self._by_folder[folder] = self._by_folder[above]
        return self.of(prefix).wanted(prefix, entries)

    def _in(self, folder: str) -> Config:
        if folder not in self._by_folder:
            self._by_folder[folder] = (
                self._search(folder) if os.path.isabs(folder) else self._in(os.path.abspath(folder))
            )
        return self._by_folder[folder]

    def _search(self, folder: str) -> Config:
        for name in _FILE_NAMES:
            path = f"{folder}{os.sep}{name}"
            if os.path.isfile(path) and (config := read_config(os.path.relpath(path))):
                return config
        above = os.path.dirname(folder)
        # In a submodule `.git` is a file, and the search goes on, so that the outer project's excludes hold.
        return _NONE if above == folder or os.path.isdir(f"{folder}{os.sep}.git") else self._in(above)
