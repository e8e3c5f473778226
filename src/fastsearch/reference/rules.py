"""The rules of a sliding puzzle. A board is a flat tuple of tiles, in which 0 is the blank."""

from collections.abc import Iterator
from itertools import combinations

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
        return swaps % 2 == self.distance(0, self.places[board.index(0)]) % 2

    def distance(self, tile: int, place: tuple[int, int]) -> int:
        """From a place to the tile's own."""
        home = self.homes[tile]
        return abs(home[0] - place[0]) + abs(home[1] - place[1])
