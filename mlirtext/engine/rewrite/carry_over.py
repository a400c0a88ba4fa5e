"""What compiled templates call, so that the op they write keeps all that it has in common with the matched one."""

from typing import Any

from ...dialects.custom_forms import has_dictionary_first
from ..errors import Decline
from ..match import patterns
from .aliasing import with_aliases
from .change import MainText
from .dictionaries import changed_dictionary, new_dictionary
from .operators import members
from .site import Site
from .spacing import MainOp, choose_gaps
from .spelling import EMPTY, NO_MEMBER, UNKNOWN_TEXT, Partial, region_text, repaired, spread


def spelled(site: Site, hole: int) -> str:
    """A captured list, with the spacing that it had."""
    slot, layout = site.match.root_slot(hole), site.match.layout
    if slot is None or layout.has_packs or layout.fragment.kinds[slot] == patterns.DICTIONARY:
        return spread(site.match.holes[hole])
    return site.match.text(layout.spans[slot]) or EMPTY  # type: ignore[arg-type]


def gaps(site: Site, main_op: MainOp) -> list[str]:
    layout = site.match.layout
    if main_op.first not in layout.gaps:
        layout.gaps[main_op.first] = choose_gaps(main_op, site.match.pattern.alignment, layout)
    gaps = layout.gaps[main_op.first]
    text = site.match.text
    return [
        text(gap) if gap.__class__ is tuple else gap.replace("\n", site.newline) if "\n" in gap else gap for gap in gaps
    ]


def _source_of(site: Site, token: int) -> str | None:
    """The source text of the pattern's token that the template's `token` stands for."""
    span = site.match.layout.tokens.get(site.match.pattern.alignment[token]) if token >= 0 else None  # type: ignore[arg-type]
    return site.match.text(span) if span else None


def has(site: Site, token: int) -> bool:
    return _source_of(site, token) is not None


def entries(value: Any) -> tuple[Any, ...]:
    """A list, to go in a dictionary. The wildcard of a directive's partial list is one more entry."""
    if isinstance(value, Partial):
        return tuple(tuple.__iter__(value)) or (UNKNOWN_TEXT,)
    return members(value)


def dictionary(site: Site, token: int, entries: list[str], wrapper: str) -> str:
    entries = [repaired(entry) for entry in entries if entry != EMPTY]
    if not entries and wrapper != "=" and not site.match.layout.is_part:
        return NO_MEMBER
    source = _source_of(site, token)
    if source is None or (wrapper == "<") != source.startswith("<"):
        return new_dictionary(entries, wrapper)
    written = source if "{" in source else site.view.aliases.definitions[source]
    changed = changed_dictionary(written, entries, site.view.aliases)
    if changed == EMPTY:
        return new_dictionary([], wrapper)
    return source if changed == written else changed


def region(site: Site, token: int, lines: list[str]) -> str:
    written, source = region_text([*map(site.view.with_regions, lines)], site.newline), _source_of(site, token)
    return source if source and site.view.same(source, written) else written


def main_op(site: Site, main_op: MainOp, text: str) -> MainText:
    """Give the op that succeeds the matched one what the pattern did not mention."""
    layout = site.match.layout
    text = text if layout.is_part and text == EMPTY else repaired(text)
    if layout.expansions:
        text = with_aliases(text, site.match)
    if layout.is_part:
        return MainText(text)
    if layout.dictionaries and not main_op.is_generic:
        text = _with_dictionary_in_place(site, text)
    if results := site.match.text(((0, 0), layout.results_end)):
        if main_op.has_results:
            raise Decline("the op has results that the pattern does not mention")
        text = results + text
    has_properties = any(site.match.text(span).startswith("<") for span in layout.dictionaries)
    if has_properties and main_op.is_generic != site.op.form.is_generic:
        raise Decline("it is unclear where the op's properties go in the other form")
    return MainText(text)


def _with_dictionary_in_place(site: Site, text: str) -> str:
    """A dictionary stays before the token that followed it, unless the new op is known to take it elsewhere."""
    name = next((word for word in text.split() if word[0].isalpha()), "")
    dictionary = " " + site.match.text(site.match.layout.dictionaries[0])
    if name == site.op.name or not has_dictionary_first(name) or dictionary not in text:
        return text
    return text.replace(dictionary, "", 1).replace(name, name + dictionary, 1)
