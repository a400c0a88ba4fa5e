"""Dataflow: carries the facts that `infer` rules state through a function."""
