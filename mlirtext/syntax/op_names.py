"""The names of a text's ops, without reading it."""

from functools import lru_cache

from .regex import regex

# An op starts a line or a region, or follows its results. A key has `=`, `,` or `}` right after it.
_leading = regex(r'[\n{=}:/](?:(?<=/)/[^\n]*+|[ \t]*+("?+[a-z_][\w$.]*+)(?!"?+(?:[ \t]*+[=,]|\})))').findall


@lru_cache(maxsize=2)
def leading_words(text: str) -> frozenset[str]:
    """Each word that may be an op's name, with its opening quote if it has one, and some that are not.

    An op without results is missed if it follows another on its line with only space between.
    """
    return frozenset(_leading("\n" + text.removeprefix("\ufeff"))) - {""}
