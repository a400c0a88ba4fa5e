"""From the names of rule sets and files to a `RuleSet`, through the cache."""

from __future__ import annotations

import os
import stat
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from types import CodeType
from typing import TYPE_CHECKING

from .. import cache
from ..dialects.table import UPSTREAM, Table, using
from ..engine.errors import RuleError, refuse_utf16, suggestion
from ..engine.language.program import Program, link
from ..engine.language.rule_set import RuleSet
from ..tuples import NamedTuple
from .plugins import (
    built_in_functions,
    is_built_in,
    load_installed_plugins,
    load_plugin,
    users_functions,
    visible_functions,
)

if TYPE_CHECKING:
    from ..engine.language.compiler.source import Source
    from ..engine.language.functions import Function

MAX_RULE_FILE = 4_000_000

_HERE = os.path.dirname(os.path.abspath(__file__))
# The engine, and all that the layers let it import.
_COMPILER_PACKAGES = ("syntax", "dialects", "engine")


class RuleText(NamedTuple):
    """Rules that are in no file. `path` is what messages call them."""

    path: str
    text: str
    is_made: bool = False


Reference = str | RuleText
Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def built_in_sets() -> list[str]:
    folders = (name.replace("_", "-") for name in os.listdir(_HERE))
    return sorted(name for name in folders if os.path.isfile(_set_path(name)))


def _set_path(name: str) -> str:
    return os.path.join(_HERE, name.replace("-", "_"), f"{name}.rules")


class RuleFiles:
    """Reads each rule file once, however often it is asked for, since a pipe has its text only once."""

    def __init__(self) -> None:
        self._texts: dict[str | tuple[int, int], str] = {}

    def read(self, path: str) -> str:
        try:
            status = os.stat(path)
            # `/dev/stdin` and `/dev/fd/0` are one pipe.
            identity = path if stat.S_ISREG(status.st_mode) else (status.st_dev, status.st_ino)
            if identity not in self._texts:
                with open(path, encoding="utf-8", errors="surrogateescape") as file:
                    self._texts[identity] = file.read(MAX_RULE_FILE + 2).removeprefix("\ufeff")
        except OSError as error:
            raise RuleError.unplaced(f"cannot read the rule file `{path}`: {error.strerror}") from None
        except ValueError:
            raise RuleError.unplaced(f"{path!a} cannot be the name of a file") from None
        text = self._texts[identity]
        refuse_utf16(text, path)
        if len(text) > MAX_RULE_FILE:
            raise RuleError.unplaced(f"a rule file may have at most {MAX_RULE_FILE} characters", path=path)
        return text


def _path_of(reference: str, *, may_be_file: bool) -> str:
    if reference.replace("-", "").isalnum() and os.path.isfile(_set_path(reference)):
        return _set_path(reference)
    if may_be_file and (os.path.exists(reference) or "." in reference or os.sep in reference):
        return reference
    help = suggestion(reference, built_in_sets(), "the built-in sets are")
    raise RuleError.unplaced(f"there is no rule set{' or file' * may_be_file} `{reference}`", help)


def _set_modules(paths: Iterable[str]) -> list[str]:
    """The packages of the built-in rule files among `paths`. Importing one registers its functions."""
    folders = dict.fromkeys(os.path.dirname(path) for path in paths if path.startswith(_HERE + os.sep))
    return [f"{__package__}.{os.path.basename(folder)}" for folder in folders]


class _Library:
    """Reads files for the compiler, and notes what it read so that the cache can tell when that changes."""

    def __init__(self, files: RuleFiles) -> None:
        self._files = files
        self.texts: dict[str, str] = {}
        self._has_installed_plugins = False

    def read(self, path: str) -> Source:
        from ..engine.language.compiler.source import Source

        self.texts[path] = self._files.read(path)
        return Source(path, self.texts[path])

    def source(self, reference: str, importer: str, *, is_path: bool) -> Source:
        relative = os.path.normpath(os.path.join(os.path.dirname(importer), reference))
        return self.read(relative if is_path else _path_of(reference, may_be_file=False))

    def built_in_function(self, name: str) -> Function | None:
        # A file may borrow a set's functions without taking in its rules.
        return built_in_functions(_set_modules(self.texts)).get(name) or built_in_functions(
            _set_modules(map(_set_path, built_in_sets()))
        ).get(name)

    def users_function(self, name: str) -> Function | None:
        if not self._has_installed_plugins:
            self._has_installed_plugins = True
            load_installed_plugins()
        return users_functions().get(name)

    def function_names(self) -> Iterable[str]:
        return visible_functions(_set_modules(self.texts))


