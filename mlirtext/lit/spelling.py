"""How a piece of a tool's output is spelt in a directive."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from ..syntax.filecheck import Directives
from ..syntax.lexicon import STRING, SUFFIX
from ..syntax.patterns import Captures, escaped
from ..syntax.regex import regex

SIGILS = "%^#!@"
ANY_NAME = "[^ ,:)]+"

# A token has the spaces before it. A shape falls into its sizes and its element type.
tokens = regex(
    rf"[ \t]*+(?:[{SIGILS}](?:{SUFFIX})|\d++(?:\.\d*+(?:[eE][+-]\d++)?+)?+"
    r"|x(?=[\d?\[!]|[su]?[if]\d|bf16|index|vector|complex)|[A-Za-z_]\w*+|[^ \t])|[ \t]++"
).findall
# The names that a printer makes up: those of values, blocks and aliases. Strings are passed over.
made_up_names = regex(rf"([%^](?:{SUFFIX})|(?<![\w$.])[#!][A-Za-z_]\w*+(?![.<]))|{STRING}").finditer
_variable_names = regex(r"\[\[#?+(\$?+[A-Za-z_]\w*+)").findall
_results = regex(r" *+(?:%[\w$.-]++(?::\d++)?+(?:, )?+)++ = |[#!]\w++ = ").match
_op_name = regex(r'"?+([A-Za-z_][\w$.]*+)').match
_defines = regex(r":|\(|(?:, %[\w$.-]++)*+\) in | = ").match
_name_goes_on = regex(r"[\w$.-]").match
# What FileCheck, lit or `mlir-opt` would act on, even in the middle of a directive.
_needs_escape = regex(
    r"\[{2,}+|\{{2,}+|(?<=// )-(?=----)|(?<=expected)-(?=error|warning|remark|note)"
    r"|:(?:(?<=RUN:)|(?<=DEFINE:)|(?<=XFAIL:)|(?<=REQUIRES:)|(?<=UNSUPPORTED:)|(?<=CHECK:)|(?<=mlirtext:))"
).sub


class Special(str):
    """A part of a pattern that is already in FileCheck's syntax."""

    __slots__ = ()


def joined(parts: Iterable[str]) -> str:
    """A pattern, in which the parts that are not `Special` stand for themselves."""
    pattern = ""
    for kind, run in groupby(filter(None, parts), type):
        text = "".join(run)
        if kind is not Special:
            pattern += _needs_escape(lambda found: "{{" + escaped(found[0]) + "}}", text)
        else:
            pattern = pattern[:-1] + r"{{\{}}" + text if pattern.endswith("{") and text[0] == "{" else pattern + text
    return pattern


def line_around(output: str, offset: int) -> tuple[int, int]:
    end = output.find("\n", offset)
    return output.rfind("\n", 0, offset) + 1, len(output) if end < 0 else end


def results_end(output: str, line_start: int) -> int:
    """Where the `%a, %b = ` or `#alias = ` of a line ends; its start if it has none."""
    found = _results(output, line_start)
    return found.end() if found else line_start


def op_name_of(line: str) -> str:
    found = _op_name(line[results_end(line, 0) :].lstrip())
    return found[1] if found else ""


def definition_of(name: str, output: str, use: int) -> int:
    """The offset at which a value, block or alias was last defined before `use`, or -1."""
    at = use
    while (at := output.rfind(name, 0, at)) >= 0:
        end = at + len(name)
        if not _name_goes_on(output, end) and (
            at < results_end(output, line_around(output, at)[0]) or (name[0] in "%^" and _defines(output, end))
        ):
            break
    return at


def variable_for(name: str, definition: int, output: str, variables: Captures) -> str | None:
    """The spelling of a value by the variable that holds it. An earlier value may have had the same name."""
    for variable, (value, offset) in reversed(variables.items()):
        if offset >= definition:
            if value == name:
                return f"[[{variable}]]"
            if value == name[1:] and output[offset - 1] == name[0]:
                return f"{name[0]}[[{variable}]]"
    return None


def reserved_names(text: str) -> set[str]:
    """The test's variables, and its prefixes: to another run of FileCheck, `[[GPU:.+]]` has a directive in it."""
    prefixes = {sign + prefix for run in Directives(text).runs for prefix in run.prefixes for sign in ("", "$")}
    return prefixes | set(_variable_names(text))


def variable_name(printed: str, op_name: str, taken: Counter[str]) -> str:
    """After its op, unless the printer's own name says more, as `%c0` and `#map` do.

    The name is added to `taken`, which counts how often each has been asked for.
    """
    stem = op_name.rpartition(".")[2] if printed[1:].isdigit() else printed[1:]
    stem = re.sub(r"\W", "_", stem.upper(), flags=re.ASCII)
    stem = "$" * (printed[0] in "#!") + (stem if stem[:1].isalpha() else "V" + stem)
    # lit would read `[[RUN:.+]]` as a RUN line.
    name = stem = stem + "_" * stem.endswith(("RUN", "DEFINE", "XFAIL", "REQUIRES", "UNSUPPORTED"))
    while name in taken:
        name = f"{stem}_{taken[stem]}"
        taken[stem] += 1
    taken[name] = 1
    return name
