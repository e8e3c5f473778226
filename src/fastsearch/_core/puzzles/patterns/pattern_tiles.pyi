from typing import final

from fastsearch._core.domains.layout import Layout
from fastsearch._core.domains.wide_tiles import WideTiles
from fastsearch._core.puzzles.patterns.lookup import Patterns

@final
class PatternTiles(WideTiles):
    def __init__(self, layout: Layout, patterns: Patterns) -> None: ...
