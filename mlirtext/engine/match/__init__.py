"""Tries a pattern on an op. Nothing here changes the IR."""
