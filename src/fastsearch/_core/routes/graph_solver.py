"""Finding routes on a graph."""

from functools import partial

from fastsearch._core.domains.graph import GraphDomain
from fastsearch._core.routes.solver import RouteSolver
from fastsearch.engine import Adjacency


class GraphSolver(RouteSolver):
    def __init__(self, adjacency: Adjacency, prepared: None) -> None:
        super().__init__(partial(GraphDomain, adjacency), len(adjacency.offsets) - 1)
