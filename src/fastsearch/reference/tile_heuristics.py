"""Heuristics for sliding puzzles. None counts the blank, and none overestimates."""

from bisect import bisect_left
from collections.abc import Callable

from fastsearch.reference.rules import Board, Rules


def hamming(rules: Rules, board: Board) -> int:
    """How many tiles are out of place."""
    return sum(tile not in (0, wanted) for tile, wanted in zip(board, rules.goal, strict=True))


def manhattan(rules: Rules, board: Board) -> int:
    """How far the tiles are from their places."""
    placed = zip(board, rules.places, strict=True)
    return sum(rules.distance(tile, place) for tile, place in placed if tile)


def linear_conflict(rules: Rules, board: Board) -> int:
    """Manhattan, plus 2 for each tile that must leave its own line to let others pass."""
    leavers = 0
    for row in range(rules.rows):
        tiles = board[row * rules.columns : (row + 1) * rules.columns]
        homes = [rules.homes[tile] for tile in tiles if tile]
        leavers += _out_of_order([home for home in homes if home[0] == row])
    for column in range(rules.columns):
        homes = [rules.homes[tile] for tile in board[column :: rules.columns] if tile]
        leavers += _out_of_order([home for home in homes if home[1] == column])
    return manhattan(rules, board) + 2 * leavers


def _out_of_order(homes: list[tuple[int, int]]) -> int:
    """The fewest items to remove so that the rest rise."""
    least_ends: list[tuple[int, int]] = []  # of the rising runs of each length
    for home in homes:
        length = bisect_left(least_ends, home)
        least_ends[length : length + 1] = [home]
    return len(homes) - len(least_ends)


HEURISTICS: dict[str, Callable[[Rules, Board], int]] = {
    "zero": lambda rules, board: 0,
    "hamming": hamming,
    "manhattan": manhattan,
    "linear-conflict": linear_conflict,
    "pdb": linear_conflict,  # this engine has no tables
}
