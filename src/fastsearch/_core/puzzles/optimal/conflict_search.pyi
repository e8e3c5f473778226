from typing import final

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.search import IdaStar, WorkCounter
from fastsearch._core.puzzles.optimal.automaton import Automaton

@final
class ConflictSearch(IdaStar):
    def __init__(self, layout: Layout, counter: WorkCounter, automaton: Automaton) -> None: ...
