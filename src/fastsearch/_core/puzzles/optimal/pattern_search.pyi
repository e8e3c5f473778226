from typing_extensions import disjoint_base

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.search import IdaStar, WorkCounter
from fastsearch._core.puzzles.patterns.expander import Expander

@disjoint_base
class PatternSearch(IdaStar):
    def __init__(self, layout: Layout, counter: WorkCounter, expander: Expander) -> None: ...
