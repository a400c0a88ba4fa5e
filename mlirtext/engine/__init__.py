"""Rules, matching and edits. Nothing here does I/O or knows a rule set."""
