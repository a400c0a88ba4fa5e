"""Seeded mutations of the project's own files: no traceback, and no lost byte."""

from random import Random

import pytest
from mutation import mutated
from properties import TARGETS

RUNS = {"parser": 2000, "filecheck": 2000, "rule-parser": 250, "rewriter": 500}


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_text(target):
    holds, samples = TARGETS[target]
    originals, random = samples(), Random(target)
    for _ in range(RUNS[target]):
        text = mutated(random.choice(originals), random)
        try:
            holds(text)
        except Exception as error:
            error.add_note(f"The input was {text!a}")
            raise
