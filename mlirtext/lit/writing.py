"""Writes directives for a whole test, or for the functions that have none, and puts them beside their function."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from ..engine.ir.skips import Skips
from ..syntax.comparison import Alignment
from ..syntax.document import Document
from ..syntax.filecheck import Directives, Line
from ..syntax.patterns import Found
from ..syntax.regex import regex
from ..syntax.symbols import referenced
from ..syntax.tree import Op
from ..tuples import NamedTuple
from .describing import Describer, Section, function_symbol, sections_of
from .editing import Entry, Prefixes, Splice, line_start, merged, newline_of, replacement, spliced
from .matching import LABEL, NEXT, NOT, SAME, Check, Directive, live_lines
from .spelling import ANY_NAME, made_up_names, reserved_names, results_end

_variables = regex(r"\[\[(\$?+\w++)(:(?:\[[^\]]*+\]|[^\]])*+)?+\]\]")
_symbols = regex(r'@"?+([\w$.-]++)').findall

# The directives to put at each offset of the test, for each run of FileCheck.
Plan = dict[int, dict[int, list[Entry]]]


class Written(NamedTuple):
    """`left_out` counts the directives that no prefix fits, since runs that share all prefixes differ in them."""

    text: str
    functions: int
    left_out: int = 0


class _Function(NamedTuple):
    """A function of the test's input, and the offset at which its directives go."""

    chunk: int
    symbol: str
    op: Op
    anchor: int

    @property
    def arguments(self) -> list[str]:
        regions = self.op.regions
        return [each.name for each in regions[0].arguments if each.is_entry_argument] if regions else []


def _anchor(text: str, offset: int) -> int:
    """The start of a line, above any `expected-error @+1` that must stay next to it."""
    start = anchor = line_start(text, offset)
    while start > 1 and (line := text[(start := line_start(text, start - 1)) : text.index("\n", start)].strip()):
        if not line.startswith("//") or line.startswith("// -----"):
            break
        anchor = start if "expected-" in line or "mlirtext:" in line else anchor
    return anchor


class _Input:
    def __init__(self, text: str) -> None:
        self.text = text
        self.chunks = Document(text).chunks
        self.functions = [
            _Function(index, symbol, op, _anchor(text, op.start))
            for index, chunk in enumerate(self.chunks)
            for op in chunk.ops
            if (op.regions or "func" in op.name) and (symbol := function_symbol(self._header(op)))
        ]

    def _header(self, op: Op) -> str:
        return " ".join(self.text[op.name_start : op.own_spans()[0][1]].split())

    def paired(self, sections: list[Section], chunks: int) -> dict[Section, _Function]:
        """The input's function for each of the output's that has one. Both are in order."""
        are_split_alike = chunks == len(self.chunks)
        theirs = [each for each in sections if each.symbol]
        keys = ([f"{each.chunk * are_split_alike} {each.symbol}" for each in side] for side in (theirs, self.functions))
        blocks = Alignment(*keys).get_matching_blocks()
        return {theirs[a + step]: self.functions[b + step] for a, b, size in blocks for step in range(size)}

    def chunk_anchor(self, index: int) -> int:
        chunk = self.chunks[index]
        starts = [each[0].start for each in (chunk.alias_definitions, chunk.ops) if each]
        return _anchor(self.text, min(starts)) if starts else chunk.end


def write_whole(text: str, path: str, checks: Mapping[int, Check], prefixes: Prefixes) -> Written:
    """Describe every line of these outputs. What is no function goes with the next one in its chunk, or the last."""
    source = _Input(text)
    plan: Plan = defaultdict(lambda: defaultdict(list))
    for run, check in checks.items():
        sections, chunks = sections_of(check.output)
        functions = source.paired(sections, chunks)
        describer = Describer(check.output, path, reserved_names(text), is_full_line=check.is_full_line)
        anchors, following = {}, {}
        for section in reversed(sections):
            if section in functions:
                following[section.chunk] = functions[section].anchor
            anchors[section] = following.get(section.chunk, 0)
        anchor = source.chunk_anchor(0)
        for section in sections:
            is_alone = section.chunk not in following and chunks == len(source.chunks)
            anchor = max(anchor * (section != sections[0]), anchors[section])
            anchor = max(anchor, source.chunk_anchor(section.chunk * is_alone))
            arguments = functions[section].arguments if section in functions else ()
            plan[anchor][run] += describer.entries(section, arguments)
    return _written(text, plan, prefixes)


