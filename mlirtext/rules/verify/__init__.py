"""The verifier rules of the other sets, which `mlirtext check` always runs."""
