"""Turns a tool's output into directives, a line at a time.

It reads by line and not by tree, since printed IR has a line for each op, and other output must be described too.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..syntax.regex import regex
from ..tuples import NamedTuple
from .editing import Entry
from .matching import DAG, LABEL, NEXT, SAME
from .spelling import ANY_NAME, Special, joined, made_up_names, op_name_of, results_end, variable_name

_WIDTH = 90

_symbol = regex(r'@([\w$.-]++|"[^"]*+")').search
_generic_function = regex(r'"[\w.]*func\w*+"\(.*?\bsym_name = "([^"]*+)"').match
# A call looks like a declaration, but for the op's name or a visibility.
_is_function = regex(
    r'(?=(?:\w++\.)?+func |[\w.]++ (?:private|public|nested) |.*\{$)[\w.]++(?: \w++)*+ @(?:[\w$.-]++|"[^"]*+") ?\('
).match
# An end that another word could go on from, as `i16` does from `i1`.
_is_open_ended = regex(r"(?:\w|^.)(?<!index)(?<![if](?:16|32|64))(?<!i8)(?<![^\w])\Z").search


class Section(NamedTuple):
    """A function with its `symbol`, or any other line, in the chunk of the output with this index."""

    chunk: int
    symbol: str
    start: int
    end: int


def function_symbol(line: str) -> str:
    found = _symbol(line) if _is_function(line) else _generic_function(line)
    return found[1].strip('"') if found else ""


def sections_of(output: str) -> tuple[list[Section], int]:
    """And the number of chunks. The `module` that a tool puts around a chunk is left out."""
    sections: list[Section] = []
    chunk = start = depth = 0
    function_depth = None
    is_wrapped = False
    for line in output.split("\n"):
        text, end = line.strip(), start + len(line)
        before, depth = depth, max(0, depth - text.startswith("}")) + text.endswith("{")
        if text.startswith("// -----"):
            chunk, depth, function_depth, is_wrapped = chunk + (text == "// -----"), 0, None, False
        elif function_depth is not None:
            sections[-1] = Section(chunk, sections[-1].symbol, sections[-1].start, end)
        elif (text, before) == ("module {", 0) and not output.startswith("\n module {", end):
            is_wrapped = True
        elif is_wrapped and (text, depth) == ("}", 0):
            is_wrapped = False
        elif text:
            sections.append(Section(chunk, function_symbol(text), start, end))
            function_depth = before if sections[-1].symbol else None
        if function_depth is not None and depth <= function_depth:
            function_depth = None
        start = end + 1
    return sections, chunk + 1


class Describer:
    """`aliases` has the variable of each alias, and `taken` the names that a new one of those must not have."""

    def __init__(self, output: str, path: str, taken: set[str], *, is_full_line: bool) -> None:
        self.output, self.is_full_line = output, is_full_line
        self.aliases: dict[str, str] = {}
        self._reserved, self._taken = taken, Counter(taken)
        # The variable of each value, by scope. An op with regions has one for its header and one for the region.
        self._scopes: list[dict[str, str]] = [{}]
        self._used_early: set[str] = set()
        self._chunk, self._end, self._is_after_alias = 0, -2, False
        folder, name = map(re.escape, os.path.split(os.path.abspath(path)))
        self._path_name = os.path.basename(path)
        self._varying = rf"({folder}(?=/))|(?:(?<={name}:)|(?<=<stdin>:))\d++(?::\d++)?+|(?<=\b0x)[0-9a-f]{{12}}\b"

    def enter(self, chunk: int) -> None:
        if chunk != self._chunk:
            self._chunk, self.aliases, self._scopes, self._taken = chunk, {}, [{}], Counter(self._reserved)

    def entries(self, section: Section, arguments: Sequence[str] = ()) -> list[Entry]:
        """`arguments` are the names that the test's input gives to those of the function."""
        self.enter(section.chunk)
        entries: list[Entry] = []
        if section.symbol:
            # A label ends the life of every variable without a `$`, if FileCheck has `--enable-var-scope`.
            self._scopes, self._used_early = [{}], set()
            self._taken = Counter(self._reserved | set(self.aliases.values()))
        start = section.start
        for line in self.output[section.start : section.end].split("\n"):
            if line.strip():
                symbol = section.symbol if start == section.start else ""
                entries += self._line(line, start == self._end + 1, symbol, arguments if symbol else ())
                self._end = start + len(line)
            start += len(line) + 1
        return entries

    def _line(self, line: str, is_next: bool, symbol: str, arguments: Sequence[str]) -> Iterator[Entry]:
        scopes, text = self._scopes, line.strip()
        if text[0] == "^" and not self.is_full_line:
            text = text.partition(" // ")[0]
        goes_on = text[0] == "}" and len(scopes) > 2
        if goes_on:
            del scopes[-1 if text[-1] == "{" else -2 :]
        indent = "  " * ((len(scopes) - 1) // 2)
        header = scopes[-1] if goes_on or text[-1] != "{" else {}
        stretches = self._stretches(text, header, arguments, splits=bool(symbol) and not self.is_full_line)
        if text[-1] == "{":
            scopes += [{}] if header is scopes[-1] else [header, {}]
        if _is_open_ended(text[-6:]) and not self.is_full_line:
            stretches[-1].append(Special("{{$}}" if line.endswith(text) else "{{ *$}}"))
        first, *others = [joined(parts).strip() for parts in stretches]
        is_alias = text[0] in "#!" and results_end(text, 0) > 0
        is_label = (
            symbol and symbol in first and not any(type(part) is Special and "[[" in part for part in stretches[0])
        )
        suffix = LABEL if is_label else DAG if is_alias else NEXT if is_next and not self._is_after_alias else ""
        self._is_after_alias = is_alias
        yield Entry(suffix, indent + first)
        yield from (Entry(SAME, f"{indent}    {each}") for each in others)

    def _stretches(self, text: str, header: dict[str, str], arguments: Sequence[str], splits: bool) -> list[list[str]]:
        """The parts of a directive and of its `-SAME` lines. A function's name and its arguments are split."""
        names = [found for found in made_up_names(text) if found[1] and found[1] != "^bb0"]
        values = [found[1] for found in names if found[1][0] == "%"]
        given = dict(zip(values, arguments, strict=True)) if len(values) == len(arguments) else {}
        results, op_name = results_end(text, 0), op_name_of(text)
        stretches: list[list[str]] = [[]]
        defined_here: set[str] = set()
        position = 0
        for found in names:
            name, is_result = found[1], found.start() < results
            stretches[-1] += self._text(text[position : found.start()])
            position = found.end()
            is_definition = is_result or (text[0] == "^" and name[0] in "%^")
            variable = self._variable(name, is_definition=is_definition)
            starts_argument = splits and (len(stretches) == 1 or (name[0] == "%" and len(text) > _WIDTH))
            # FileCheck is slow to match a variable on the line that defines it, and can do so for only nine.
            if (starts_argument or variable in defined_here) and not self.is_full_line:
                stretches.append([])
                defined_here.clear()
            if variable:
                stretches[-1].append(Special(f"{name[0]}[[{variable}]]"))
                continue
            own = given.get(name, name)
            variable = variable_name(name if own[1:].isdigit() else own, op_name, self._taken)
            defined_here.add(variable)
            scope = self.aliases if name[0] in "#!" else self._scopes[-1] if is_result else header
            scope[name] = variable
            if not (is_definition or text[-1] == "{"):
                self._used_early.add(variable)
            is_alone = is_result and text.startswith(" = ", position) and not found.start()
            stretches[-1].append(Special(f"{name[0]}[[{variable}:{'.+' if is_alone else ANY_NAME}]]"))
        stretches[-1] += self._text(text[position:])
        return stretches

    def _variable(self, name: str, *, is_definition: bool) -> str | None:
        """The variable that a name already has. A definition has one only if the name was used before it."""
        scopes = [self.aliases] if name[0] in "#!" else self._scopes[-1:] if name[0] == "^" else self._scopes[::-1]
        variable = next((scope[name] for scope in scopes if name in scope), None)
        if is_definition and variable:
            if variable not in self._used_early:
                return None
            self._used_early.remove(variable)
        return variable

    def _text(self, text: str) -> list[str]:
        """The test's folder, its line numbers and addresses differ from run to run."""
        if not ("/" in text or "0x" in text or "<stdin>" in text or self._path_name in text):
            return [text]
        parts: list[str] = []
        position = 0
        for found in re.finditer(self._varying, text):
            parts += text[position : found.start()], Special("{{.*}}" if found[1] else "{{[0-9a-f:]+}}")
            position = found.end()
        return [*parts, text[position:]]
