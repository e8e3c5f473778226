"""Explaining a search: comparisons, checks of heuristics, and boards as text."""

from fastsearch.explain.checks import (
    Inconsistency,
    Overestimate,
    Shortfall,
    Verdict,
    check_admissible,
    check_consistent,
    check_dominates,
)
from fastsearch.explain.comparison import Comparison, Run, compare
from fastsearch.explain.display import draw_boards

__all__ = [
    "Comparison",
    "Inconsistency",
    "Overestimate",
    "Run",
    "Shortfall",
    "Verdict",
    "check_admissible",
    "check_consistent",
    "check_dominates",
    "compare",
    "draw_boards",
]
