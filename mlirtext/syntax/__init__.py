"""Text to trees. Nothing here does I/O or knows of rules."""
