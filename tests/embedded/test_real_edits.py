"""Real mass edits, in the files that are not MLIR. The commits say what is right."""

from collections import Counter

import pytest
from references import read, shared

import mlirtext
from mlirtext.embedded.kinds import kind_of
from mlirtext.embedded.rewriting import rewrite_host

# For each edit, at least how many lines change, and at least how many of those come out as in the commit.
# `typed-operands` moved each type in tests, but in documents only dropped `ins`.
EDITS = {
    "drop-arrow": (2, 2),
    "field-by-name": (14, 13),
    "module-ports": (11, 11),
    "out-to-outs": (15, 15),
    "rename-types": (1, 1),
    "typed-operands": (25, 9),
}


def lines(text):
    return Counter("".join(line.split()) for line in text.split("\n"))


@pytest.mark.parametrize("edit", EDITS)
def test_only_lines_that_the_commit_changed_are_changed(edit):
    folder = shared(f"migrations/{edit}")
    rules = mlirtext.load_rules(folder / "first-try.rules")
    changed = same = 0
    for path in (folder / "before").rglob("*"):
        if path.is_file() and path.suffix != ".mlir":
            text = read(path)
            before, after = lines(text), lines(read(folder / "after" / path.relative_to(folder / "before")))
            ours = lines(rewrite_host(kind_of(path.name, text), text, rules).text)
            assert before - ours <= before - after, path
            changed, same = changed + (before - ours).total(), same + ((ours - before) & after).total()
    assert changed >= EDITS[edit][0] and same >= EDITS[edit][1]
