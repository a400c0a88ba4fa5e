"""One chunk as IR, with what is known of it as a whole."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from ...syntax import tree
from ...syntax.symbols import references, symbol_name
from ...syntax.tokens import may_have_comments
from .edits import History
from .expectations import Expected
from .forms import Form
from .lines import line_end, newline_at
from .names import Scope
from .nodes import AFTER, BEFORE, NOWHERE, Op, Region, Value
from .reader import nodes_in
from .skips import Skips

A = TypeVar("A")
_MOST_REMEMBERED = 1 << 15


class Module:
    """`history` leads back from the chunk's text to the file's."""

    def __init__(self, chunk: tree.Chunk, history: History | None = None) -> None:
        self.chunk = chunk
        self.aliases = chunk.aliases
        self.history = history or History()
        self.body = Region(chunk.body, None, None, Scope(chunk.code, chunk.start, chunk.end))
        # The comment at the end of a new op's line.
        self.trailing_comments: dict[Op, str] = {}
        # The values of each op that this pass has written for a `shared` one, by its text and operands.
        self.shared_values: dict[tuple[Any, ...], Sequence[Value]] = {}
        # The names of the ops written since `has_op` last looked, or None if it never has.
        self.written: set[str] | None = None
        self.op_searches: dict[str, dict[Region, Any]] = {}
        # Set by a change that the IR cannot follow, such as one to an alias: the text must be read again.
        self.is_stale = False
        # Set by a change that could make the text around it read differently.
        self.needs_check = False
        # The symbols that rules have added references to, or None if they have neither added nor taken away any.
        self.new_references: set[str] | None = None
        self.knows_callers = False
        # The known type of the value at each index of a form.
        self.types: dict[tuple[Form, int], str | None] = {}
        self._by_home: dict[object, Op] = {}
        self._memo: dict[tuple[Any, ...], Any] = {}

    @cached_property
    def skips(self) -> Skips:
        return Skips(self.chunk)

    @cached_property
    def expected(self) -> Expected:
        return Expected(self.chunk.text)

    @cached_property
    def has_comments_on_ops(self) -> bool:
        """False only if no comment is about the op below it."""
        return may_have_comments(self.chunk.text)

    def remembered(self, work_out: Callable[..., A], form: Form, *arguments: Any) -> A:
        """`work_out(self, form, *arguments)`, called once. It may depend on the chunk's aliases, but not on the IR."""
        key = (work_out, form, *arguments)
        if key not in self._memo:
            if len(self._memo) > _MOST_REMEMBERED:
                self._memo.clear()
            self._memo[key] = work_out(self, form, *arguments)
        answer: A = self._memo[key]
        return answer

    def forget_ops(self) -> None:
        """Let go of the ops of functions that are done."""
        self.trailing_comments.clear()
        self.op_searches.clear()
        self.types.clear()
        self._memo.clear()

    def has_callers(self, function: Op) -> bool:
        """Whether anything refers to a symbol of the function's name. One that has lost its callers still has them."""
        self.knows_callers = True
        name = symbol_name(function.form.template)
        return name is None or name in references(self.chunk.text) or name in (self.new_references or ())

    @property
    def must_be_read_again(self) -> bool:
        return self.is_stale or (self.knows_callers and self.new_references is not None)

    def is_new(self, op: Op) -> bool:
        """Whether a rule wrote the op, in this run."""
        return op.is_new or (bool(self.history.revisions) and self.history.origin(self.name_span(op)[0])[1])

    def name_span(self, op: Op) -> tuple[int, int]:
        """The offset and the length in the chunk of what a message about `op` points to."""
        if op.place == AFTER and op.block is not NOWHERE and op.block.region.source.chunk is self.chunk:
            return line_end(self.chunk.text, op.home.end) or op.home.end, 1
        if op.is_new or op.place >= BEFORE or not isinstance(op.home, tree.Op):
            return int(op.order), 1
        return op.home.name_start, len(op.home.name) + 2 * op.home.is_generic

    def op_for(self, source: tree.Op) -> Op:
        """The op that was read from `source`, in IR that has not changed."""
        if source not in self._by_home:
            owner = None if source.region is self.chunk.body else source.parent
            region = self.op_for(owner).regions[owner.regions.index(source.region)] if owner else self.body
            self._by_home.update({node.home: node for node in nodes_in(region)})
        return self._by_home[source]


def newline_of(op: Op) -> str:
    """The line ending and the indentation that start a line beside `op`."""
    return newline_at(op.block.region.source.chunk.text, op.home.start)
