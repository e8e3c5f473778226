"""The goals of a sliding puzzle that have names."""

from collections.abc import Callable
from functools import cache

from fastsearch._model.engine import Shape
from fastsearch._spaces.boards import TILES


def _blank_last(rows: int, columns: int) -> bytes:
    return TILES[1 : rows * columns] + b"\0"


def _blank_first(rows: int, columns: int) -> bytes:
    return TILES[: rows * columns]


def _spiral(rows: int, columns: int) -> bytes:
    """Clockwise from the top left, with the blank last."""
    unfilled = [tuple(range(row * columns, (row + 1) * columns)) for row in range(rows)]
    order: list[int] = []
    while unfilled:
        order += unfilled[0]
        unfilled = list(zip(*unfilled[1:], strict=True))[::-1]  # turn the rest anticlockwise
    tile_in = dict(zip(order, _blank_last(rows, columns), strict=True))
    return bytes(tile_in[cell] for cell in range(rows * columns))


GOALS: dict[str, Callable[[int, int], bytes]] = {
    "blank-last": _blank_last,
    "blank-first": _blank_first,
    "spiral": _spiral,
}


@cache
def named_goal(name: str, shape: Shape) -> bytes:
    return GOALS[name](*shape)


def is_goal_name(goal: object) -> bool:
    """Whether `goal` is a name, and not a board. Text with no digit can only be meant as one."""
    if not isinstance(goal, str):
        return False
    if goal in GOALS:
        return True
    if not any(map(str.isdigit, goal)):
        raise ValueError(f"unknown goal {goal[:60]!r}; give a board or one of {', '.join(GOALS)}")
    return False
