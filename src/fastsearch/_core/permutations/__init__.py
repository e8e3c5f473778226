"""Permutation puzzles: a domain for the shared loops, and the search behind `auto`."""
