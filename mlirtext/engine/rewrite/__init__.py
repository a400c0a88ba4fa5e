"""From a match to a checked change of the IR."""
