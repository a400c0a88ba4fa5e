"""Reads and writes files so that every byte survives, and no file is ever half written."""

import errno
import os
import stat
from contextlib import suppress

MAX_FILE_SIZE = 2 << 30


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read_stamped(path: str) -> tuple[str, tuple[int, int]]:
    """A file's text, and what `replace_text` needs to tell whether someone has changed it since."""
    with open(path, "rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        if status.st_size > MAX_FILE_SIZE:
            raise OSError(errno.EFBIG, f"it is larger than {MAX_FILE_SIZE >> 30} GiB")
        return decode(file.read()), (status.st_mtime_ns, status.st_size)


def read_text(path: str) -> str:
    return read_stamped(path)[0]


def replace_text(path: str, text: str, stamp: tuple[int, int] | None = None) -> None:
    """Write `text` beside the file and move it into place, keeping mode, owner and any symlink to it."""
    exists = os.path.exists(path)
    if exists and not os.path.isfile(path):
        with open(path, "wb") as device:
            device.write(encode(text))
        return
    target = os.path.realpath(path) if os.path.islink(path) else path
    if exists and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    temporary = os.path.join(os.path.dirname(target), f".mlirtext-{os.getpid()}-{os.urandom(4).hex()}.tmp")
    try:
        mode = 0o600 if exists else 0o666
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(encode(text))
        if exists or stamp:
            status = os.stat(target)
            if stamp and (status.st_mtime_ns, status.st_size) != stamp:
                raise OSError(errno.EBUSY, "something else changed it during the run")
            with suppress(PermissionError, AttributeError):
                os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
