"""Explaining a search: comparisons, checks of heuristics, and boards as text."""

from fastsearch.explain.comparison import Comparison, Run, compare
from fastsearch.explain.display import draw_boards

__all__ = ["Comparison", "Run", "compare", "draw_boards"]
