"""What `mlirtext check` does, without its command line."""
