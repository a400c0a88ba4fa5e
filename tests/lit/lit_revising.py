"""Revises a test for given outputs, and has FileCheck itself judge the result."""

from textwrap import dedent

from references import tool

from mlirtext.lit.filecheck_program import objection
from mlirtext.lit.matching import Check, Settings
from mlirtext.lit.revising import Revision, Wishes
from mlirtext.lit.running import Tools
from mlirtext.syntax.run_lines import run_lines

RUN = "// RUN: opt %s | FileCheck %s\n"


def checks_of(text, outputs):
    commands = [each for line in run_lines(text) for each in line.commands if each.is_filecheck]
    return [Check.of(Settings.of(each), 1, dedent(output)) for each, output in zip(commands, outputs, strict=True)]


def passes(text, *outputs):
    tools = Tools({"FileCheck": tool("FileCheck-22")})
    return not any(objection(text, check, tools) for check in checks_of(text, outputs))


def revised(text, *outputs, **wishes):
    revision = Revision("/suite/test.mlir", text, checks_of(text, outputs))
    revision.make(Wishes(**wishes))
    assert passes(revision.text, *outputs), revision.text
    again = Revision(revision.path, revision.text, revision.checks)
    again.make(Wishes(only_mends=wishes.get("only_mends", False)))
    assert again.text == revision.text
    return revision
