"""Changes a test's text until its directives are true of the outputs that it was given. It starts no program."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..check.directives import dead_directives
from ..syntax.comparison import Alignment
from ..syntax.diagnostics import Diagnostic, Locator, Severity, Unreadable
from ..syntax.filecheck import Line
from ..syntax.garbage import uninterrupted
from ..tuples import NamedTuple
from .editing import Entry, Prefixes, Splice, merged, replacement, spliced
from .matching import Check, Directive, Matched, Settings, directives_of, live_lines, match
from .mending import Mend, mend, unchanged
from .searching import Stuck
from .spelling import line_around
from .strength import idle_nots
from .writing import Written, without_directives, write_missing, write_whole

# A mend may move or add directives, and so change what others match.
_MOST_ROUNDS = 3


class Wishes(NamedTuple):
    """Which directives to write anew: all, or those of some `functions`. `only_mends` writes none at all."""

    anew: bool = False
    functions: tuple[str, ...] = ()
    only_mends: bool = False


class GivenUp(Exception):
    """The arguments are diagnostics that say why the test stays as it is."""


@lru_cache(maxsize=32)
def _matched(text: str, settings: Settings, output: str) -> tuple[list[Directive], Matched]:
    directives = directives_of(text, settings)
    return directives, match(directives, output, settings)


def holds(text: str, checks: Sequence[Check]) -> bool:
    try:
        return all(_matched(text, check.settings, check.output)[1].holds for check in checks)
    except Unreadable:
        return False


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Revision:
    """`text` is the test so far, and `done` says what was done to it.

    `not_run` has the prefixes of each FileCheck that has no output here. Nothing would show that a change to their
    directives is right, so none is made.
    """

    def __init__(self, path: str, text: str, checks: list[Check], not_run: Sequence[tuple[str, ...]] = ()) -> None:
        self.path, self.original, self.text, self.checks, self.not_run = path, text, text, checks, not_run
        self.prefixes = Prefixes([*(check.settings.options.prefixes for check in checks), *not_run])
        self.diagnostics: list[Diagnostic] = []
        self.done: list[str] = []

    @uninterrupted
    def make(self, wishes: Wishes) -> None:
        """Raises `GivenUp`."""
        try:
            if wishes.anew or wishes.functions:
                self.text = without_directives(self.text, wishes.functions)
            if not holds(self.text, self.checks):
                self._mend()
            # If a test's only directives are misspelt, it needs no others.
            dead = () if live_lines(self.text) or wishes.anew else dead_directives(self.text)
            if any(self.text.endswith(":", 0, each.end) for each in dead):
                self._revive()
                self.diagnostics.clear()
            is_whole = not wishes.only_mends and self._write_whole()
            self._revive()
            if not (wishes.only_mends or is_whole):
                self._write_missing(wishes.functions)
        except Unreadable as error:
            raise GivenUp(self._placed("error", error.message, error.offset)) from None
        for prefix in sorted({prefix for prefixes in self.not_run for prefix in prefixes}):
            if _spelt(self.original, prefix) != _spelt(self.text, prefix):
                raise GivenUp(Diagnostic("error", f"`{prefix}` must change, but a RUN line that uses it was not run"))

    def _placed(self, severity: Severity, message: str, offset: int, help: str = "") -> Diagnostic:
        """`offset` is in the text so far, and the line is that in the file as it was read."""
        found = Locator(self.text).diagnostic(severity, message, offset, help=help)
        if self.text == self.original:
            return found
        blocks = Alignment(self.text.split("\n"), self.original.split("\n")).get_opcodes()
        _, first, _, start, end = next(block for block in blocks if found.line <= block[2])
        return found._replace(line=max(1, min(start + found.line - first, end)))

    def _mend(self) -> None:
        before = self.text
        for _ in range(_MOST_ROUNDS):
            if mends := self._mends():
                self.text = self._with_all(mends) or self._with_one(mends)
        for check in self.checks:
            self._require_true(check)
        self.diagnostics += dict.fromkeys(each for check in self.checks for each in self._idle_nots(before, check))
        changes = Alignment(before.split("\n"), self.text.split("\n")).get_opcodes()
        count = sum(max(last - first, end - start) for tag, first, last, start, end in changes if tag != "equal")
        self.done.append(f"mended {_counted(count, 'directive')}")

    def _idle_nots(self, before: str, check: Check) -> Iterator[Diagnostic]:
        old, new = (_matched(text, check.settings, check.output)[0] for text in (before, self.text))
        for directive, word in idle_nots(old, new, check):
            what = "this directive" if directive.line else f"`--implicit-check-not={directive.source}`"
            message = f"{what} may never fail again, since the output no longer has `{word}`"
            yield self._placed("warning", message, self._offset_of(directive), "give it the new spelling by hand")

    def _offset_of(self, directive: Directive) -> int:
        return directive.line.head if directive.line else max(0, self.text.find("implicit-check-not"))

    def _mends(self) -> dict[int, Mend]:
        """For each run that fails, on its own."""
        mends: dict[int, Mend] = {}
        known: dict[tuple[Settings, str], Mend] = {}
        for run, check in enumerate(self.checks):
            key = (check.settings, check.output)
            directives, matched = _matched(self.text, *key)
            if matched.missing:
                try:
                    known[key] = known.get(key) or mend(self.path, self.text, directives, check)
                except Stuck as stuck:
                    raise self._cannot_mend(stuck.args[0], check) from None
                mends[run] = known[key]
        dropped = {line: alike for each in mends.values() for line, alike in each.dropped.items()}
        self.diagnostics += [self._dropped(line, alike) for line, alike in dropped.items()]
        return mends

    def _dropped(self, line: Line, alike: str) -> Diagnostic:
        if not alike:
            return self._placed("note", "this directive goes, since what it checks is gone", line.head)
        message = "this directive goes, but its op may only have moved and changed"
        return self._placed("warning", message, line.head, f"no directive checks `{alike[:200]}`")

    def _cannot_mend(self, directive: Directive, check: Check) -> GivenUp:
        message = f"cannot mend this directive: in its place, the output of line {check.line} has nothing like it"
        help = "change it by hand, or write it anew with `--function NAME`"
        return GivenUp(self._placed("error", message, directive.line.head if directive.line else 0, help))

    def _with_all(self, mends: dict[int, Mend]) -> str | None:
        """Where runs that share a prefix disagree, each gets its directive under another of its prefixes."""
        splices = []
        for line in dict.fromkeys(line for each in mends.values() for line in each.entries):
            own, readers = [unchanged(self.text, line)], sorted(self.prefixes.readers[line.prefix])
            sequences = {run: mends[run].entries.get(line, own) if run in mends else own for run in readers}
            entries = [(self._prefixes_of(entry, runs, line), entry) for entry, runs in merged(sequences)]
            if not all(chosen for chosen, _ in entries):
                return None
            splices.append(
                replacement(self.text, line, [(each, entry) for chosen, entry in entries for each in chosen])
            )
        return spliced(self.text, splices)

    def _prefixes_of(self, entry: Entry, runs: frozenset[int], home: Line) -> tuple[str, ...]:
        own = (entry.model or home).prefix
        return (own,) if self.prefixes.readers[own] == runs else self.prefixes.cover(runs) or ()

    def _with_one(self, mends: dict[int, Mend]) -> str:
        """One run's mend may be true of all."""
        for each in mends.values():
            text = spliced(self.text, self._splices(each))
            if holds(text, self.checks):
                return text
        lines = [line for each in mends.values() for line in each.entries]
        line = min(lines, key=lambda line: (len(self.prefixes.readers[line.prefix]) == 1, line))
        message = f"the RUN lines that share `{line.prefix}` now need different directives"
        if any(line.prefix in prefixes for prefixes in self.not_run):
            message = f"this directive must change, but a RUN line that uses `{line.prefix}` was not run"
            raise GivenUp(self._placed("error", message, line.head))
        raise GivenUp(self._placed("error", message, line.head, "give each of them a prefix of its own as well"))

    def _splices(self, each: Mend) -> Iterator[Splice]:
        for line, entries in each.entries.items():
            yield replacement(self.text, line, [((entry.model or line).prefix, entry) for entry in entries])

    def _require_true(self, check: Check) -> None:
        matched = _matched(self.text, check.settings, check.output)[1]
        if matched.missing:
            raise self._cannot_mend(matched.missing, check)
        errors = []
        for directive, found in matched.forbidden:
            what = "this directive" if directive.line else f"`--implicit-check-not={directive.source}`"
            message = f"{what} forbids what is now in the output" if found else f"{what} uses a variable with no value"
            seen = check.output[slice(*line_around(check.output, found.start))].strip()[:200] if found else ""
            help = seen and f"the output of line {check.line} has `{seen}`"
            errors.append(self._placed("error", message, self._offset_of(directive), help))
        if errors:
            raise GivenUp(*dict.fromkeys(errors))

    def _revive(self) -> None:
        """Make each mend that `check` offers, if the test passes with it."""
        count, warnings = 0, []
        # From the last, so that the offsets of the others stay right.
        for finding in reversed(dead_directives(self.text)):
            can_try = finding.mend and not self.not_run
            text = spliced(self.text, [Splice(finding.start, finding.end, finding.mend)])
            if can_try and holds(text, self.checks):
                self.text, count = text, count + 1
            else:
                help = f"with `{finding.mend}` there, the test fails" if can_try else ""
                warnings.append(self._placed("warning", finding.message, finding.start, help))
        self.diagnostics += reversed(warnings)
        self.done += [f"revived {_counted(count, 'directive')}"] * bool(count)

    def _write_whole(self) -> bool:
        """For the runs that have no directive at all, if there are any."""
        present = {line.prefix for line in live_lines(self.text)}
        checks = dict(enumerate(self.checks))
        bare = {run: check for run, check in checks.items() if present.isdisjoint(check.settings.options.prefixes)}
        # A test with only `--implicit-check-not` has what it needs.
        bare = {run: check for run, check in bare.items() if not check.settings.forbidden or self.text != self.original}
        if bare:
            self._take(write_whole(self.text, self.path, bare, self.prefixes))
            for check in bare.values():
                self._require_true(check)
        return bool(bare)

    def _write_missing(self, named: Sequence[str]) -> None:
        checks = dict(enumerate(self.checks))
        if live_lines(self.text) and not self.not_run:
            places = {run: _matched(self.text, each.settings, each.output)[1].places for run, each in checks.items()}
            written = write_missing(self.text, self.path, checks, self.prefixes, places, named)
            if holds(written.text, self.checks) and self._keeps_variables_in_scope(written.text):
                self._take(written)
            elif named:
                message = "the new directives do not fit between the others"
                raise GivenUp(Diagnostic("error", message, help="write them all with `--anew`"))

    def _keeps_variables_in_scope(self, text: str) -> bool:
        """A suite's configuration may set `--enable-var-scope`, as LLVM's does. A new label then ends variables."""
        scoped = [
            check._replace(settings=check.settings._replace(flags=check.settings.flags | {"enable-var-scope"}))
            for check in self.checks
        ]
        return text == self.text or holds(text, scoped) or not holds(self.text, scoped)

    def _take(self, written: Written) -> None:
        if written.text != self.text:
            self.done.append(
                "wrote directives" + f" for {_counted(written.functions, 'function')}" * bool(written.functions)
            )
        if written.left_out:
            message = f"{_counted(written.left_out, 'line')} of output cannot be checked, since RUN lines differ there"
            self.diagnostics.append(
                Diagnostic("warning", message, help="give each RUN line a prefix of its own as well")
            )
        self.text = written.text


def _spelt(text: str, prefix: str) -> list[str]:
    return [text[line.head : line.end] for line in live_lines(text) if line.prefix == prefix]
