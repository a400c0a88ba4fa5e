"""Tells from its bytes that a file needs no closer look, as most files do not when a name is renamed."""

import os
import re
from collections.abc import Sequence

from ..syntax.encoding import encode

# Each takes a pass over the file, where the engine's regex looks for all names in one.
_MOST_LITERALS = 4
_LARGEST = 1 << 20
# Bytecode, UTF-16 and lines that end in CR alone are reported, so such a file is never cleared.
_starts_as_text = re.compile(rb"[\t -~]*+\r?\n(?!\0)").match


class Screen:
    """One buffer serves all files, and none is decoded."""

    def __init__(self, literals: Sequence[str]) -> None:
        self._literals = [*map(encode, literals)]
        self._buffer = bytearray(_LARGEST)
        self._view = memoryview(self._buffer)
        self._is_useful = len(literals) <= _MOST_LITERALS and hasattr(os, "readv")
        # Noting the time of access is a sixth of what reading a small file costs.
        self._flags = os.O_RDONLY | getattr(os, "O_NOATIME", 0)

    def _open(self, path: str) -> int:
        try:
            return os.open(path, self._flags)
        except PermissionError:
            # Only a file's owner may read it unnoted.
            self._flags = os.O_RDONLY
            return os.open(path, self._flags)

    def clears(self, path: str) -> bool:
        """Whether a plain file is surely text without any of the literals."""
        if not self._is_useful:
            return False
        size = 0
        try:
            descriptor = self._open(path)
            try:
                while count := os.readv(descriptor, [self._view[size:]]):
                    size += count
            finally:
                os.close(descriptor)
        except OSError:
            return False
        find = self._buffer.find
        for literal in self._literals:
            if find(literal, 0, size) >= 0:
                return False
        return size < _LARGEST and _starts_as_text(self._buffer, 0, size) is not None
