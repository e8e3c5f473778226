from typing import final

from fastsearch._core.domains.layout import Layout
from fastsearch._core.puzzles.expander import Expander
from fastsearch._core.puzzles.shortest import Meter, Shortest

@final
class PatternSearch(Shortest):
    def __init__(self, layout: Layout, meter: Meter, expander: Expander) -> None: ...
