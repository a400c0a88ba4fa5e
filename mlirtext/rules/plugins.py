"""Finds the Python functions that rule files may call."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from ..engine.errors import RuleError

if TYPE_CHECKING:
    from ..engine.language.functions import Function

ENTRY_POINTS = "mlirtext.plugins"

_BUILT_IN = "mlirtext."
GENERAL = (
    "mlirtext.rules.core",
    *(
        f"mlirtext.engine.language.queries.{name}"
        for name in ("context", "values", "forms", "facts", "copying", "chains")
    ),
)
# The names that `load_plugin` has been given.
loaded_plugins: set[str] = set()


def is_built_in(function: Function) -> bool:
    return function.module.startswith(_BUILT_IN)


def load_plugin(name: str) -> None:
    """Import a module, or run a `.py` file, for the functions that it registers."""
    loaded_plugins.add(name)
    try:
        if not name.endswith(".py"):
            _import_from_here(name)
        elif (module_name := f"plugin:{os.path.abspath(name)}") not in sys.modules:
            from importlib.util import module_from_spec, spec_from_file_location

            spec = spec_from_file_location(module_name, name)
            assert spec is not None and spec.loader is not None
            module = sys.modules[module_name] = module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[module_name]
                raise
    except Exception as error:
        raise RuleError.unplaced(f"cannot load the plugin `{name}`: {type(error).__name__}: {error}") from error


def _import_from_here(name: str) -> None:
    sys.path.append(os.getcwd())
    try:
        import_module(name)
    finally:
        sys.path.pop()


def load_installed_plugins() -> None:
    # Importing this takes longer than a small run, so a run with cached rules does without it if it can.
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=ENTRY_POINTS):
        load_plugin(entry_point.module)


def built_in_functions(set_modules: Iterable[str]) -> dict[str, Function]:
    """The general functions, and over them those of some built-in sets."""
    from ..engine.language.functions import registry

    packages = dict.fromkeys([*GENERAL, *set_modules])
    for package in packages:
        import_module(package)
    modules = [module for package in packages for module in registry if f"{module}.".startswith(f"{package}.")]
    return {name: function for module in modules for name, function in registry[module].items()}


def users_functions() -> dict[str, Function]:
    """Those of the plugins that have been loaded."""
    from ..engine.language.functions import registry

    modules = [module for module in registry if not module.startswith(_BUILT_IN)]
    return {name: function for module in modules for name, function in registry[module].items()}


def visible_functions(set_modules: Iterable[str]) -> dict[str, Function]:
    """What a user's file may call."""
    return built_in_functions(set_modules) | users_functions()
