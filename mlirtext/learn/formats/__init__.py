"""Learns migrations from two versions of a dialect's declarations."""
