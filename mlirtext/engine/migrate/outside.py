"""Accounts for the mentions that no rule gets to see: those in text that cannot be read, and pieces of names."""

from collections.abc import Collection, Iterator

from ...syntax.filecheck import Directives, Line
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ..ir.skips import Skips
from ..language.rule_set import RuleSet
from ..rewrite.change import Finding
from .counts import Mentions, report_of
from .pieces import Piece, pieces_of_name

_UNREAD = "the text around it cannot be read as MLIR"
_goes_on_as_ir = regex(r"[ (\[]*+(?:[%@<{]|\w++ ?+\(?+[%@])|[ (]*+\[\[").match


def in_unread_text(text: str, rules: RuleSet) -> tuple[Mentions, list[Finding]]:
    """Each mention is judged by its own line, and is left if a migration would change that."""
    skips, reports = Skips(read_chunk(text, 0, len(text))), {}
    for rename, (start, end, _) in rules.renamer.edits(text, skips):
        reports[start] = report_of(rename.name, text[start:end], start, _UNREAD)
    for name, offset in list(rules.mentions.find(text)):
        if not rules.exempts(skips, name, offset) and (rule := _changing_rule(text, name, offset, rules)):
            reports[offset] = report_of(rule, name, offset, _UNREAD)
    current = sum(offset not in reports for _, offset in rules.mentions.every(text))
    return Mentions(0, current, len(reports)), [reports[offset] for offset in sorted(reports)]


def _changing_rule(text: str, name: str, offset: int, rules: RuleSet) -> str:
    from .comments import MAX_MENTIONS, File
    from .mentions import Mention
    from .recognition import migrations_of
    from .verdicts import Age, judge

    start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset)
    line = text[start : end if end >= 0 else None].rstrip().replace("\t", " ")
    if retiring := [forms.rule.name for forms in migrations_of(name, rules) if forms.is_retired]:
        return retiring[0]
    if len(line) > 10 * MAX_MENTIONS:
        return ""
    file, at = File(line, rules), offset - start
    if comment := file.comment_at(line, at):
        mention = file.mention(line, [comment], name, at)
    else:
        mention = Mention(line.lstrip(), at - line.index(line.lstrip()), name, is_directive=False, may_go_on=False)
    verdict = judge(mention, rules) if mention else None
    return verdict.rule if verdict and verdict.is_surely_old and verdict.least_age == Age.CURRENT else ""


def stale_pieces(text: str, file_text: str, rules: RuleSet, applied: Collection[str]) -> list[Finding]:
    """Reports on the pieces of the names that the `applied` renames and migrations have changed in `text`."""
    directives, reports = Directives(file_text), dict[int, Finding]()
    for rule, name, new in _changed_names(text, rules, applied):
        for line, piece in pieces_of_name(text, name, directives):
            # The piece may be a whole name that is renamed too, as `my.loop` is beside `my.loop.yield`.
            renamed = piece if piece.is_in_a_regex else piece._replace(word=rules.renamer.renamed(piece.word))
            if not renamed.fits(new) if new else _is_stale(text, line, piece, name, directives, rules):
                reason = f"it may stand for `{name}`, and would then no longer match"
                reports.setdefault(piece.start, report_of(rule, text[piece.start : piece.end], piece.start, reason))
    skips = Skips(read_chunk(text, 0, len(text))) if reports and "mlirtext:" in text else None
    return [report for offset, report in sorted(reports.items()) if not (skips and skips.cover_any(offset))]


def _changed_names(text: str, rules: RuleSet, applied: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """The rule, the old name and, for a rename, the new one."""
    if any(rename.name in applied for rename in rules.renames):
        yield from dict.fromkeys(
            (each.name, text[start:end], new) for each, (start, end, new) in rules.renamer.edits(text)
        )
    for name, pairs in rules.migrations.items():
        rule = next((rule for rule, searcher in pairs if rule.name in applied), None)
        if rule and name in text:
            yield rule.name, name, ""


def _is_stale(text: str, line: Line, piece: Piece, name: str, directives: Directives, rules: RuleSet) -> bool:
    """Whether a migration would change the directive, or leave it, if it had the whole name in the piece's place."""
    from .comments import File
    from .recognition import migrations_of
    from .verdicts import judge

    if piece.word in rules.migrations or not piece.word.endswith(name.partition(".")[2]):
        return False
    retiring = [forms.rule.migration for forms in migrations_of(name, rules) if forms.is_retired]
    if retiring and not any(piece.fits(form.name or "") for each in retiring if each for form in each.current):
        return True
    # The word may be of another language, as in Verilog's `module Top(`.
    if piece.is_in_a_regex or not _goes_on_as_ir(text, piece.end):
        return False
    lines = directives.with_continuations(text, line)
    start = text.rfind("\n", 0, lines[0].start) + 1
    whole = text[start : piece.start] + name + text[piece.end : lines[-1].end]
    first = directives.line_at(whole, 0)
    if first is None or len(whole) > 2000:
        return False
    mention = File(whole, rules).mention(whole, directives.with_continuations(whole, first), name, piece.start - start)
    if mention is None:
        return False
    verdict = judge(mention, rules, is_beside_old=True)
    rest = piece.word + mention.plain[mention.offset + len(name) :]
    return bool(verdict.reason) or (verdict.plain is not None and rest not in verdict.plain)
