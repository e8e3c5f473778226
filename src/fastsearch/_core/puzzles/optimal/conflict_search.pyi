from typing import final

from fastsearch._core.domains.layout import Layout
from fastsearch._core.puzzles.optimal.automaton import Automaton
from fastsearch._core.puzzles.optimal.shortest import Meter, Shortest

@final
class ConflictSearch(Shortest):
    def __init__(self, layout: Layout, meter: Meter, automaton: Automaton) -> None: ...
