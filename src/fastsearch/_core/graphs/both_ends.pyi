from typing import final

from fastsearch._core.graphs.hierarchy import Hierarchy
from fastsearch._core.graphs.survey import Survey
from fastsearch._core.searcher import Searcher

@final
class BothEnds(Searcher):
    def __init__(self, survey: Survey, hierarchy: Hierarchy | None) -> None: ...
