"""Reads and writes files so that every byte survives, and no file is ever half written."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from typing import BinaryIO

from ..engine.driver.payloads import blocks
from ..syntax.encoding import decode, encode

MAX_FILE_SIZE = 4 << 30

# What tells one version of a file from the next.
Stamp = tuple[int, int, int]


def encoded_blocks(text: str) -> Iterator[bytes]:
    """So that a large text is not in memory twice."""
    return map(encode, blocks(text))


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_mtime_ns, status.st_size


def read_stamped(path: str) -> tuple[str, Stamp]:
    """A file's text, and what `replace_text` needs to tell whether someone has changed it since."""
    with FileIO(path) as file:
        status = os.fstat(file.fileno())
        _check_size(status.st_size)
        return decode(file.readall()) if stat.S_ISREG(status.st_mode) else read_stream(file), _stamp(status)


def read_stream(stream: BinaryIO) -> str:
    """The text of a pipe or a device, which may never end."""
    data = bytearray()
    while block := stream.read(1 << 20):
        _check_size(len(data) + len(block))
        data += block
    return decode(data)


def _check_size(size: int) -> None:
    if size > MAX_FILE_SIZE:
        raise OSError(errno.EFBIG, f"it is larger than {MAX_FILE_SIZE >> 30} GiB")


def read_text(path: str) -> str:
    return read_stamped(path)[0]


def replace_text(path: str, text: str, stamp: Stamp | None = None) -> None:
    """Write `text` beside the file and move it into place, keeping mode, owner and any symlink to it."""
    exists = os.path.exists(path)
    if exists and not os.path.isfile(path):
        with open(path, "wb") as device:
            device.writelines(encoded_blocks(text))
        return
    target = os.path.realpath(path) if os.path.islink(path) else path
    # `access` alone would let the superuser write to anything.
    if exists and not (os.stat(target).st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only")
    temporary = os.path.join(os.path.dirname(target), f".mlirtext-{os.getpid()}-{os.urandom(4).hex()}.tmp")
    try:
        mode = 0o600 if exists else 0o666
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(encoded_blocks(text))
        if not (exists or stamp):
            os.replace(temporary, target)
            return
        with _locked(target):
            status = os.stat(target)
            if stamp and _stamp(status) != stamp:
                raise OSError(errno.EBUSY, "something else changed it during the run")
            with suppress(PermissionError, AttributeError):
                os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
            os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """Keeps another run from replacing the file between this one's look at it and its own replacement."""
    if os.name != "posix":
        yield
        return
    import fcntl

    with open(path, "rb", buffering=0) as file:
        # Some file systems have no locks, and the stamp still catches all but the closest race.
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
