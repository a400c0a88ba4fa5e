"""Runs some stages, one after the other, on one reading of a chunk."""

from collections.abc import Callable

from ..errors import TypesDisagree
from ..ir.edits import Edit
from ..ir.module import Module
from ..ir.names import Scope
from ..ir.nodes import Region
from ..ir.printer import Printer
from ..language.rule_set import RuleSet
from ..rewrite.context import Context
from ..rewrite.suspects import Suspect, by_name, disagreeing, found_again
from .job import Job
from .report import Report
from .worklist import Worklist


class Stages:
    """`original` is the chunk before any rule ran. With `is_last`, nothing follows these stages.

    With `keeps_types`, no rule may change the type of a value that is used.
    """

    def __init__(
        self,
        job: Job,
        module: Module,
        stages: list[RuleSet],
        original: str,
        line_of: Callable[[int], int],
        *,
        is_last: bool,
        keeps_types: bool,
    ) -> None:
        self.job = job
        self.module = module
        # How many of the stages have settled.
        self.settled = 0
        self._is_read_again = stages[-1].edits_text or not is_last
        self._suspects: list[Suspect] = []
        self._worklists = []
        for rules in stages:
            context = Context(module, original, job.payloads, rules.stage_name)
            context.keeps_types = keeps_types
            self._worklists.append(Worklist(job, rules, context, self._suspects, line_of))

    def run(self, region: Region, report: Report) -> list[Edit]:
        module = self.module

        def key(scope: Scope) -> int:
            return report.key(module, scope)

        self.settled = 0
        self._suspects[:] = found_again(module, report.suspects, key) if report.suspects else ()
        for worklist in self._worklists:
            report.findings += report.standing
            report.standing = []
            worklist.settle(region, report)
            stage = worklist.rules.stage
            self.settled += not module.must_be_read_again or (stage is not None and stage.is_once)
            if module.must_be_read_again:
                break
        wrong = disagreeing(module, self._suspects, self.job.rules.renamer.renamed)
        if wrong and self.settled == len(self._worklists):
            raise TypesDisagree
        # Rules that have yet to settle may still mend these.
        report.suspects = by_name(module, wrong, key)
        is_exact = self._is_read_again or module.must_be_read_again or bool(module.expected)
        return Printer(module, is_exact=is_exact).edits(region) if region.head else []
