"""The files that a commit changed, or that are changed and not yet committed, as git tells them."""

import os
import subprocess
from collections.abc import Callable, Sequence
from io import BytesIO

from ..syntax.encoding import decode
from .files import read_text


class GitError(Exception):
    pass


def run_git(*arguments: str, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", *arguments], input=given, capture_output=True, check=False)
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from None
    if done.returncode:
        raise GitError(decode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ") or "git failed")
    return done.stdout


def _commit(revision: str) -> str | None:
    try:
        return decode(run_git("rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")).strip()
    except GitError:
        return None


def changed_files(arguments: Sequence[str], is_wanted: Callable[[str], bool]) -> list[tuple[str, str, str]]:
    """The path of each, and its text before and after. The first argument may be a revision, and the rest are paths."""
    top = os.fsdecode(run_git("rev-parse", "--show-toplevel").removesuffix(b"\n"))
    revision = _commit(arguments[0]) if arguments and not os.path.exists(arguments[0]) else None
    paths = arguments[bool(revision) :]
    for path in paths:
        if not (os.path.exists(path) or run_git("log", "-1", "--format=%h", revision or "HEAD", "--", path)):
            raise GitError(f"`{path}` is neither a commit nor a path")
    base = _commit(f"{revision}^" if revision else "HEAD")
    if base is None:
        raise GitError("there is no earlier commit to compare with")
    options = ["--raw", "-z", "--no-abbrev", "--no-relative", "--find-renames=25%", "--diff-filter=MR"]
    sides = [base, *filter(None, [revision]), "--"]
    # With paths, git would not see that a file was moved into them.
    fields = iter(run_git("diff", *options, *sides).split(b"\0")[:-1])
    named = set(run_git("diff", "--name-only", "-z", "--no-relative", "--no-renames", *sides, *paths).split(b"\0"))
    changes = []
    for record in fields:
        old_mode, new_mode, old, new, status = decode(record).split()
        name = [next(fields) for _ in range(1 + status.startswith("R"))][-1]
        path = os.path.relpath(os.path.join(top, os.fsdecode(name)))
        # Links and submodules have other modes.
        if old_mode.startswith(":100") and new_mode.startswith("100") and name in named and is_wanted(path):
            changes.append((path, old, new))
    blobs = _blobs([blob for _, old, new in changes for blob in ([old, new] if revision else [old])])
    return [(path, blobs[old], blobs[new] if revision else read_text(path)) for path, old, new in changes]


def _blobs(names: Sequence[str]) -> dict[str, str]:
    stream = BytesIO(run_git("cat-file", "--batch", given="".join(name + "\n" for name in names).encode()))
    texts = {}
    for name in names:
        size = stream.readline().split()[-1]
        if not size.isdigit():
            raise GitError(f"git does not have the object {name}")
        texts[name] = decode(stream.read(int(size) + 1)[:-1])
    return texts
