"""The ways in which a rule does not apply."""

from collections.abc import Iterable

from ..syntax.diagnostics import Diagnostic


class Decline(Exception):
    """Raised by a function, with a reason, to say that the calling rule does not apply here."""


class Undecided(Decline):
    """The answer depends on what a FileCheck directive leaves out."""

    def __init__(self, reason: str = "the directive does not say enough") -> None:
        super().__init__(reason)


class Objection(str):
    """The reason that a migration's author gave for a `where`. It is reported even of text that looks current."""

    __slots__ = ()


class RuleError(Exception):
    """A rule file, an option or a plugin that cannot be used."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    @classmethod
    def unplaced(cls, message: str, help: str = "", path: str = "mlirtext") -> "RuleError":
        return cls(Diagnostic("error", message, help=help, path=path))


class TypesDisagree(Exception):
    """Rules have changed a value's type where it is defined or where it is used, but not in both places."""


class Misfit(Exception):
    """An op's text does not show a part that a pattern names."""


class RunFailure(Exception):
    """A fault that shows only when rules run. The chunk is then left as it was."""

    def __init__(self, message: str, offset: int = 0, help: str = "", rule: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset
        self.help = help
        self.rule = rule


def refuse_utf16(text: str, path: str) -> None:
    """For a rule file or a configuration that was read as UTF-8."""
    if "\0" in text[:4]:
        raise RuleError.unplaced("this is UTF-16 or binary data; save it as UTF-8", path=path)


def suggestion(word: str, known: Iterable[str], what: str = "", prefix: str = "") -> str:
    """Help for a misspelt `word`: the closest known one or, if `what` names them, all of them."""
    from difflib import get_close_matches

    names = sorted(set(known))
    if close := get_close_matches(word, names, 1):
        return f"did you mean `{prefix}{close[0]}`?"
    if what and names:
        return f"{what}: " + ", ".join(f"`{prefix}{name}`" for name in names)
    return ""
