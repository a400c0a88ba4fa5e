"""Regexes whose compiled programs can be kept between runs.

`re` compiles in pure Python, which for the skeleton takes longer than rewriting a small file.
`regex_cache` fills `programs` before the other modules are imported, and saves it afterwards.
"""

import _sre  # type: ignore[import-not-found]
import re
import sys
import zlib
from functools import lru_cache
from re import _compiler, _parser  # type: ignore[attr-defined]

programs: dict[str, tuple[int, bytes, int]] = {}

# What `[:name:]` stands for in a glob, or in a regex of MLIR's.
POSIX_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": r"\x21-\x7e",
    "lower": "a-z",
    "print": r"\x20-\x7e",
    "punct": r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}

# Before Python 3.11.5, which means Debian 12's, a possessive group keeps what its last, failed pass has read.
_IS_FAULTY = sys.version_info < (3, 11, 5)


def with_posix_classes(pattern: str) -> str:
    """`pattern` with each `[:digit:]` and the like spelt as Python reads it."""
    return re.sub(r"\[:([a-z]++):\]", lambda found: POSIX_CLASSES.get(found[1], found[0]), pattern)


def _make_atomic(node: object) -> None:
    """Turn each `(?:x)*+` into `(?>(?:x)*)`, which means the same and is a little slower."""
    if isinstance(node, _parser.SubPattern):
        for index, (kind, argument) in enumerate(node.data):
            _make_atomic(argument)
            if kind is _parser.POSSESSIVE_REPEAT and not _compiler._simple(argument[2]):
                greedy = _parser.SubPattern(node.state, [(_parser.MAX_REPEAT, argument)])
                node.data[index] = (_parser.ATOMIC_GROUP, greedy)
    elif isinstance(node, tuple | list):
        for child in node:
            _make_atomic(child)


@lru_cache(maxsize=256)
def regex(pattern: str) -> re.Pattern[str]:
    """Compile `pattern` with ASCII classes. Groups are numbered, never named."""
    program = programs.get(pattern)
    if program is None:
        parsed = _parser.parse(pattern, re.ASCII.value)
        if _IS_FAULTY:
            _make_atomic(parsed)
        # Packed, the programs that a run does not use cost next to nothing to load.
        words = b"".join([word.to_bytes(4, sys.byteorder) for word in _compiler._code(parsed, re.ASCII.value)])
        program = programs[pattern] = (parsed.state.flags, zlib.compress(words), parsed.state.groups)
    flags, packed, groups = program
    code = memoryview(zlib.decompress(packed)).cast("I").tolist()
    compiled: re.Pattern[str] = _sre.compile(pattern, flags, code, groups - 1, {}, (None,) * groups)
    return compiled
