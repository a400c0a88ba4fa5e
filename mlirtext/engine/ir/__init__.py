"""A chunk that can be edited: ops, values, uses, order, dominance, types and effects."""
