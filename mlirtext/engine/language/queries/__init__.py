"""The functions through which rules ask about the IR. Each module is imported only if a rule calls into it."""
