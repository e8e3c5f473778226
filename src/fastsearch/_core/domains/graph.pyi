from typing import final

from fastsearch._core.domains.domain import Domain
from fastsearch._model.engine import Adjacency

@final
class GraphDomain(Domain):
    def __init__(self, adjacency: Adjacency) -> None: ...
