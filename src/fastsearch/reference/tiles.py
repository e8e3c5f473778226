"""Sliding puzzles. A state is a board."""

from collections.abc import Iterator
from itertools import pairwise

from fastsearch._model.options import Options
from fastsearch.reference.domain import Domain, Node
from fastsearch.reference.rules import Board, Rules
from fastsearch.reference.tile_heuristics import HEURISTICS


class Tiles(Domain):
    avoids_own_path = False

    def __init__(self, rules: Rules, start: Board, options: Options) -> None:
        super().__init__(options)
        self.rules = rules
        self.start = start
        self.order = options.order

    def is_goal(self, state: Board) -> bool:
        return state == self.rules.goal

    def successors(self, node: Node) -> Iterator[tuple[Board, float]]:
        boards = list(self.rules.slides(node.state))
        if self.order != (0, 1, 2, 3):
            boards.sort(key=lambda new: self.order.index(self.rules.move_between(node.state, new)))
        for board in boards:
            if node.parent is None or board != node.parent.state:  # never undo the last move
                yield board, 1.0

    def named_estimate(self, state: Board) -> float:
        return float(HEURISTICS[self.heuristic](self.rules, state))

    def steps(self, path: list[Node]) -> bytes:
        return bytes(self.rules.move_between(old.state, new.state) for old, new in pairwise(path))
