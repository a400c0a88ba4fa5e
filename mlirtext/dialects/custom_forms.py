"""What an op's custom form has, whatever the text of one op is."""

from .formats import OPERANDS, RESULTS, Dictionary, FunctionalType, TypeOf
from .table import active_table


def has_dictionary_first(name: str) -> bool:
    """Whether the dictionary follows the op's name, where a guess would put it before the types."""
    alternatives = active_table().formats(name)
    return bool(alternatives) and all(each and isinstance(each[0], Dictionary) for each in alternatives)


def operands_with_written_type(name: str) -> list[int]:
    """The numbers of the operands whose type the custom form always has in full, for them or for another value."""
    table = active_table()
    remembered: dict[str, list[int]] = table.memo(operands_with_written_type)
    if name in remembered:
        return remembered[name]
    op, alternatives = table.declaration(name), table.formats(name)
    written: set[str] = set()
    for element in alternatives[0] if len(alternatives) == 1 else ():
        if isinstance(element, TypeOf | FunctionalType):
            written.update([element.name] if isinstance(element, TypeOf) else element)
    for everything, parts in ((OPERANDS, op.operands), (RESULTS, op.results)):
        written.update(part.name for part in parts if everything in written)
    written -= {part.name for part in (*op.operands, *op.results) if part.kind or part.arity}
    for rule in op.types * 2:
        written.update(rule.names if written.intersection(rule.names) else ())
    fixed = next((number for number, part in enumerate(op.operands) if part.arity), len(op.operands))
    found = [number for number, part in enumerate(op.operands[:fixed]) if part.name in written]
    return remembered.setdefault(name, found) if op.is_declared else found
