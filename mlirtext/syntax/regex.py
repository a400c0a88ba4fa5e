"""Regexes whose compiled programs can be kept between runs.

`re` compiles in pure Python, which for the skeleton takes longer than rewriting a small file.
Whoever owns a cache fills `programs` before the other modules are imported, and saves it afterwards.
"""

import _sre  # type: ignore[import-not-found]
import re
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

programs: dict[str, tuple[Any, ...]] = {}


def regex(pattern: str) -> re.Pattern[str]:
    """Compile `pattern` with ASCII classes. Groups are numbered, never named."""
    program = programs.get(pattern)
    if program is None:
        parsed = _parser.parse(pattern, re.ASCII.value)
        code = [int(word) for word in _compiler._code(parsed, re.ASCII.value)]
        groups = parsed.state.groups
        program = programs[pattern] = (parsed.state.flags, code, groups - 1, {}, (None,) * groups)
    compiled: re.Pattern[str] = _sre.compile(pattern, *program)
    return compiled
