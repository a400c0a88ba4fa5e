"""Runs the command in a process whose memory and processor time are capped."""

import resource
import subprocess
import sys


def capped(*arguments, text="", megabytes=600, cwd=None):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [sys.executable, "-m", "mlirtext", *arguments, "-j1"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, preexec_fn=cap, cwd=cwd, check=False)
    assert "Traceback" not in done.stderr
    return done
