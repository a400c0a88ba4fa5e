"""What `mlirtext diff` and `--diff` do, without their command lines."""
