"""Graphs. A state is the index of a node."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

from fastsearch._model.engine import Adjacency
from fastsearch._model.options import Options
from fastsearch._model.values import EARTH_RADIUS, ROOT_TWO
from fastsearch.reference.domain import Domain, Node

Point = Sequence[float]


class GraphRoute(Domain):
    def __init__(
        self, adjacency: Adjacency, start: int, goals: Sequence[int], options: Options
    ) -> None:
        super().__init__(options)
        self.adjacency = adjacency
        self.start = start
        self.goals = set(goals)
        self.scale = options.scale

    def is_goal(self, state: int) -> bool:
        return state in self.goals

    def successors(self, node: Node) -> Iterable[tuple[int, float]]:
        graph = self.adjacency
        edges = slice(graph.offsets[node.state], graph.offsets[node.state + 1])
        return zip(graph.heads[edges].tolist(), graph.costs[edges].tolist(), strict=True)

    def predecessors(self, node: Node) -> Iterable[tuple[int, float]]:
        return self._arcs_into[node.state]

    @cached_property
    def _arcs_into(self) -> list[list[tuple[int, float]]]:
        arcs: list[list[tuple[int, float]]] = [[] for _ in self.adjacency.offsets[1:]]
        for tail in range(len(arcs)):
            for head, cost in self.successors(Node(tail)):
                arcs[head].append((tail, cost))
        return arcs

    def named_estimate(self, state: int) -> float:
        positions = self.adjacency.positions
        assert positions is not None
        here = positions[state].tolist()
        nearest = min(distance(self.heuristic, here, positions[goal]) for goal in self.goals)
        return self.scale * nearest


def distance(metric: str, here: Point, there: Point) -> float:
    across, along = abs(float(here[0] - there[0])), abs(float(here[1] - there[1]))
    match metric:
        case "manhattan":
            return across + along
        case "octile":
            return abs(across - along) + ROOT_TWO * min(across, along)
        case "euclidean":
            return math.sqrt(across * across + along * along)
    east, north = math.sin(math.radians(across) / 2), math.sin(math.radians(along) / 2)
    narrowing = math.cos(math.radians(here[1])) * math.cos(math.radians(there[1]))
    half_chord_squared = north * north + narrowing * (east * east)
    return 2 * EARTH_RADIUS * math.asin(math.sqrt(min(half_chord_squared, 1.0)))
