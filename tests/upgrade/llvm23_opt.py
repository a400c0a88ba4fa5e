"""Reads chunks as `mlir-opt --split-input-file` does, with the bindings of the flydsl wheel, which has no such tool.

It prints no IR, only a word for each chunk that it accepts.
"""

import re
import sys

from flydsl._mlir import ir

MARKER = "// -----\n"


def new_context():
    context = ir.Context()
    context.allow_unregistered_dialects = True
    context.enable_multithreading(False)
    return context


shared, verdicts, line = new_context(), [], 1
for chunk in sys.stdin.read().split(MARKER):
    try:
        # A context remembers the members of a named struct.
        ir.Module.parse(chunk, new_context() if re.search(r"struct<\s*[\w\"]", chunk) else shared)
        verdicts.append("accepted\n")
    except ir.MLIRError as error:
        message = re.search(r"error: (?:.*?:\d+:\d+\)?: )?(.*)", str(error))
        print(f"<stdin>:{line}:1: error: {message[1] if message else error}", file=sys.stderr)
        verdicts.append("")
    line += chunk.count("\n") + 1
print(MARKER.join(verdicts), end="")
