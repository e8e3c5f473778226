from collections.abc import Callable
from typing import final

from fastsearch._core.idastar.search import IdaStar
from fastsearch._core.puzzles.quick.pattern_beam import PatternBeam
from fastsearch._core.searcher import Searcher

@final
class QuickSearch(Searcher):
    def __init__(
        self, exact: IdaStar, lines: bytes, core: bytes, make_beam: Callable[[], PatternBeam]
    ) -> None: ...
