"""The reference tools and the shared material. A test that needs what is absent skips with the reason."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


def shared(relative):
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}")
    return path


def tool(name):
    path = shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)
    if path is None:
        pytest.skip(f"needs {name}")
    return path


def read(path):
    return Path(path).read_bytes().decode("utf-8", "surrogateescape")


@cache
def texts_in(relative):
    return {path: read(path) for path in sorted(shared(relative).rglob("*.mlir"))}


def run(name, *arguments, text):
    done = subprocess.run(
        [tool(name), *arguments],
        input=text.encode("utf-8", "surrogateescape"),
        capture_output=True,
        check=False,
        timeout=600,
    )
    return (
        done.returncode,
        done.stdout.decode("utf-8", "surrogateescape"),
        done.stderr.decode("utf-8", "replace"),
    )


def verify(text, name="mlir-opt-22"):
    """Assert that the tool accepts `text`, and return what it prints."""
    status, output, errors = run(name, "--allow-unregistered-dialect", "--split-input-file", text=text)
    assert status == 0, f"{name} rejects this:\n{errors}\n{text}"
    return output


def print_each(name, chunks, *flags, batch=100):
    """For each chunk, the line before its first in the tool's input and what the tool prints: "" if rejected."""

    def print_batch(some):
        separator = "// ===== next\n"
        some = [chunk.rstrip("\n") + "\n" for chunk in some]
        arguments = [f"--split-input-file={separator.strip()}", f"--output-split-marker={separator.strip()}"]
        status, output, _ = run(name, "--allow-unregistered-dialect", *arguments, *flags, text=separator.join(some))
        printed = output.split(separator)
        if status in (0, 1) and len(printed) == len(some):
            lines = [0]
            for chunk in some:
                lines.append(lines[-1] + chunk.count("\n") + 1)
            return list(zip(lines, printed, strict=False))
        # One chunk crashed the tool.
        half = len(some) // 2
        return print_batch(some[:half]) + print_batch(some[half:]) if half else [(0, "")]

    tool(name)
    with ThreadPoolExecutor(2) as pool:
        batches = pool.map(print_batch, [chunks[start : start + batch] for start in range(0, len(chunks), batch)])
        return [result for results in batches for result in results]
