"""Boards of up to 10 cells, solved from a table of every position."""
