"""What migrations do beyond the IR: rewrite comments, and report each mention that is left."""
