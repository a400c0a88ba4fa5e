"""Takes a file through its chunks, functions and stages, and runs the worklist."""
