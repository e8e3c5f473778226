"""Additive pattern databases: choosing, building, storing and reading them.

The tiles are split into groups. A table holds, for every placement of one group, the fewest moves
of its own tiles that bring them home, so the groups' entries add up to a lower bound (Korf and
Felner, "Disjoint pattern database heuristics", 2002). The tables also tell apart the regions that
the blank may be in, and keep one bit an entry (Clausecker and Reinefeld, "Zero-aware pattern
databases with 1-bit compression for sliding tile puzzles", 2019).
"""
