"""Cuts a large chunk between its functions, without reading it first, so that workers can share it.

The cuts are a guess, made from the text alone, and so the same for any number of workers. Reading the
pieces proves the guess; if one fails, the chunk is done whole.
"""

import re
from collections import Counter
from collections.abc import Callable

from ...syntax.garbage import collected_after
from ...syntax.lexicon import ANONYMOUS, LEFT_OUT, TRIVIA
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.tree import Chunk, Op, Span
from ...syntax.values import is_function_or_module
from ..ir.scope import Scopes
from ..language.rule_set import RuleSet
from .fixpoint import Fixpoint, Frame, Outcome
from .job import Job, Mapper
from .repeats import Repeat, repeated

PIECE_SIZE = 1 << 16

_symbol_line = regex(r'(?m)^([ \t]*+(?:[\w.]++(?=(?: \w++)*+ @)|"[\w.]*(?:func|module)"))')
_GAP = f"// {LEFT_OUT}\n"


def _cuts(text: str) -> list[int]:
    """Offsets between siblings of the outermost kind that repeats."""
    kinds = list(dict.fromkeys(_symbol_line.findall(text, 0, PIECE_SIZE)))
    for kind in kinds[:4]:
        indentation = kind[: len(kind) - len(kind.lstrip())]
        closing_line = rf"\n{indentation}\}}[^\n{{]*+(?:\{{[^\n]*\}}[^\n{{]*+)?+\n"
        between = regex(rf"{closing_line}(?={TRIVIA}(?<=\n{indentation}){re.escape(kind.lstrip())}[ (])")
        cuts = [found.end() for found in between.finditer(text)]
        if len(cuts) > 2 and cuts[-1] - cuts[0] > 2 * PIECE_SIZE:
            return cuts
    return []


def _is_separable(chunk: Chunk) -> bool:
    """Whether the chunk holds only functions and the like, which know nothing of their neighbours."""
    if chunk.error or chunk.alias_definitions or chunk.resources:
        return False
    return all(chunk.text[op.start] != "%" and (not op.regions or is_function_or_module(op)) for op in chunk.body.ops)


def _may_need_contents(op: Op, rules: RuleSet) -> bool:
    """Whether a rule could tell that `op` has lost the functions in it. One that names the op may read any hole."""
    return any(
        rule.reads_regions or not rule.keeps_regions or any(searcher.name for searcher in searchers)
        for rule, searchers in rules.by_name[op.name]
    )


def _surroundings(chunk: Chunk, offset: int) -> tuple[dict[str, str], list[str]]:
    """What a piece at `offset` can see of the rest: the aliases, and the own text of the ops around it."""
    parent = chunk.op_at(offset)
    around = [parent, *parent.ancestors()] if parent else []
    return chunk.aliases.definitions, [chunk.code[start:end] for op in around for start, end in op.own_spans()]


