"""Where a pattern has looked into an alias, and the template writes its definition again, the alias is kept."""

from ...syntax.lexicon import TRIVIA
from ...syntax.regex import regex
from ...syntax.tokens import TOKEN
from ..ir.subject import VIRTUAL
from ..match.search import Match

_tokens = regex(rf"{TRIVIA}({TOKEN})").finditer
_BEFORE_TYPE = (":", "->", "(", ",", "to", "into", "from")
_BEFORE_ATTRIBUTE = ("=", "[", ",")


def with_aliases(text: str, match: Match) -> str:
    """Inner aliases come first, since the definitions of outer ones name them."""
    for place, alias in reversed(match.layout.expansions):
        start = match.subject.offset(place)
        before = match.subject.text[:start] if start < VIRTUAL else match.layout.virtual_text(start >> 32 << 32, start)
        text = _with_alias(text, alias.name, alias.definition, [token[1] for token in _tokens(before)][-2:])
    return text


def _with_alias(text: str, name: str, definition: str, led_by: list[str]) -> str:
    """Whole tokens are compared. `led_by` are the two that came before the alias in the source.

    A custom op may want a bare number or keyword where an alias has the same tokens, so the place matters too.
    """
    wanted, found = [token[1] for token in _tokens(definition)], list(_tokens(text))
    words = [token[1] for token in found]
    names_its_kind = definition.startswith(("#", "affine_map", "affine_set"))
    leaders = _BEFORE_TYPE if name[0] == "!" else _BEFORE_ATTRIBUTE if names_its_kind else ()
    pieces: list[str] = []
    done = depth = index = 0
    while index < len(words):
        end = index + len(wanted)
        is_in_place = words[max(0, index - 2) : index] == led_by or (
            not depth and (not index or words[index - 1] in leaders)
        )
        if words[index:end] == wanted and is_in_place and words[end : end + 1] not in (["<"], ["="], ["x"]):
            pieces += (text[done : found[index].start(1)], name)
            done, index = found[end - 1].end(), end
            continue
        # Properties, `<{...}>`, are no type's parameters.
        if "{" not in words[index + 1 : index + 2] and "}" not in words[index - 1 : index]:
            depth += (words[index] == "<") - (words[index] == ">")
        index += 1
    return "".join(pieces) + text[done:]
