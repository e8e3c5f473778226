"""Grids. A state is the index of a cell: `row * columns + column`."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fastsearch._model.engine import Terrain
from fastsearch._model.options import Options
from fastsearch._model.values import ROOT_TWO, rounding_offset
from fastsearch.reference.domain import Domain, Node
from fastsearch.reference.graph import distance

DIRECTIONS = (-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)


class GridRoute(Domain):
    def __init__(
        self, terrain: Terrain, start: int, goals: Sequence[int], options: Options
    ) -> None:
        super().__init__(options)
        self.terrain = terrain
        self.rows, self.columns = map(int, terrain.passable.shape)
        self.start = start
        self.goals = set(goals)
        self.scale = options.scale
        self.offset = rounding_offset(terrain.least_cost)

    def is_goal(self, state: int) -> bool:
        return state in self.goals

    def successors(self, node: Node) -> Iterator[tuple[int, float]]:
        for cell in self._neighbors(node.state):
            yield cell, self._rounded_step(node.state, cell)

    def predecessors(self, node: Node) -> Iterator[tuple[int, float]]:
        for cell in self._neighbors(node.state):
            yield cell, self._rounded_step(cell, node.state)

    def named_estimate(self, state: int) -> float:
        here = divmod(state, self.columns)
        return min(self._distance(here, divmod(goal, self.columns)) for goal in self.goals)

    def cost(self, path: list[Node]) -> float:
        """The true cost, with nothing rounded."""
        total = 0.0
        for old, new in pairwise(node.state for node in path):
            length = math.sqrt(2) if self._is_diagonal(old, new) else 1
            total += self._unit_cost(old, new) * length
        return total

    def _neighbors(self, cell: int) -> Iterator[int]:
        row, column = divmod(cell, self.columns)
        for down, right in DIRECTIONS[: self.terrain.neighbors]:
            if not self._is_open(row + down, column + right):
                continue
            sides = self._is_open(row + down, column) + self._is_open(row, column + right)
            if not (down and right) or sides >= self.terrain.open_sides:
                yield cell + down * self.columns + right

    def _rounded_step(self, old: int, new: int) -> float:
        cost = self._rounded(self._unit_cost(old, new))
        return self._rounded(cost * ROOT_TWO) if self._is_diagonal(old, new) else cost

    def _is_diagonal(self, old: int, new: int) -> bool:
        return old // self.columns != new // self.columns and (old - new) % self.columns != 0

    def _distance(self, here: tuple[int, int], there: tuple[int, int]) -> float:
        if self.scale == 1:
            return distance(self.heuristic, here, there)
        # The default heuristic: the way across an empty grid, in steps of the least cost.
        straight = self._rounded(self.scale)
        diagonal = (
            self._rounded(straight * ROOT_TWO) if self.heuristic == "octile" else 2 * straight
        )
        across, along = abs(here[0] - there[0]), abs(here[1] - there[1])
        return straight * abs(across - along) + diagonal * min(across, along)

    def _rounded(self, cost: float) -> float:
        """Rounded steps add up exactly, so routes with the same steps in any order tie."""
        return (cost + self.offset) - self.offset

    def _is_open(self, row: int, column: int) -> bool:
        inside = 0 <= row < self.rows and 0 <= column < self.columns
        return inside and self.terrain.passable.item(row, column)

    def _unit_cost(self, old: int, new: int) -> float:
        """Of a step, for each unit of its length."""
        costs = self.terrain.costs
        if costs is None:
            return self.terrain.least_cost
        if self.terrain.step == "mean":
            return (costs.item(old) + costs.item(new)) / 2
        return costs.item(new)
