"""How upstream's dialects differ between LLVM's releases, and what of a text does not fit one of them."""
