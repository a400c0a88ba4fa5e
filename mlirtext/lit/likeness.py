"""Whether a line of output may be what a directive was about, though its op or its function has another name."""

from functools import cache, cached_property

from ..syntax.patterns import TEXT, USE
from ..syntax.regex import regex
from .alignment import DELETE, INSERT, KEEP, NAME, REPLACE, Edit
from .matching import LABEL, Directive
from .spelling import line_around

# If no more ops than this are new, each is likely to be an old one, renamed.
FEW = 4

_long_words = regex(r"[A-Za-z_]\w\w++").findall
_op_names = regex(r'(?m)^ *+(?:%[^=\n]*+= )?+"?+([a-z_]\w*+(?:\.\w++)++)').findall
_op_like = regex(r'(?m)(?:^ *+|[={] )"?+([a-z_][\w.]*+)').finditer
_dotted_words = regex(r"\b\w++(?:\.\w++)++").findall
_defines_an_alias = regex(r"[#!](?:\[\[.*?\]\]|\{\{.*?\}\}|\w)++ *+= ").match
_starts_a_function = regex(r"(?:(?:[\w.]*func|[\w.]*module)(?: \w++)?+ ++)@[\w$.-]|@[\w$.-]++(?:\(|$)").match
_symbols = regex(r"@[\w$.-]++").findall


def names_a_function(head: Directive) -> bool:
    """Many tests start a function with a plain directive, and not with a label."""
    return bool(_starts_a_function(head.source))


class Likeness:
    """`text` is the test."""

    def __init__(self, text: str, output: str) -> None:
        self.text, self.output = text, output
        self.is_gone = cache(lambda op_name: not any(op_name + after in output for after in ' ("\n'))
        self._successors: dict[str, str] = {}

    @cached_property
    def _new_words(self) -> list[str]:
        return sorted(set(_long_words(self.output)) - set(_long_words(self.text)))

    def successor(self, word: str) -> str:
        """A word that only the output has, and that may be a new spelling of `word`."""
        from difflib import get_close_matches

        if word not in self._successors:
            self._successors[word] = "".join(get_close_matches(word, self._new_words[:2000], 1))
        return self._successors[word]

    def may_be_about(self, head: Directive, start: int, end: int) -> bool:
        """A label follows its function to a new name only if the old name is gone and the test lacks the new one.

        An alias stays an alias.
        """
        if _defines_an_alias(head.source):
            return self.output.startswith(("#", "!"), line_around(self.output, start)[0])
        symbols = _symbols(head.source) if head.suffix == LABEL or names_a_function(head) else []
        if not symbols or self.output.find(symbols[0], start, end) >= 0:
            return True
        theirs = _symbols(self.output, start, end)
        return bool(theirs) and symbols[0] not in self._output_symbols and theirs[0] not in self._labelled

    def has_function_of(self, head: Directive) -> bool:
        return names_a_function(head) and _symbols(head.source)[0] in self._output_symbols

    @cached_property
    def _output_symbols(self) -> set[str]:
        return set(_symbols(self.output))

    @cached_property
    def _labelled(self) -> set[str]:
        labels = (line for line in self.text.split("\n") if LABEL in line or ("//" in line and "func @" in line))
        return {symbol for line in labels for symbol in _symbols(line)}

    @cached_property
    def new_ops(self) -> list[str]:
        """Those of which the test knows nothing."""
        known = set(_dotted_words(self.text))
        return [name for name in dict.fromkeys(_op_names(self.output)) if name not in known]

    def other_op_cost(self, ours: str, edits: list[Edit]) -> float | None:
        """None if the line is not what the passage is about. Another op must have a like name or like operands."""
        name_parts, name_edits = ours.split("."), []
        kept = lost = 0.0
        for edit in edits:
            action, atom, _, _ = edit
            if action != INSERT and name_parts and atom.text.strip() == name_parts[0]:
                del name_parts[0]
                name_edits.append(edit)
            elif action != INSERT and (atom.kind == USE or (atom.kind == TEXT and atom.text[-1:].isalnum())):
                kept, lost = kept + (action == KEEP), lost + {KEEP: 0, REPLACE: 0.5}.get(action, 1)
        if not name_edits:
            is_only_reworded = all(edit.action in (KEEP, REPLACE) for edit in edits)
            return 0 if is_only_reworded or (kept and lost <= 2 * kept) else None
        if all(edit.action == KEEP for edit in name_edits):
            return 0
        first = line_around(self.output, name_edits[-1].end)[0]
        names = _op_like(self.output, first, line_around(self.output, first)[1])
        theirs = next((each[1] for each in names if each.start(1) < name_edits[-1].end <= each.end(1)), "")
        (our_dialect, _, our_end), (their_dialect, _, their_end) = ours.rpartition("."), theirs.rpartition(".")
        if not theirs or all(edit.action == DELETE for edit in name_edits):
            return None
        is_renamed = self.is_gone(ours) and theirs in self.new_ops
        if our_end == their_end or (
            is_renamed and (our_end in their_end or (len(self.new_ops) <= FEW and lost <= kept))
        ):
            return 0
        is_alike = lost * 2 <= kept and not any(
            each.action == DELETE and each.atom.kind in (NAME, USE) for each in edits
        )
        if is_renamed:
            return 0.2 if our_dialect == their_dialect or (kept and is_alike) else None
        # An op that was there before may have nothing to do with ours, however like it its types are.
        has_our_values = any(each.action == KEEP and (each.atom.kind == USE or each.atom.defines) for each in edits)
        is_kin = our_dialect in ("", their_dialect)
        return (
            0.5 if is_alike and ((is_kin and (has_our_values or not kept)) or (has_our_values and not lost)) else None
        )