@lru_cache(maxsize=1)
def _compiler_stamp() -> dict[str, tuple[int, int]]:
    """Changes whenever the code that compiles rules, or that they are compiled for, does."""
    stamp = {}
    folders = [os.path.join(os.path.dirname(_HERE), package) for package in _COMPILER_PACKAGES]
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.is_file():
                status = entry.stat()
                stamp[entry.path] = status.st_size, status.st_mtime_ns
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    return stamp


def _signatures(functions: Mapping[str, Function]) -> dict[str, tuple[object, ...]]:
    """What compiled code assumes of each function. The last is whether some plugin has a function of that name."""
    own = users_functions() if functions else {}
    return {
        key: (each.name, each.module * is_built_in(each), each.kind, each.arity, each.name in own)
        for key, each in functions.items()
    }


def _cached(key: str, files: RuleFiles) -> tuple[CodeType, dict[str, Function]] | None:
    entry = cache.load(key)
    if entry is None:
        return None
    stamp, texts, signatures, code = entry
    try:
        # In the order of their first use, so that a file is opened only if those before it still use it.
        if stamp != _compiler_stamp() or any(files.read(path) != text for path, text in texts.items()):
            return None
    except RuleError:
        return None
    if not signatures:
        return code, {}
    from ..engine.language.functions import registry

    if any(is_users and name not in users_functions() for name, *_, is_users in signatures.values()):
        load_installed_plugins()
    own, functions = users_functions(), {}
    try:
        for key, (name, module, *_) in signatures.items():
            # Only the modules that these rules call are imported.
            if module and module not in registry:
                import_module(module)
            functions[key] = registry[module][name] if module else own[name]
    except (ImportError, KeyError):
        return None
    return (code, functions) if _signatures(functions) == signatures else None


def load_program(reference: Reference, files: RuleFiles | None = None, table: Table = UPSTREAM) -> Program:
    """Loads that may name the same file share their `files`. `table` has the ops that were declared before."""
    files = files or RuleFiles()
    if not isinstance(reference, RuleText):
        reference = _path_of(reference, may_be_file=True)
    is_set = isinstance(reference, str) and reference.startswith(_HERE)
    declared = repr(table.statements).encode("utf-8", "backslashreplace")
    key = f"rules {'' if is_set else os.getcwd()} {reference!r} {zlib.crc32(declared)} {zlib.adler32(declared)}"
    if compiled := _cached(key, files):
        return Program(*compiled)

    from ..engine.language.compiler.declarations import compile_rules
    from ..engine.language.compiler.source import Source

    library = _Library(files)
    source = Source(reference.path, reference.text) if isinstance(reference, RuleText) else library.read(reference)
    try:
        with using(table):
            code, functions = compile_rules(source, library)
    except RuleError as error:
        # The user never saw the lines of a rule that was made from arguments.
        is_made = isinstance(reference, RuleText) and reference.is_made
        raise RuleError(error.diagnostic._replace(line=0)) if is_made else error from None
    cache.store(key, (_compiler_stamp(), library.texts, _signatures(functions), code))
    return Program(code, functions)


def load_programs(references: Iterable[Reference], files: RuleFiles, table: Table) -> tuple[list[Program], Table]:
    """Each sees what those before it declare. The table that comes back has what all of them do."""
    programs = []
    for reference in dict.fromkeys(references):
        programs.append(load_program(reference, files, table))
        table = table.adding(programs[-1].statements)
    return programs, table


def load_dialects(paths: Paths, files: RuleFiles | None = None) -> Table:
    """What these rule files declare. Their rules are left out."""
    listed = [os.fspath(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    for path in listed:
        if path.endswith((".td", ".json")):
            help = f"run `mlirtext dialect {path} > FILE.rules`, and name that file"
            raise RuleError.unplaced("dialects are read from rule files", help, path)
    # A bare name is a file's, and not a built-in set's.
    named = [path if "." in path or os.sep in path else os.path.join(os.curdir, path) for path in listed]
    return load_programs(named, files or RuleFiles(), UPSTREAM)[1]


def load_rules(
    rules: Reference | os.PathLike[str] | Sequence[Reference | os.PathLike[str]],
    options: Mapping[str, object] | None = None,
    *,
    plugins: Sequence[str] = (),
    dialects: Paths = (),
) -> RuleSet:
    """Load built-in sets and rule files, earliest first in priority. Raises `RuleError` if any is faulty."""
    for plugin in plugins:
        load_plugin(plugin)
    references = [rules] if isinstance(rules, str | os.PathLike | RuleText) else rules
    named = [os.fspath(each) if isinstance(each, os.PathLike) else each for each in references]
    files = RuleFiles()
    return link(*load_programs(named, files, load_dialects(dialects, files)), options or {}, {})
