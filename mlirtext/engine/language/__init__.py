"""Rule files: how they are compiled, and the functions that they call."""
