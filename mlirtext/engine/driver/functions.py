"""Rewrites the functions of a large chunk in batches, which workers can share and which are freed one by one.

The result is that of rewriting the whole chunk at once. Where a rule could tell the difference, because it looks
into a module or changes what is around the functions, this gives up and the chunk is done whole.
"""

import gc
from collections.abc import Callable
from typing import Any

from ...syntax import tree
from ...syntax.garbage import collect_leftovers
from ...syntax.values import is_function_or_module
from ...tuples import NamedTuple
from ..errors import RunFailure, TypesDisagree
from ..ir.edits import Edit
from ..ir.module import Module
from ..ir.nodes import BEFORE, Region
from ..ir.reader import nodes_in, read
from .job import Mapper
from .report import Report

BATCH_SIZE = 1 << 15
_LEAST_BATCHES = 8

# Runs the stages on a region, and gives its edits.
Run = Callable[[Region, Report], list[Edit]]


class _News(NamedTuple):
    """What a worker's copy of the module has learnt."""

    needs_check: bool
    knows_callers: bool
    changes_references: bool


def rewrite_apart(module: Module, run: Run, report: Report, mapper: Mapper) -> list[Edit] | None:
    """The edits, or None if the chunk must be done whole. `module` is then of no further use."""
    batches: list[tuple[Region, list[tree.Op]]] = []
    _read_around_functions(module.body, batches)
    if len(batches) < _LEAST_BATCHES:
        return None

    def attempt(region: Region) -> tuple[list[Edit], Report, _News] | None:
        own = report.branch()
        try:
            edits = run(region, own)
        except (RunFailure, TypesDisagree):
            return None
        return (
            None
            if module.is_stale
            else (edits, own, _News(module.needs_check, module.knows_callers, module.new_references is not None))
        )

    def rewrite_batch(batch: tuple[Region, list[tree.Op]]) -> tuple[list[Edit], Report, _News] | None:
        collect_leftovers()
        around, functions = batch
        region = Region(around.source, around.op, None, around.scope)
        region.is_sealed = True
        read(region, functions)
        result = attempt(region)
        module.forget_ops()
        has_same_functions = not region.erased and all(node.place < BEFORE for node in nodes_in(region))
        return result if has_same_functions and not around.scope.given else None

    outside = attempt(module.body)
    if outside is None or outside[0] or outside[1].stopped != report.stopped:
        return None
    results = [outside]
    # Collections would otherwise go through the whole tree, and in a worker make it copy the parent's memory.
    is_ours = not gc.get_freeze_count()
    gc.freeze()
    try:
        for result in mapper(rewrite_batch, batches):
            if result is None:
                return None
            results.append(result)
    finally:
        if is_ours:
            gc.unfreeze()
    news = _News(*map(any, zip(*(each for _, _, each in results), strict=True)))
    if news.knows_callers and news.changes_references:
        return None
    module.needs_check = news.needs_check
    for _, own, _ in results:
        report.merge(own)
    return sorted([edit for edits, _, _ in results for edit in edits], key=lambda edit: edit[0])


def is_worth_splitting(chunk: tree.Chunk) -> bool:
    size = chunk.end - chunk.start
    return size > _LEAST_BATCHES * BATCH_SIZE and sum(map(len, _functions(chunk.body))) >= _LEAST_BATCHES


def _holds_only_symbols(region: tree.Region) -> bool:
    text = region.chunk.text
    return not region.labels and not region.arguments and all(text[op.start] != "%" for op in region.ops)


def _is_container(op: tree.Op) -> bool:
    return op.end - op.start > 2 * BATCH_SIZE and len(op.regions) == 1 and _holds_only_symbols(op.regions[0])


def _functions(region: tree.Region) -> list[list[tree.Op]]:
    """Those in a region, and in each large module in it."""
    functions = (
        [op for op in region.ops if op.regions and is_function_or_module(op)] if _holds_only_symbols(region) else []
    )
    return [functions, *(inner for op in functions if _is_container(op) for inner in _functions(op.regions[0]))]


def _read_around_functions(region: Region, batches: list[tuple[Region, list[tree.Op]]]) -> None:
    source = region.source
    others: list[Any] = [*source.chunk.alias_definitions] if source is source.chunk.body else []
    containers, size = [], BATCH_SIZE
    for op in source.ops:
        if not (op.regions and is_function_or_module(op)):
            others.append(op)
        elif _is_container(op):
            others.append(op)
            containers.append(op)
        else:
            if size >= BATCH_SIZE:
                batches.append((region, []))
                size = 0
            batches[-1][1].append(op)
            size += op.end - op.start
    region.is_sealed = True
    read(region, sorted(others, key=lambda each: each.start))
    for node in nodes_in(region):
        if node.home in containers:
            _read_around_functions(node.regions[0], batches)
