"""`typing.NamedTuple`, for a fifth of its cost at start-up.

The standard one compiles a constructor and checks the annotations for each class, and a small run makes seventy. Here
classes with the same number of fields share the compiled code, and all share their methods.
"""

from collections import _tuplegetter  # type: ignore[attr-defined]
from collections.abc import Iterable
from functools import cache
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, Self

__all__ = ["NamedTuple"]

_GLOBALS = {"new": tuple.__new__}


@cache
def _constructor(count: int) -> CodeType:
    fields = "".join(f"f{index}, " for index in range(count))
    code: CodeType = eval(f"lambda cls, {fields}: new(cls, ({fields}))").__code__
    return code


class _Methods(tuple[Any, ...]):
    __slots__ = ()
    _fields = tuple[str, ...]()

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        return cls(*values)

    def _replace(self, /, **changes: Any) -> Self:
        result = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise ValueError(f"{type(self).__name__} has no field `{next(iter(changes))}`")
        return result

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


class _Maker(type):
    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> type:
        if not bases:
            return super().__new__(cls, name, bases, namespace)
        made: Any = type(name, (_Methods,), namespace | {"__slots__": ()})
        fields = made._fields = tuple(made.__annotations__)
        made._field_defaults = {field: namespace[field] for field in fields if field in namespace}
        type.__setattr__(made, "__match_args__", fields)
        code = _constructor(len(fields)).replace(co_varnames=("_cls", *fields), co_qualname=name)
        made.__new__ = staticmethod(FunctionType(code, _GLOBALS, "__new__", tuple(made._field_defaults.values())))
        for index, field in enumerate(fields):
            setattr(made, field, _tuplegetter(index, None))
        return made  # type: ignore[no-any-return]


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _Maker("NamedTuple", (), {})
