"""Sliding puzzles. A state is a flat tuple of tiles, in which 0 is the blank."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import combinations, pairwise

from fastsearch.options import Options
from fastsearch.reference.domain import Domain, Node

Board = tuple[int, ...]

MOVES = (-1, 0), (0, -1), (0, 1), (1, 0)  # U, L, R, D


class Rules:
    """One shape and goal."""

    def __init__(self, rows: int, columns: int, goal: Board) -> None:
        self.rows, self.columns, self.goal = rows, columns, goal
        self.places = [divmod(cell, columns) for cell in range(rows * columns)]
        self.homes = dict(zip(goal, self.places, strict=True))

    def slides(self, board: Board) -> Iterator[Board]:
        blank = board.index(0)
        for down, right in MOVES:
            row, column = blank // self.columns + down, blank % self.columns + right
            if 0 <= row < self.rows and 0 <= column < self.columns:
                tiles, cell = list(board), row * self.columns + column
                tiles[blank], tiles[cell] = tiles[cell], 0
                yield tuple(tiles)

    def move_between(self, before: Board, after: Board) -> int:
        old, new = self.places[before.index(0)], self.places[after.index(0)]
        return MOVES.index((new[0] - old[0], new[1] - old[1]))

    def is_solvable(self, board: Board) -> bool:
        if self.rows == 1 or self.columns == 1:  # tiles in a line cannot pass each other
            return [tile for tile in board if tile] == [tile for tile in self.goal if tile]
        # A move swaps two cells and takes the blank one step, so it flips both parities.
        swaps = sum(self.homes[one] > self.homes[other] for one, other in combinations(board, 2))
        return swaps % 2 == self._distance(0, self.places[board.index(0)]) % 2

    def estimate(self, board: Board, heuristic: str) -> int:
        match heuristic:
            case "zero":
                return 0
            case "hamming":
                return self.hamming(board)
            case "manhattan":
                return self.manhattan(board)
        return self.linear_conflict(board)

    def hamming(self, board: Board) -> int:
        """How many tiles are out of place."""
        return sum(tile not in (0, wanted) for tile, wanted in zip(board, self.goal, strict=True))

    def manhattan(self, board: Board) -> int:
        """How far the tiles are from their places."""
        placed = zip(board, self.places, strict=True)
        return sum(self._distance(tile, place) for tile, place in placed if tile)

    def linear_conflict(self, board: Board) -> int:
        """Manhattan, plus 2 for each tile that must leave its own line to let others pass."""
        leavers = 0
        for row in range(self.rows):
            tiles = board[row * self.columns : (row + 1) * self.columns]
            homes = [self.homes[tile] for tile in tiles if tile]
            leavers += _out_of_order([home for home in homes if home[0] == row])
        for column in range(self.columns):
            homes = [self.homes[tile] for tile in board[column :: self.columns] if tile]
            leavers += _out_of_order([home for home in homes if home[1] == column])
        return self.manhattan(board) + 2 * leavers

    def _distance(self, tile: int, place: tuple[int, int]) -> int:
        home = self.homes[tile]
        return abs(home[0] - place[0]) + abs(home[1] - place[1])


def _out_of_order(homes: list[tuple[int, int]]) -> int:
    """The fewest items to remove so that the rest rise."""
    least_ends: list[tuple[int, int]] = []  # of the rising runs of each length
    for home in homes:
        length = bisect_left(least_ends, home)
        least_ends[length : length + 1] = [home]
    return len(homes) - len(least_ends)


class Tiles(Domain):
    avoids_own_path = False

    def __init__(self, rules: Rules, start: Board, options: Options) -> None:
        super().__init__(options)
        self.rules = rules
        self.start = start

    def is_goal(self, state: Board) -> bool:
        return state == self.rules.goal

    def successors(self, node: Node) -> Iterator[tuple[Board, float]]:
        for board in self.rules.slides(node.state):
            if node.parent is None or board != node.parent.state:  # never undo the last move
                yield board, 1.0

    def named_estimate(self, state: Board) -> float:
        return float(self.rules.estimate(state, self.heuristic))

    def steps(self, path: list[Node]) -> bytes:
        return bytes(self.rules.move_between(old.state, new.state) for old, new in pairwise(path))
