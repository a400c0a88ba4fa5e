"""What `mlirtext find` does, without its command line."""
