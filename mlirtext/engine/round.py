"""One pass over a chunk: try the rules on each op, and gather the edits that do not get in each other's way.

Ops are tried in source order, parents first, and the earliest rule that applies wins. A change that
overlaps an earlier one, or rests on an op that one has changed, waits for the next round.
"""

from ..syntax.diagnostics import PastLimit, Unreadable
from ..syntax.tree import Chunk, Op
from ..syntax.values import Value, key, lookup, rename_values
from .annotations import Expected, Skips
from .change import Change, Finding
from .edits import Edit, History, Revision, deletion
from .errors import Decline
from .failures import rule_failure
from .retyping import retype_edits
from .rules import Candidates, Rule, RuleSet
from .safety import audit, dominates, rescued_comments, respell_packs, surely_defines_results
from .scope import Scopes
from .search import Match, Searcher
from .site import Site, Surroundings
from .subject import Subject


class _Postponed(Exception):
    """The change cannot be judged until this round's edits are made."""


class Round:
    def __init__(
        self, chunk: Chunk, rules: RuleSet, history: History, whole_text: str, *, explain: bool
    ) -> None:
        self.chunk = chunk
        self.rules = rules
        self.explain = explain
        self.scopes = Scopes(chunk)
        self.around = Surroundings(self.scopes, history, whole_text)
        self.skips = Skips(chunk)
        self.expected = Expected(chunk.text)
        self.edits: list[Edit] = []
        # Where each change starts, and whose it is.
        self.applied: list[tuple[int, str]] = []
        # What the rules reported, on ops that changed and on ops that did not.
        self.settled: list[Finding] = []
        self.standing: list[Finding] = []
        self.notes: dict[int, list[Finding]] = {}
        self._claimed: set[Op] = set()
        self._touched: set[Op] = set()
        self._maybe_dead: dict[Op, Rule] = {}

    def run(self) -> list[Edit]:
        """The round's edits, in order."""
        rules = self.rules
        by_name, for_any_name = rules.by_name, rules.for_any_name
        if for_any_name:
            candidates = self.chunk.ops
        else:
            candidates = [op for op in self.chunk.ops if op.name in by_name]
        done_until = 0
        for op in candidates:
            if op.start >= done_until and op not in self._touched and not self._is_claimed(op):
                if self._try_rules(op, by_name.get(op.name, for_any_name)):
                    done_until = op.end
        if rules.parts and not self.edits:
            self._try_parts()
        # Renames come last, so that a migration can match an op by the name that it is about to lose.
        if rules.renames and not self.edits:
            self._rename()
        self.edits.sort(key=_span)
        if self._maybe_dead:
            self._erase_dead()
        return self.edits

    def _try_rules(self, op: Op, candidates: Candidates) -> bool:
        """Whether the op was changed, or is to be looked at again."""
        subject, scopes = Subject.of(op), self.scopes
        for rule, searchers in candidates:
            if self.skips and self.skips.cover(op.start, (rule.name, rule.origin)):
                self._note(subject, rule, "skipped", "a `mlirtext: skip` comment exempts it")
                continue
            try:
                for searcher in searchers:
                    if searcher.producer and scopes.results_of(searcher.producer).isdisjoint(subject.parts):
                        continue
                    if match := searcher.match(subject, scopes):
                        break
                else:
                    if self.explain:
                        self._note_mismatch(subject, rule, searchers)
                    continue
                outcome = self._apply(rule, match)
            except _Postponed:
                return True
            except PastLimit:
                raise
            except Exception as error:
                raise rule_failure(error, rule, op.name_start) from error
            if outcome is not None:
                return outcome
        return False

    def _apply(self, rule: Rule, match: Match) -> bool | None:
        """True if the rule changed the text, False if it reported an error, None to try the next."""
        change = Change()
        site = Site(match, self.around, change)
        try:
            reason = rule.body(site, *match.holes)
            if reason is None and rule.edits and not (change.findings and _has_error(change)):
                site.finish()
                reason = self._commit(rule, site)
                if reason is None:
                    self.settled += [finding._replace(rule=rule.name) for finding in change.findings]
                    self._note(match.subject, rule, "applied", "")
                    return True
        except PastLimit:
            raise
        except (Decline, Unreadable) as declined:
            reason = str(declined)
        if reason is not None:
            self._note(match.subject, rule, "declined", reason)
            return None
        self.standing += [finding._replace(rule=rule.name) for finding in change.findings]
        return False if _has_error(change) else None

    def _commit(self, rule: Rule, site: Site) -> str | None:
        """Make the change safe and take it in, or return why not."""
        change, match, text = site.change, site.match, self.chunk.text
        op = match.subject.op
        edits = [edit for edit in change.edits if text[edit[0] : edit[1]] != edit[2]]
        if not (edits or change.renames or change.retypes or change.erased):
            return "it would change nothing"
        if op is None or match.layout.is_part:
            self._take(rule, match.subject.starts[0], rescued_comments(text, edits))
            return None
        others = [subject.op for subject, _ in match.others if subject.op]
        if any(other in self._touched or self._is_claimed(other) for other in others):
            raise _Postponed
        edits.sort(key=_span)
        renames = list(change.renames)
        if match.layout.has_packs:
            edits, respelled = respell_packs(op, edits, site.fresh)
            renames += [pair for pair in respelled if all(pair[0] is not value for value, _ in renames)]
        names = {key(value.name): name for value, name in renames}
        if names:
            edits = _with_renamed_uses(op, edits, names)

        lost: list[Value] = []
        is_deleted = len(edits) == 1 and not edits[0][2] and edits[0][0] <= op.start and edits[0][1] >= op.end
        if is_deleted and not rule.needs_audit:
            lost = list(op.results)
        elif edits and (rule.needs_audit or change.needs_audit or not surely_defines_results(op, edits)):
            lost = audit(op, edits, names, change.erased)
        if self.expected and any(
            self.expected.on(gone.start, gone.end) for gone in change.erased + (op,) * is_deleted
        ):
            return "an `expected-` comment is about an op that would go"
        edits += [deletion(text, gone.start, gone.end) for gone in change.erased]
        touched = [*change.erased]
        if lost or renames or change.erased or change.retypes:
            edits += self._edits_elsewhere(rule, site, edits, renames, lost, touched)
        if self.skips and any(
            self.skips.cover(edit[0], (rule.name, rule.origin)) and edit[1] > edit[0] for edit in edits
        ):
            return "it would change an op that a `mlirtext: skip` comment exempts"
        if change.erased or text.find("//", op.start, op.end) >= 0:
            edits = rescued_comments(text, edits)

        scope = self.scopes.of(op.region)
        scope.written += [edit[2] for edit in edits]
        if change.names:
            scope.counters.update(change.counters)
            scope.taken.update(change.names.values())
        self._claimed.add(op)
        self._claimed.update(change.erased)
        self._touch(op, *touched)
        self._take(rule, op.start, edits)
        if others or change.replaced:
            self._maybe_dead.update(dict.fromkeys(others + self._new_producers(change.replaced), rule))
        return None

    def _edits_elsewhere(
        self,
        rule: Rule,
        site: Site,
        own: list[Edit],
        renames: list[tuple[Value, str]],
        lost: list[Value],
        touched: list[Op],
    ) -> list[Edit]:
        """The edits to other ops that use a value of the change. Those ops are added to `touched`."""
        op, change = site.op, site.change
        replaced = Revision(sorted(own, key=_span))
        replacements = dict(renames)
        edits = []
        for value in dict.fromkeys(
            [*replacements, *lost, *(result for gone in change.erased for result in gone.results)]
        ):
            if self.scopes.of(value.region).is_written(value.name):
                raise _Postponed
            for use in self.scopes.uses(value):
                if replaced.removes(use.offset):
                    continue
                if value not in replacements:
                    raise Decline(f"`{use.name}` is still used by `{use.op.name}`")
                if use.op is not op and self._is_claimed(use.op):
                    raise _Postponed
                name = replacements[value]
                meant = lookup(value.region, name)
                if lookup(use.op.region, name) is not meant or (
                    meant and meant.op is not op and not dominates(meant, use.op) and dominates(value, use.op)
                ):
                    raise Decline(f"`{name}` cannot be seen where `{use.op.name}` uses `{use.name}`")
                edits.append((use.offset, use.offset + len(use.name), name))
                touched.append(use.op)
        for owner, edit in retype_edits(change.retypes, self.around) if change.retypes else ():
            if owner is not op and (owner in self._claimed or (owner in self._touched and not owner.regions)):
                raise _Postponed
            if not replaced.removes(edit[0]) and edit not in edits:
                edits.append(edit)
                touched.append(owner)
        return edits

    def _is_claimed(self, op: Op) -> bool:
        """Whether this round has changed `op` or an op around it."""
        current: Op | None = op
        while current is not None and self._claimed:
            if current in self._claimed:
                return True
            current = current.region.op
        return False

    def _touch(self, *ops: Op) -> None:
        for op in ops:
            current: Op | None = op
            while current is not None and current not in self._touched:
                self._touched.add(current)
                current = current.region.op

    def _take(self, rule: Rule, offset: int, edits: list[Edit]) -> None:
        self.edits += edits
        self.applied.append((offset, rule.name))

    def _new_producers(self, ops: tuple[Op, ...]) -> list[Op]:
        """The ops that an earlier round wrote to feed `ops`."""
        history = self.around.history
        if not history.revisions:
            return []
        producers = [use.value.op for op in ops for use in op.operands if use.value and use.value.op]
        return [producer for producer in producers if history.origin(producer.name_start)[1]]

    def _erase_dead(self) -> None:
        """Erase the pure producers that this round has left without a use, last first."""
        revision, text = Revision(self.edits), self.chunk.text
        dead: set[Op] = set()
        pending = sorted(self._maybe_dead.items(), key=lambda pair: pair[0].start)
        while pending:
            op, rule = pending.pop()
            if (
                op in dead
                or op.regions
                or not op.results
                or not self.rules.is_pure(op.name)
                or self._is_claimed(op)
            ):
                continue
            scope = self.scopes.of(op.region)
            if any(scope.is_written(result.name) for result in op.results):
                continue
            uses = (use for result in op.results for use in self.scopes.uses(result))
            if not all(use.op in dead or revision.removes(use.offset) for use in uses):
                continue
            if not self.skips.cover(op.start, (rule.name, rule.origin)) and not self.expected.on(
                op.start, op.end
            ):
                dead.add(op)
                pending += [(producer, rule) for producer in self._new_producers((op,))]
        deletions = Revision(sorted((op.start, op.end, "") for op in dead))
        self.edits = [edit for edit in self.edits if edit[0] == edit[1] or not deletions.removes(edit[0])]
        starts = {edit[0] for edit in self.edits}
        for op in dead:
            # Text inserted beside the op's line needs that line to stay.
            edit = deletion(text, op.start, op.end)
            self.edits += rescued_comments(text, [(op.start, op.end, "") if op.end in starts else edit])
        self.edits.sort(key=_span)

    def _try_parts(self) -> None:
        for rule, searcher in self.rules.parts:
            for subject in self._subjects_with(searcher):
                if self.skips and self.skips.cover(subject.starts[0], (rule.name, rule.origin)):
                    continue
                try:
                    for match in searcher.parts(subject, self.scopes.aliases):
                        self._apply(rule, match)
                except PastLimit:
                    raise
                except Exception as error:
                    raise rule_failure(error, rule, subject.starts[0]) from error
            # Parts of different rules may overlap, so each rule has its own round.
            if self.edits:
                return

    def _subjects_with(self, searcher: Searcher) -> list[Subject]:
        """The ops, block labels and alias definitions in which a part's leading literal occurs."""
        chunk, literal = self.chunk, searcher.pattern.literals[0]
        spans: dict[tuple[int, int], Op | None] = {}
        offset = chunk.text.find(literal)
        while offset >= 0:
            op = chunk.op_at(offset)
            region = op and next(
                (region for region in op.regions if region.start < offset < region.end), None
            )
            if op and not region:
                spans[op.start, op.end] = op
            else:
                others = (
                    region.labels
                    if region
                    else [(alias.start, alias.end) for alias in chunk.alias_definitions]
                )
                spans.update({(start, end): None for start, end in others if start <= offset < end})
            offset = chunk.text.find(literal, offset + 1)
        return [Subject(chunk.text, start, end, op) for (start, end), op in spans.items()]

    def _rename(self) -> None:
        for rename, edit in self.rules.renamer.edits(self.chunk.text):
            if not self.skips.cover(edit[0], ("rename", rename.old, rename.origin)):
                self.edits.append(edit)
                self.applied.append((edit[0], rename.name))

    def _note(self, subject: Subject, rule: Rule, verdict: str, reason: str) -> None:
        if self.explain:
            start = subject.op.name_start if subject.op else subject.starts[0]
            length = len(subject.op.name) + 2 * subject.op.is_generic if subject.op else 1
            message = f"`{rule.name}` {verdict}" + (f": {reason}" if reason else "")
            self.notes.setdefault(start, []).append(Finding("note", message, start, length, rule=rule.name))

    def _note_mismatch(self, subject: Subject, rule: Rule, searchers: list[Searcher]) -> None:
        self._note(
            subject,
            rule,
            "does not match",
            max(each.complaint(subject, self.scopes) for each in searchers)[1],
        )


def _span(edit: Edit) -> tuple[int, int]:
    return edit[:2]


def _has_error(change: Change) -> bool:
    return any(finding.severity == "error" for finding in change.findings)


def _with_renamed_uses(op: Op, edits: list[Edit], names: dict[str, str]) -> list[Edit]:
    """Text that the change writes inside the op's regions may use a value that it also replaces."""

    def is_inside(offset: int) -> bool:
        return any(region.start < offset < region.end for region in op.regions)

    return [
        (start, end, rename_values(text, names) if is_inside(start) else text) for start, end, text in edits
    ]
