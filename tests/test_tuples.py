"""Our `NamedTuple` does what the standard one does."""

import copy
import inspect
import pickle
import typing

import pytest

from mlirtext import Diagnostic, tuples
from mlirtext.syntax.splitting import OtherText


def place_class(base):
    class Place(base):
        """Where something is."""

        path: str
        index: int = 0
        notes: tuple[str, ...] = ()

        @property
        def label(self):
            return f"{self.path}:{self.index}"

    return Place


def outcome(use, base):
    try:
        return repr(use(place_class(base)))
    except (TypeError, ValueError, AttributeError) as error:
        return type(error)


@pytest.mark.parametrize(
    "use",
    [
        lambda cls: (cls("a"), cls("a", 1), cls(index=2, path="b"), cls._make(["a", 1, ()])),
        lambda cls: (cls("a", 1).label, cls("a", 1).index, [*cls("a")], cls("a") == ("a", 0, ())),
        lambda cls: (cls("a")._replace(index=3), cls("a")._asdict(), copy.deepcopy(cls("a"))),
        lambda cls: (cls._fields, cls._field_defaults, cls.__match_args__, cls.__doc__, typing.get_type_hints(cls)),
        lambda cls: list(inspect.signature(cls).parameters),
        lambda cls: cls(),
        lambda cls: cls("a", 1, (), 4),
        lambda cls: cls("a", line=1),
        lambda cls: setattr(cls("a"), "path", "b"),
        lambda cls: setattr(cls("a"), "other", "b"),
    ],
)
def test_is_like_the_standard_one(use):
    assert outcome(use, tuples.NamedTuple) == outcome(use, typing.NamedTuple)


def test_an_unknown_field_cannot_be_replaced():
    with pytest.raises(ValueError, match="no field `row`"):
        Diagnostic("note", "text")._replace(row=1)


@pytest.mark.parametrize("value", [Diagnostic("note", "text", line=3), OtherText(1, 2)._replace(end=5)])
def test_goes_to_a_worker_and_back(value):
    copied = pickle.loads(pickle.dumps(value))
    assert (type(copied), copied) == (type(value), value)
