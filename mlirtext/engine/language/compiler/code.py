"""The lines of Python that a rule file becomes."""

from ....tuples import NamedTuple
from .expressions import Scope


class Line(NamedTuple):
    """A line of Python, and the place in a rule file that it comes from."""

    code: str
    place: str = ""


def indented(lines: list[Line]) -> list[Line]:
    return [Line("    " + code, place) for code, place in lines]


def with_frame(lines: list[Line], scope: Scope) -> list[Line]:
    """`lines`, after what tells this call's fresh names from those of the next."""
    frame = scope.identity[0]
    return [Line(f"{frame} = object()"), *lines] if any(frame in line.code for line in lines) else lines