def write_missing(
    text: str,
    path: str,
    checks: Mapping[int, Check],
    prefixes: Prefixes,
    places: Mapping[int, list[tuple[Directive, Found]]],
    named: Collection[str] = (),
) -> Written:
    """Describe each function in which no directive matches. Unless it is `named`, it must be a test of its own."""
    sections = {run: sections_of(check.output) for run, check in checks.items()}
    starts = {run: sorted(found.start for _, found in each) for run, each in places.items()}
    unchecked = {
        run: [
            each
            for each in found
            if each.symbol and bisect_left(starts[run], each.start) == bisect_left(starts[run], each.end)
        ]
        for run, (found, _) in sections.items()
    }
    if not any(unchecked.values()):
        return Written(text, 0)
    source = _Input(text)
    pairs = {run: source.paired(*found) for run, found in sections.items()}
    checked = {pairs[run][each] for run in checks for each in pairs[run].keys() - unchecked[run]}
    # A directive that is switched off or misspelt shows that someone has their own plans for the function.
    lines = list(Directives(text).lines(text))
    mentioned = {symbol for line in lines for symbol in _symbols(text, line.content, line.end)}
    plan: Plan = defaultdict(lambda: defaultdict(list))
    for run, check in checks.items():
        taken = {name for name in reserved_names(text) if name[0] == "$" or name in prefixes.readers} | _outliving(
            places[run]
        )
        describer = Describer(check.output, path, taken, is_full_line=check.is_full_line)
        wanted = []
        for section in unchecked[run]:
            function = pairs[run].get(section)
            if function is None or function in checked:
                continue
            if function.symbol in named or (function.symbol not in mentioned and _is_a_test(function, lines)):
                wanted.append((section, function))
        aliases = _aliases_of([section for section, _ in wanted], sections[run][0], check.output)
        for section, function in sorted([*wanted, *((each, None) for each in aliases)], key=lambda pair: pair[0]):
            describer.enter(section.chunk)
            if function is None and _take_over(section, places[run], describer):
                continue
            user = function or next(each for later, each in wanted if later.start > section.start)
            anchor = _in_order(text, user.anchor, section, places[run])
            plan[anchor][run] += describer.entries(section, function.arguments if function else ())
    return _written(text, plan, prefixes)


def _is_a_test(function: _Function, lines: list[Line]) -> bool:
    """A function that is called, has no body, or is there for its diagnostics needs no directives of its own."""
    op = function.op
    chunk = op.region.chunk
    text = chunk.text[chunk.start : chunk.end]
    if not op.regions or "func" not in op.name or "expected-" in text or function.symbol in referenced(text):
        return False
    has_own = any(op.start <= line.head < op.end for line in lines)
    return not has_own and not Skips(chunk).cover_any(op.start)


def _outliving(places: list[tuple[Directive, Found]]) -> set[str]:
    """The variables of aliases, which later functions may use though they have no `$`."""
    return {name for directive, found in places if directive.source[:1] in "#!" for name in found.captured} | {
        name for _, found in places for name, (value, _) in found.captured.items() if value[:1] in "#!"
    }


def _aliases_of(functions: list[Section], sections: list[Section], output: str) -> set[Section]:
    """The definitions, above the functions, of the aliases that they use, and of those that these use."""
    definitions = {
        (each.chunk, output[each.start : end - 3]): each
        for each in sections
        if output[each.start] in "#!" and (end := results_end(output, each.start)) > each.start
    }
    found: set[Section] = set()
    pending = list(functions)
    while pending:
        user = pending.pop()
        for name in made_up_names(output, user.start, user.end):
            if (alias := definitions.get((user.chunk, name[1]))) and alias.start < user.start and alias not in found:
                found.add(alias)
                pending.append(alias)
    return found


