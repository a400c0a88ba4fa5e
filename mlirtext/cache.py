"""The user's cache of compiled rules and regexes. Whatever is wrong with it changes nothing but speed.

Entries hold code, and CI jobs often put the cache folder inside the checkout. So an entry counts only if the user
owns it and it has a mode that git cannot give a file.
"""

import marshal
import os
import stat
import sys
import zlib
from contextlib import suppress
from typing import Any

_MOST_ENTRIES = 200
# Windows cannot replace a read-only file.
_MODE = 0o400 if os.name == "posix" else 0o600


def _folder() -> str | None:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.join(os.path.expanduser("~"), ".cache")
    return os.path.join(home, "mlirtext") if os.path.isabs(home) else None


def _name(key: str) -> str:
    return f"entry-{zlib.crc32((sys.version + key).encode('utf-8', 'surrogateescape')):08x}"


def _is_own(status: os.stat_result) -> bool:
    return os.name != "posix" or (status.st_uid, status.st_mode) == (os.getuid(), stat.S_IFREG | _MODE)


def load(key: str) -> Any:
    """What was stored under `key` by this version of Python, or None."""
    with suppress(OSError, ValueError, EOFError, TypeError):
        if (folder := _folder()) and _is_own(os.lstat(path := os.path.join(folder, _name(key)))):
            with open(path, "rb") as file:
                # Someone else may have swapped it since.
                is_own = _is_own(os.fstat(file.fileno()))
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
    temporary = os.path.join(folder, f"entry-{os.urandom(8).hex()}.tmp")
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, _MODE)) as file:
            file.write(zlib.crc32(data).to_bytes(4) + data)
        os.replace(temporary, os.path.join(folder, _name(key)))
        entries = [entry for entry in os.scandir(folder) if entry.name.startswith("entry-")]
        for entry in sorted(entries, key=lambda entry: -os.lstat(entry).st_mtime)[_MOST_ENTRIES:]:
            os.unlink(entry.path)
    except OSError:
        with suppress(OSError):
            os.unlink(temporary)
