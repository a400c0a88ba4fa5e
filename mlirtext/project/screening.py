"""Tells from its bytes that a file needs no closer look, as most files do not when a name is renamed."""

import os
import re
from collections.abc import Sequence

from ..syntax.encoding import encode

# Each takes a pass over the file, where the engine's regex looks for all names in one.
_MOST_LITERALS = 4
_LARGEST = 1 << 20
# A larger file that nobody has asked for is data.
_LARGEST_OTHER = 1 << 24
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

    def _read(self, path: str) -> int:
        """Fills the buffer as far as the file goes, and returns how far that is."""
        size, descriptor = 0, self._open(path)
        try:
            while count := os.readv(descriptor, [self._view[size:]]):
                size += count
        finally:
            os.close(descriptor)
        return size

    def _lacks_all(self, size: int) -> bool:
        find = self._buffer.find
        for literal in self._literals:
            if find(literal, 0, size) >= 0:
                return False
        return size < _LARGEST

    def clears(self, path: str) -> bool:
        """Whether a plain file is surely text without any of the literals."""
        if not self._is_useful:
            return False
        try:
            size = self._read(path)
        except OSError:
            return False
        return self._lacks_all(size) and _starts_as_text(self._buffer, 0, size) is not None

    def may_hold(self, path: str) -> bool:
        """Whether a plain file may be text with one of the literals. Binary data is told as git tells it."""
        if not hasattr(os, "readv"):
            return os.path.getsize(path) < _LARGEST
        size = self._read(path)
        if self._buffer.find(0, 0, min(size, 8000)) >= 0 or (
            size == _LARGEST and os.path.getsize(path) > _LARGEST_OTHER
        ):
            return False
        return not (self._is_useful and self._lacks_all(size))
