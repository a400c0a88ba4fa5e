"""Writes rules from examples of an edit, or from two versions of a dialect's declarations."""