def rewrite_in_pieces(job: Job, chunk_span: Span, mapper: Mapper) -> Outcome | None:
    """The outcome for a chunk, or None if it must be done whole."""
    # The notes on facts give lines, which the text around the pieces does not know.
    if chunk_span.end - chunk_span.start <= 4 * PIECE_SIZE or (job.explain and job.rules.facts):
        return None
    text, rules = job.text[chunk_span.start : chunk_span.end], job.rules
    cuts = [] if "expected-" in text else _cuts(text)
    if not cuts:
        return None
    first, last = cuts[0], cuts[-1]
    outer_text = text[:first] + _GAP + text[last:]
    outer = read_chunk(outer_text, 0, len(outer_text))
    parent = outer.op_at(first)
    around = [parent, *parent.ancestors()] if parent else []
    if outer.error or "mlirtext:" in outer_text:
        return None
    if any(_may_need_contents(op, rules) for op in around) or not _holds_only_symbols(outer, first):
        return None
    seen_at_first = _surroundings(outer, first)
    fixpoint = Fixpoint(outer, job, chunk_span.start + first, text)
    rest = fixpoint.run()
    head, _, tail = rest.text.partition(_GAP)
    if rest.failed or rest.text.count(_GAP) != 1 or not _holds_only_symbols(fixpoint.chunk, len(head)):
        return None
    # Rules must see the surroundings as they were at first, and then as they become.
    if rest.applied and rules.rules and seen_at_first != _surroundings(fixpoint.chunk, len(head)):
        return None
    frame = Frame(fixpoint.chunk.op_at(len(head)), fixpoint.chunk.aliases)

    @collected_after
    def rewrite_piece(piece: str, end: int) -> Outcome | None:
        chunk = read_chunk(piece, 0, len(piece), frame.parent)
        if not _is_separable(chunk):
            return None
        inner = Fixpoint(chunk, job, chunk_span.start + end, text, frame)
        outcome = inner.run()
        is_sound = not outcome.failed and _is_separable(inner.chunk)
        inner.chunk.discard()
        return outcome if is_sound else None

    functions = list(map(Span, cuts, cuts[1:]))
    # These find their places in the text itself, and so would not stop at `ANONYMOUS`.
    names_symbols = any("@" in searcher.pattern.literals[0] for _, searcher in rules.parts)
    is_textual = job.explain or names_symbols or rules.migrations or rules.renames
    texts, applied = _rewrite_repeats({} if is_textual else repeated(text, functions), rewrite_piece, mapper)
    spans = _joined([function for function in functions if function.start not in texts])
    shift = last - first - len(_GAP)
    findings = [each._replace(offset=each.offset + shift * (each.offset > first)) for each in rest.findings]
    outcomes = list(mapper(lambda span: rewrite_piece(text[span.start : span.end], span.end), spans))
    for span, outcome in zip(spans, outcomes, strict=True):
        if outcome is None:
            return None
        texts[span.start] = outcome.text
        findings += [each._replace(offset=each.offset + span.start) for each in outcome.findings]
        applied.update(outcome.applied)
    applied.update(rest.applied)
    findings.sort(key=lambda finding: finding.offset)
    return Outcome("".join([head, *map(texts.__getitem__, sorted(texts)), tail]), findings, dict(applied))


def _rewrite_repeats(
    groups: dict[str, list[Repeat]], rewrite_piece: Callable[[str, int], Outcome | None], mapper: Mapper
) -> tuple[dict[int, str], Counter[str]]:
    """The new text of each function that is done, by its start, and the count of each rule's rewrites."""
    texts: dict[int, str] = {}
    applied: Counter[str] = Counter()
    mapper = mapper if sum(map(len, groups)) > PIECE_SIZE else map
    outcomes = mapper(lambda anonymous: rewrite_piece(anonymous, groups[anonymous][0].span.end), list(groups))
    for group, outcome in zip(groups.values(), outcomes, strict=True):
        # A finding has a place of its own in each function.
        if outcome and not outcome.findings:
            around_name = outcome.text.split(ANONYMOUS)
            texts.update({span.start: preamble + name.join(around_name) for span, preamble, name in group})
            applied.update({rule: count * len(group) for rule, count in outcome.applied.items()})
    return texts, applied


def _joined(functions: list[Span]) -> list[Span]:
    """Neighbours make one piece, until it has `PIECE_SIZE`."""
    pieces: list[Span] = []
    first = last = -1
    for start, end in functions:
        if start != last or last - first >= PIECE_SIZE:
            pieces += [Span(first, last)] * (first >= 0)
            first = start
        last = end
    return pieces + [Span(first, last)] * (first >= 0)


def _holds_only_symbols(chunk: Chunk, offset: int) -> bool:
    """Whether `offset` lies between the ops of a region from which no value can be seen."""
    parent = chunk.op_at(offset)
    regions = [region for region in parent.regions if region.start < offset < region.end] if parent else [chunk.body]
    return bool(regions) and Scopes(chunk).holds_only_symbols(regions[0])
