"""What `mlirtext golden` does, without its command line."""
