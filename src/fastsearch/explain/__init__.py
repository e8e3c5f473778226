"""Explaining a search: comparisons, checks of heuristics, and boards as text."""

from fastsearch._results.trace import Entry, Step, Trace
from fastsearch.explain._boards import draw_boards
from fastsearch.explain._checks import (
    Inconsistency,
    Overestimate,
    Shortfall,
    Verdict,
    check_admissible,
    check_consistent,
    check_dominates,
)
from fastsearch.explain._comparison import Comparison, Run, compare

__all__ = [
    "Comparison",
    "Entry",
    "Inconsistency",
    "Overestimate",
    "Run",
    "Shortfall",
    "Step",
    "Trace",
    "Verdict",
    "check_admissible",
    "check_consistent",
    "check_dominates",
    "compare",
    "draw_boards",
]
