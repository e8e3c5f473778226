"""Solving sliding puzzles: the choice of a method, and the methods behind `auto`."""
