"""Sets the attributes of the corpus's ops in the custom form, and compares with the generic form."""

import json
import re
from collections import defaultdict
from typing import NamedTuple

from references import print_each, texts_in
from rewriting import load, rule

import mlirtext
from mlirtext.dialects.table import UPSTREAM

LOCAL, GENERIC = "--mlir-print-local-scope", "--mlir-print-op-generic"
LARGEST_CHUNK = 40000
_MEMOIZED = re.compile(r"(, )?linalg\.memoized_indexing_maps = \[.*?>\](?(1)|(, )?)")


class Host(NamedTuple):
    """A chunk as mlir-opt prints it in both forms, and which of its ops of some name is meant."""

    texts: tuple[str, str]
    number: int
    value: str | None


def printed(texts, *flags):
    return [text if text.strip() else "" for _, text in print_each("mlir-opt-22", texts, LOCAL, *flags, batch=400)]


def ops_by_name(text):
    found = defaultdict(list)
    for op in mlirtext.parse(text).walk():
        found[UPSTREAM.declaration(op.name).name].append(op)
    return found


def hosts(is_wanted):
    """For each attribute of each op: the smallest host without it, and those with its first few values."""
    chunks = [chunk for text in texts_in("corpus/llvm").values() for chunk in text.split("// -----")]
    chunks = ["".join(line for line in each.splitlines(True) if not line.lstrip().startswith("//")) for each in chunks]
    customs = sorted(
        {each for each in printed([each for each in chunks if len(each) < LARGEST_CHUNK]) if each}, key=len
    )
    found = defaultdict(dict)
    for texts in zip(customs, printed(customs, GENERIC), strict=True):
        if not texts[1]:
            continue
        # A cache of other attributes, which only the generic form prints.
        texts = texts[0], _MEMOIZED.sub("", texts[1])
        in_custom, in_generic = map(ops_by_name, texts)
        for name, ops in in_custom.items():
            declaration = UPSTREAM.declaration(name)
            if declaration.syntax and is_wanted(name) and len(ops) == len(in_generic[name]):
                for number, op in enumerate(in_generic[name]):
                    entries = op.attributes
                    for part in declaration.attributes:
                        known, value = found[name, part.name], entries.get(part.name)
                        if value is None or len(known.keys() - {None}) < 3:
                            known.setdefault(value, Host(texts, number, value))
    return found


def only_at(name, host, form):
    """The text with a skip comment on every other op of that name, and the line of the one that is meant."""
    text, ops = host.texts[form], ops_by_name(host.texts[form])[name]
    lines, meant = text.splitlines(True), ops[host.number]
    for op in ops:
        if op is not meant and op.start not in [each.start for each in meant.ancestors()]:
            lines[op.line - 1] = "// mlirtext: skip\n" + lines[op.line - 1]
    return "".join(lines)


def faults(found):
    """The cases in which `set` gives another op in the custom form than in the generic one, and the number tried."""
    cases = []
    for (name, attribute), by_value in found.items():
        if by_value.keys() == {None}:
            continue
        match = f"op {name}({attribute} = $x)"
        reading = load(rule('warning "${x}"', match=match))
        texts, plain = {}, {}
        for value, host in by_value.items():
            texts[value] = [only_at(name, host, form) for form in (0, 1)]
            said = mlirtext.rewrite(texts[value][1], reading).diagnostics
            plain[value] = said[-1].message if said else value
        for new in by_value.keys() | {None}:
            # The names of values differ between the forms.
            if "%" in (plain.get(new) or ""):
                continue
            rules = load(rule(f"set x = {'none' if new is None else json.dumps(plain[new])}", match=match))
            for old in by_value:
                custom, generic = (mlirtext.rewrite(text, rules).text for text in texts[old])
                if custom != texts[old][0] and (generic != texts[old][1] or old == new):
                    cases.append(((name, attribute, old, new), custom, generic))
    ours, theirs = (
        [_MEMOIZED.sub("", text) for text in printed([case[form] for case in cases], GENERIC)] for form in (1, 2)
    )
    return [(*case, mine) for case, mine, right in zip(cases, ours, theirs, strict=True) if mine != right], len(cases)
