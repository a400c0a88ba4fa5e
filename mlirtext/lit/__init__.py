"""Runs the RUN lines of lit tests, and mends and writes their FileCheck directives."""
