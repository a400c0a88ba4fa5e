"""Runs the LLVM 24 reference, in a process of its own since it forks for each kernel and may crash."""

import importlib.util
import json
import subprocess
import sys

import pytest
from references import shared

SCRIPT = """
import json, sys
sys.path.insert(0, sys.argv[1])
import oracle
print(json.dumps([oracle.run(kernel, *sys.argv[2:])[:2] for kernel in json.load(sys.stdin)]))
"""


def propagate(kernels, kind, chip="pvc"):
    """For each kernel, the status and what the pass prints. The status is "parse" if the kernel is invalid."""
    if importlib.util.find_spec("flydsl") is None:
        pytest.skip("needs flydsl 0.5.0")
    command = [sys.executable, "-c", SCRIPT, str(shared("layout")), chip, kind]
    return json.loads(
        subprocess.run(command, input=json.dumps(kernels), capture_output=True, text=True, check=True).stdout
    )
