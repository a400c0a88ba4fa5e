"""Reads the log of `--mlir-print-ir-after-all` and its relatives, and tells what each pass changed."""
