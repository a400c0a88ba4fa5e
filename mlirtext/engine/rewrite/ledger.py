"""The changes that one round has taken in, and whether one more can safely join them.

A change that overlaps an earlier one, or rests on an op that one has changed, waits for the next round.
"""

from operator import itemgetter

from ...syntax.tree import Op, Value, lookup
from ...syntax.values import is_function_or_module, key, rename_values
from ..errors import Decline
from ..ir.edits import Edit, Revision, deletion
from ..ir.expectations import Expected
from ..ir.skips import Skips
from ..language.rule_set import Rule, RuleSet
from .placement import following, insertions, without_repeats
from .safety import audit, audit_hoisted, dominates, dropped_doubt, rescued_comments, respell_packs, undefined_results
from .site import Site, Surroundings
from .spelling import newline_at, reindented

NO_CHANGE = "it would change nothing"
_SPAN = itemgetter(0, 1)
_TEXT = itemgetter(2)


class Postponed(Exception):
    """The change cannot be judged until this round's edits are made."""


class Ledger:
    def __init__(self, rules: RuleSet, around: Surroundings) -> None:
        self.rules = rules
        self.around = around
        self.scopes = around.scopes
        self.chunk = around.scopes.chunk
        self.skips = Skips(self.chunk)
        self.expected = Expected(self.chunk.text)
        self.edits: list[Edit] = []
        # Where each change starts, and whose it is.
        self.applied: list[tuple[int, str]] = []
        # The ops with an edit anywhere in their text, and those that a rule has had as its root.
        self.touched: set[Op] = set()
        self._claimed: set[Op] = set()
        self._changed: set[Op] = set()
        self._first: list[Edit] = []
        self._maybe_dead: dict[Op, Rule] = {}

    def close(self) -> list[Edit]:
        """All edits, in order."""
        if self._first:
            self.edits[:0] = reversed(self._first)
            self._first = []
        self.edits.sort(key=_SPAN)
        if self._maybe_dead:
            self._erase_dead()
        return self.edits

    def commit(self, rule: Rule, site: Site) -> str | None:
        """Make the change safe and take it in, or return why not."""
        change, match, text = site.change, site.match, self.chunk.text
        op = match.subject.op
        edits = [edit for edit in change.edits if text[edit[0] : edit[1]] != edit[2]]
        if not (edits or change.renames or change.retypes or change.erased or change.followers or change.hoisted):
            return NO_CHANGE
        if op is None or match.layout.is_part:
            self._take(rule, match.subject.starts[0], rescued_comments(text, edits))
            return None
        others = [subject.op for subject, _ in match.others if subject.op] if match.others else []
        if others and any(other in self.touched or self.is_claimed(other) for other in others):
            raise Postponed
        edits.sort(key=_SPAN)
        renames = list(change.renames)
        if match.layout.has_packs:
            edits, respelled = respell_packs(op, edits, site.fresh)
            spellings = {key(value.name): name for value, name in respelled}
            edits = [(start, end, rename_values(written, spellings)) for start, end, written in edits]
            renames += [pair for pair in respelled if all(pair[0] is not value for value, _ in renames)]
        names = {key(value.name): name for value, name in renames} if renames else {}
        if names:
            edits = _with_renamed_uses(op, edits, names)

        further_up, outside = self._further_up(site) if change.hoisted or change.followers else ([], set())
        lost: list[Value] | None = []
        is_deleted = len(edits) == 1 and not edits[0][2] and edits[0][0] <= op.start and edits[0][1] >= op.end
        if is_deleted and not rule.needs_audit:
            lost = list(op.results)
        elif edits:
            lost = None if rule.needs_audit or change.needs_audit else undefined_results(op, edits)
        if lost is None:
            lost = audit(op, edits, names, change.erased, outside)
        if self.expected and any(self.expected.on(gone.start, gone.end) for gone in change.erased + (op,) * is_deleted):
            return "an `expected-` comment is about an op that would go"
        for gone in change.erased:
            edits.append(deletion(text, gone.start, gone.end))
        if self.chunk.doubts and (word := dropped_doubt(self.chunk, edits)) and word not in match.pattern.literals:
            return f"`{word}` may be another op on the same line"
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
        scope.written += map(_TEXT, edits + further_up)
        if change.names:
            scope.counters.update(change.counters)
            scope.taken.update(change.names)
        # What is in a region that the change leaves alone may change in this round too.
        if rule.keeps_regions and not (
            op.regions and any(a <= each.start < b for each in op.regions for a, b, _ in edits)
        ):
            self._changed.add(op)
        else:
            self._claimed.add(op)
        # Of several ops that follow one definition, the latest comes first.
        self._first += further_up
        self._claimed.update(change.erased)
        self._touch(op, *touched)
        self._take(rule, op.start, edits)
        if others or change.replaced:
            self._maybe_dead.update(dict.fromkeys(others + self._new_producers(change.replaced), rule))
        return None

    def _further_up(self, site: Site) -> tuple[list[Edit], set[str]]:
        """The edits that put ops before the root's parent or after a definition, and the names that they define."""
        change, text = site.change, self.chunk.text
        edits, names = [], set()
        if change.hoisted:
            parent = site.op.parent
            is_outermost = site.op.region is self.chunk.body
            if parent is None or is_outermost or is_function_or_module(parent):
                raise Decline("there is no place before its parent from which values can be seen")
            lines = without_repeats(change.hoisted, {})
            names |= audit_hoisted(parent, lines)
            newline = newline_at(text, parent.start)
            edits += insertions(parent, [reindented(line, site.newline, newline) for line in lines], (), newline)
        for value, ops in change.followers:
            if value.op is not None and (value.op in self._claimed or value.op in change.erased):
                raise Postponed
            edits.append(following(value, ops, site.newline))
            names |= {key(line.partition(" =")[0]) for line in ops}
        return edits, names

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
        replaced = Revision(sorted(own, key=_SPAN))
        replacements = dict(renames)
        edits = []
        for value in dict.fromkeys(
            [*replacements, *lost, *(result for gone in change.erased for result in gone.results)]
        ):
            if self.scopes.of(value.region).is_written(value.name):
                raise Postponed
            for use in self.scopes.uses(value):
                if replaced.removes(use.offset):
                    continue
                if value not in replacements:
                    raise Decline(f"`{use.name}` is still used by `{use.op.name}`")
                if use.op is not op and self.is_claimed(use.op):
                    raise Postponed
                name = replacements[value]
                meant = lookup(value.region, name)
                if lookup(use.op.region, name) is not meant or (
                    meant and meant.op is not op and not dominates(meant, use.op) and dominates(value, use.op)
                ):
                    raise Decline(f"`{name}` cannot be seen where `{use.op.name}` uses `{use.name}`")
                edits.append((use.offset, use.offset + len(use.name), name))
                touched.append(use.op)
        if not change.retypes:
            return edits
        from .retyping import retype_edits

        for owner, edit in retype_edits(change.retypes, self.around):
            if owner is not op and (
                owner in self._claimed or owner in self._changed or (owner in self.touched and not owner.regions)
            ):
                raise Postponed
            if not replaced.removes(edit[0]) and edit not in edits:
                edits.append(edit)
                touched.append(owner)
        return edits

    def postpone(self, op: Op) -> None:
        """Leave `op`, and all in it, for the next round."""
        self._claimed.add(op)

    def is_claimed(self, op: Op) -> bool:
        """Whether this round has changed `op` or an op around it."""
        if op in self._changed:
            return True
        current: Op | None = op
        while current is not None and self._claimed:
            if current in self._claimed:
                return True
            current = current.region.op
        return False

    def _touch(self, *ops: Op) -> None:
        for op in ops:
            current: Op | None = op
            while current is not None and current not in self.touched:
                self.touched.add(current)
                current = current.region.op

    def _take(self, rule: Rule, offset: int, edits: list[Edit]) -> None:
        self.edits += edits
        self.applied.append((offset, rule.name))

    def _new_producers(self, ops: tuple[Op, ...]) -> list[Op]:
        """The ops that an earlier round wrote to feed `ops`."""
        history = self.around.history
        if not history.revisions:
            return []
        producers = [value.op for op in ops for value in self.scopes.operands(op) if value and value.op]
        return [producer for producer in producers if history.origin(producer.name_start)[1]]

    def _erase_dead(self) -> None:
        """Erase the pure producers that this round has left without a use, last first."""
        revision, text = Revision(self.edits), self.chunk.text
        dead: set[Op] = set()
        pending = sorted(self._maybe_dead.items(), key=lambda pair: pair[0].start)
        while pending:
            op, rule = pending.pop()
            if op in dead or op.regions or not op.results or not self.rules.is_pure(op.name) or self.is_claimed(op):
                continue
            scope = self.scopes.of(op.region)
            if any(scope.is_written(result.name) for result in op.results):
                continue
            uses = (use for result in op.results for use in self.scopes.uses(result))
            if not all(use.op in dead or revision.removes(use.offset) for use in uses):
                continue
            is_kept = self.skips.cover(op.start, (rule.name, rule.origin)) or self.expected.on(op.start, op.end)
            if not is_kept and not dropped_doubt(self.chunk, [(op.start, op.end, "")]):
                dead.add(op)
                pending += [(producer, rule) for producer in self._new_producers((op,))]
        deletions = Revision(sorted((op.start, op.end, "") for op in dead))
        self.edits = [edit for edit in self.edits if edit[0] == edit[1] or not deletions.removes(edit[0])]
        starts = {edit[0] for edit in self.edits}
        for op in dead:
            # Text inserted beside the op's line needs that line to stay.
            edit = deletion(text, op.start, op.end)
            self.edits += rescued_comments(text, [(op.start, op.end, "") if op.end in starts else edit])
        self.edits.sort(key=_SPAN)


def _with_renamed_uses(op: Op, edits: list[Edit], names: dict[str, str]) -> list[Edit]:
    """Text that the change writes inside the op's regions may use a value that it also replaces."""

    def is_inside(offset: int) -> bool:
        return any(region.start < offset < region.end for region in op.regions)

    return [(start, end, rename_values(text, names) if is_inside(start) else text) for start, end, text in edits]
