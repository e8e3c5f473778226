from typing import final

from fastsearch._core.idastar.search import IdaStar
from fastsearch._core.puzzles.quick.beam import Beam
from fastsearch._core.searcher import Searcher

ONE_THREAD: str

@final
class QuickSearch(Searcher):
    def __init__(self, exact: IdaStar, beam: Beam, lines: bytes) -> None: ...
