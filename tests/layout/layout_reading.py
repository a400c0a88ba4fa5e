"""Reads the layouts out of a text, so that texts can be compared whatever their names and spacing."""

import re

import mlirtext

LAYOUT = r"(?:#xegpu\.slice<)*#xegpu\.layout<[^<>]*>(?:,dims=\[[^\]]*\]>)*"
FIELD_ORDER = ["sg_layout", "sg_data", "inst_data", "lane_layout", "lane_data", "order"]


def layouts_in(text):
    """Each `key = layout`, and each descriptor's shape with its layout, without spaces."""
    text = re.sub(r"\s+", "", text)
    text = re.sub(
        r"(?<=#xegpu\.layout<)[^<>]*",
        lambda fields: ",".join(
            sorted(re.findall(r"\w+=\[[^\]]*\]", fields[0]), key=lambda f: FIELD_ORDER.index(f.partition("=")[0]))
        ),
        text,
    )
    keyed = re.findall(rf"((?:input_|target_)?layout(?:_\w+)?)=({LAYOUT})", text)
    typed = re.findall(rf"tensor_desc<(\w+),(?:#xegpu\.\w+_attr<[^<>]*>,)?({LAYOUT})>", text)
    return sorted(keyed) + typed


def statements(text):
    """For each stretch of an op's own text, in order: the op's name, or `}` after a region, and its layouts."""
    found = []
    for op in mlirtext.parse(text).walk():
        for index, (start, end) in enumerate(op.own_spans()):
            resolved = op.region.chunk.aliases.resolve(text[start:end])
            found.append((start, "}" if index else op.name, layouts_in(resolved)))
    return [(name, layouts) for _, name, layouts in sorted(found)]


def by_op(text):
    """For each op that has any, its name and all its layouts, in whichever form it is written."""
    found = []
    for op in mlirtext.parse(text).walk():
        # The reference build of LLVM 24 does not yet convert what a loop starts with or a region yields.
        if op.name == "xegpu.convert_layout" and {use.op.name for use in op.results[0].uses} & {"scf.for", "scf.yield"}:
            continue
        own = op.region.chunk.aliases.resolve(" ".join(text[start:end] for start, end in op.own_spans()))
        if (layouts := sorted(set(layouts_in(own)))) and not op.name.endswith(("yield", "condition")):
            found.append((op.name, layouts))
    return found
