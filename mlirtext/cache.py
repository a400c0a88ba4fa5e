"""The user's cache of compiled rules and regexes. Whatever is wrong with it changes nothing but speed.

Entries hold code, so the cache is only ever in the user's own cache folder, never in a project.
"""

import marshal
import os
import sys
import zlib
from contextlib import suppress
from typing import Any

_MOST_ENTRIES = 200


def _folder() -> str | None:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.join(os.path.expanduser("~"), ".cache")
    return os.path.join(home, "mlirtext") if os.path.isabs(home) else None


def _name(key: str) -> str:
    return f"{zlib.crc32((sys.version + key).encode('utf-8', 'surrogateescape')):08x}"


def load(key: str) -> Any:
    """What was stored under `key` by this version of Python, or None."""
    with suppress(OSError, ValueError, EOFError, TypeError):
        if folder := _folder():
            with open(os.path.join(folder, _name(key)), "rb") as file:
                is_own = not hasattr(os, "getuid") or os.fstat(file.fileno()).st_uid == os.getuid()
                checksum, data = file.read(4), file.read()
            if is_own and checksum == zlib.crc32(data).to_bytes(4):
                version, stored_key, value = marshal.loads(data)
                return value if (version, stored_key) == (sys.version, key) else None
    return None


def store(key: str, value: Any) -> None:
    folder = _folder()
    if folder is None:
        return
    data = marshal.dumps((sys.version, key, value))
    temporary = os.path.join(folder, f"{os.getpid()}.tmp")
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        with open(temporary, "wb") as file:
            file.write(zlib.crc32(data).to_bytes(4) + data)
        os.replace(temporary, os.path.join(folder, _name(key)))
        for entry in sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime)[_MOST_ENTRIES:]:
            os.unlink(entry.path)
    except OSError:
        with suppress(OSError):
            os.unlink(temporary)
