"""What is known of each op, by its name.

The folder `ops` has a file for each dialect, and the file a line for each op:

    op memref.load { effects read; form % [..] {..}? : $memref => element($memref) }

The clauses are `effects` and `flow`, with a word each; `isolated`, `graph` and `terminator`; `undeclared`, for an op
of which only these few facts are known; and any number of `form`, which `results.py` reads.
"""

import os
from functools import lru_cache
from typing import NamedTuple

_FOLDER = os.path.join(os.path.dirname(__file__), "ops")


class OpInfo(NamedTuple):
    """`effects` is one of:

    - "none": it touches no memory. Allocating counts as none.
    - "read": it may read memory, and writes none.
    - "write": it may write or free memory, and read it too.
    - "buffers": as "write" if it has a memref operand, and otherwise as "regions".
    - "regions": it does only what the ops in its regions do.
    - "unknown": it may do anything.

    `flow` says how it passes values on: "for", "while", "branch", "yield", "condition", or "" for not at all.
    With `derives_types`, a result's type is computed from the op's text, and not copied from it.
    """

    is_declared: bool = False
    effects: str = "unknown"
    is_isolated: bool = False
    is_graph: bool = False
    is_terminator: bool = False
    flow: str = ""
    derives_types: bool = False


@lru_cache(maxsize=256)
def _declarations(dialect: str) -> str:
    # A generic op's name is any string, and must not be taken for a path.
    path = os.path.join(_FOLDER, dialect + ".ops")
    if not dialect.isidentifier() or not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read().decode()


def clauses_of(name: str) -> list[tuple[str, str]]:
    """Each clause of the op's declaration: its keyword, and what follows that."""
    dialect, dot, _ = name.partition(".")
    text = _declarations(dialect if dot else "builtin")
    head = f"\nop {name} {{"
    start = text.find(head)
    if start < 0:
        return [("undeclared", "")]
    body = text[start + len(head) : text.index("\n", start + 1)].rstrip().removesuffix("}")
    return [clause.strip().partition(" ")[::2] for clause in body.split(";")]


@lru_cache(maxsize=8192)
def op_info(name: str) -> OpInfo:
    """`name` is as written, so `return` is known as well as `func.return`."""
    listed = clauses_of(name)
    clauses = dict(listed)
    return OpInfo(
        is_declared="undeclared" not in clauses,
        effects=clauses.get("effects", "unknown"),
        is_isolated="isolated" in clauses,
        is_graph="graph" in clauses,
        is_terminator="terminator" in clauses,
        flow=clauses.get("flow", ""),
        derives_types=any("(" in text.rpartition("=> ")[2] for keyword, text in listed if keyword == "form"),
    )


def has_dictionary_first(name: str) -> bool:
    """Whether the op's custom form has its dictionary before a literal, where a guess would put it after."""
    return name in ("arith.constant", "index.constant", "index.bool.constant")


def writes_operand_type(name: str, operand: int) -> bool:
    """Whether the op's custom form is known to have the type of its operand of this number."""
    return name.startswith(("arith.", "math.")) and op_info(name).is_declared and (name, operand) != ("arith.select", 0)