def _take_over(alias: Section, places: list[tuple[Directive, Found]], describer: Describer) -> bool:
    """Whether a directive matches the alias's definition already. Its variable serves, if labels do not end it."""
    name = describer.output[alias.start : results_end(describer.output, alias.start) - 3]
    matches = [found for _, found in places if alias.start <= found.start < alias.end]
    for variable, (value, _) in (each for found in matches for each in found.captured.items()):
        if variable[0] == "$" and value == name[1:]:
            describer.aliases[name] = variable
    return bool(matches)


def _in_order(text: str, anchor: int, section: Section, places: list[tuple[Directive, Found]]) -> int:
    """The offset nearest to `anchor` that is after the directives that match earlier, and before the others."""
    lines = [(directive.line, found.start < section.start) for directive, found in places if directive.line]
    low = max((text.find("\n", line.end) + 1 or len(text) for line, is_before in lines if is_before), default=0)
    high = min((line_start(text, line.head) for line, is_before in lines if not is_before), default=len(text))
    if anchor < low:
        # The `-NOT` lines that end a function's directives belong to it.
        for line in live_lines(text):
            if line_start(text, line.head) == low and line.suffix == NOT:
                low = text.find("\n", line.end) + 1 or len(text)
    return max(low, min(anchor, high))


def _written(text: str, plan: Plan, prefixes: Prefixes) -> Written:
    newline, splices, functions, left_out = newline_of(text), [], 0, 0
    present = {line.prefix for line in live_lines(text)}
    unused = [prefix for prefix in prefixes.readers if prefix not in present]
    lost: set[str] = set()
    for anchor in sorted(plan):
        rows = []
        entries = merged(plan[anchor])
        has_gaps = not all(map(prefixes.cover, {runs for _, runs in entries}))
        for entry, runs in entries:
            # FileCheck wants a directive for each of its prefixes.
            wanted = (prefixes.cover(runs, each) for each in unused if prefixes.readers[each] <= runs)
            chosen = next(filter(None, wanted), None) or prefixes.cover(runs) or ()
            unused = [prefix for prefix in unused if prefix not in chosen]
            entry = _loosened(entry, lost, has_gaps=has_gaps) if has_gaps or lost else entry
            rows += [(f"{prefix}{entry.suffix}:", entry.source) for prefix in chosen]
            functions, left_out = functions + (entry.suffix == LABEL), left_out + (not chosen)
        width = max((len(head) for head, _ in rows), default=0)
        code = text[anchor : anchor + 200]
        indent = code[: len(code) - len(code.lstrip(" \t"))]
        block = "".join([f"{indent}// {head:<{width}} {source}{newline}" for head, source in rows])
        is_unended = anchor == len(text) and not text.endswith("\n")
        splices.append(Splice(anchor, anchor, newline + block.removesuffix(newline) if is_unended else block))
    return Written(spliced(text, splices), functions, left_out)


def _loosened(entry: Entry, lost: set[str], *, has_gaps: bool) -> Entry:
    """Among lines that are left out, a directive can rely on neither its neighbours nor their variables.

    `lost` keeps the variables that are therefore not defined.
    """
    defined = {name for name, colon in _variables.findall(entry.source) if colon}
    (lost.update if has_gaps else lost.difference_update)(defined)
    source = _variables.sub(lambda found: "{{" + ANY_NAME + "}}" if found[1] in lost else found[0], entry.source)
    return Entry("" if has_gaps and entry.suffix in (NEXT, SAME) else entry.suffix, source)


def without_directives(text: str, functions: Sequence[str] = ()) -> str:
    """Remove the directives of these functions, or all."""
    lines = _of_functions(text, functions) if functions else live_lines(text)
    return spliced(text, [replacement(text, line, []) for line in lines])


def _of_functions(text: str, functions: Sequence[str]) -> Iterator[Line]:
    """From a function's label to the next label, less the aliases of the function after it."""
    is_inside: dict[str, bool] = {}
    for line in live_lines(text):
        source = text[line.content : line.end]
        if line.suffix == LABEL:
            is_inside[line.prefix] = any(symbol in functions for symbol in _symbols(source)[:1])
        elif source.startswith(("#[[", "![[")) and ":" in source.partition("]]")[0] and line.suffix != SAME:
            is_inside[line.prefix] = False
        if is_inside.get(line.prefix, bool(is_inside) and list(is_inside.values())[-1]):
            yield line
