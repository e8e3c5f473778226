from typing import final

from fastsearch._core.domains.layout import Layout
from fastsearch._core.puzzles.optimal.shortest import Meter, Shortest
from fastsearch._core.puzzles.patterns.expander import Expander

@final
class PatternSearch(Shortest):
    def __init__(self, layout: Layout, meter: Meter, expander: Expander) -> None: ...
