from typing import final

from fastsearch._core.routes.roads.survey import Survey
from fastsearch._core.routes.roads.tables import Hierarchy
from fastsearch._core.searcher import Searcher

@final
class OneToMany(Searcher):
    def __init__(self, survey: Survey, hierarchy: Hierarchy | None, from_goals: bool) -> None: ...
