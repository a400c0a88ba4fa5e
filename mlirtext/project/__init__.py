"""A user's files: reading and writing them, finding them, and the configuration that covers them."""
