"""Regexes whose compiled programs can be kept between runs.

`re` compiles in pure Python, which for the skeleton takes longer than rewriting a small file.
`regex_cache` fills `programs` before the other modules are imported, and saves it afterwards.
"""

import _sre  # type: ignore[import-not-found]
import re
import sys
from re import _compiler, _parser  # type: ignore[attr-defined]

programs: dict[str, tuple[int, bytes, int]] = {}


def regex(pattern: str) -> re.Pattern[str]:
    """Compile `pattern` with ASCII classes. Groups are numbered, never named."""
    program = programs.get(pattern)
    if program is None:
        parsed = _parser.parse(pattern, re.ASCII.value)
        # As bytes, the programs that a run does not use cost nothing to load.
        words = b"".join([word.to_bytes(4, sys.byteorder) for word in _compiler._code(parsed, re.ASCII.value)])
        program = programs[pattern] = (parsed.state.flags, words, parsed.state.groups)
    flags, words, groups = program
    code = memoryview(words).cast("I").tolist()
    compiled: re.Pattern[str] = _sre.compile(pattern, flags, code, groups - 1, {}, (None,) * groups)
    return compiled
