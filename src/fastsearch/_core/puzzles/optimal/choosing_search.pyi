from collections.abc import Mapping
from typing import final

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.search import WorkCounter
from fastsearch._core.puzzles.optimal.automaton import Automaton
from fastsearch._core.puzzles.optimal.pattern_search import PatternSearch
from fastsearch._core.puzzles.patterns.partitions import Partition, Pattern
from fastsearch._core.puzzles.patterns.store import PatternDatabase

@final
class ChoosingSearch(PatternSearch):
    def __init__(
        self,
        layout: Layout,
        counter: WorkCounter,
        views: Partition,
        tables: Mapping[Pattern, PatternDatabase],
        automaton: Automaton,
    ) -> None: ...
