"""Moves on a board: their letters, and the boards that they pass through."""

from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Shape
from fastsearch._model.values import show
from fastsearch._results.notation import Notation
from fastsearch._results.text import board_text
from fastsearch._runtime.pickling import stored_as
from fastsearch._spaces.goals import GOALS, named_goal
from fastsearch._spaces.slides import neighbor_cells

if TYPE_CHECKING:
    from fastsearch._spaces.puzzle import Puzzle

LETTERS = "ULRD"
"""By move code. Move `3 - code` undoes move `code`."""

Moves = str | Iterable[str] | Iterable[int] | NDArray[Any]

_CODE_OF_MOVE: dict[object, int] = {
    move: code for code, letter in enumerate(LETTERS) for move in (letter, code)
}
_LETTER_OF_CODE = bytes.maketrans(bytes(range(4)), LETTERS.encode())
_UNDOING = bytes.maketrans(bytes(range(4)), bytes(range(4))[::-1])


def move_codes(moves: object) -> list[int]:
    """From letters or codes."""
    listed = moves.tolist() if isinstance(moves, np.ndarray) else moves
    if not isinstance(listed, Iterable) or isinstance(listed, Set | Mapping):
        raise TypeError(
            "moves must be a string of U, L, R and D, or a sequence of those or of their codes, "
            f"not {show(moves)}"
        )
    codes = []
    for number, move in enumerate(listed, 1):
        is_plain = isinstance(move, str | Integral) and not isinstance(move, bool)
        if not is_plain or move not in _CODE_OF_MOVE:
            others = "" if isinstance(move, str) else ", or a code from 0 to 3"
            raise ValueError(f"move {number} is {show(move)}, not one of U, L, R and D{others}")
        codes.append(_CODE_OF_MOVE[move])
    return codes


def walk(board: bytes, shape: Shape, codes: Iterable[int]) -> list[tuple[int, ...]]:
    """The board, and the board after each move."""
    neighbors, tiles, blank = _neighbors(shape), list(board), board.index(0)
    path = [tuple(tiles)]
    for code in codes:
        if (cell := neighbors[blank][code]) < 0:
            raise ValueError(
                f"move {len(path)} is {LETTERS[code]}, which takes the blank off the board"
            )
        tiles[blank], tiles[cell], blank = tiles[cell], 0, cell
        path.append(tuple(tiles))
    return path


@lru_cache(maxsize=16)
def _neighbors(shape: Shape) -> list[list[int]]:
    return neighbor_cells(shape).tolist()  # type: ignore[no-any-return]


@stored_as("moves")
class MoveNotation(Notation):
    """On a puzzle an engine's steps are move codes."""

    steps_are_moves = True

    def __init__(self, kind: "type[Puzzle]", shape: Shape, goal: bytes) -> None:
        self._kind: type = kind
        self.shape = shape
        self.goal = goal

    @property
    def board_shape(self) -> Shape:
        return self.shape

    def path(self, start: bytes | None, steps: Any) -> list[Any]:
        codes = bytes(steps)
        if start is not None:
            return walk(start, self.shape, codes)
        return walk(self.goal, self.shape, codes[::-1].translate(_UNDOING))[::-1]

    def moves(self, steps: Any) -> str:
        return bytes(steps).translate(_LETTER_OF_CODE).decode()

    def moves_of_each(self, steps: NDArray[Any], offsets: NDArray[Any]) -> list[str]:
        moves: list[str] = []
        for begin in range(0, len(offsets) - 1, 4096):  # so many stay in the cache
            part = offsets[begin : begin + 4097]
            # Splitting one string at marks is faster than slicing it for each board.
            marked = np.insert(steps[part[0] : part[-1]], part[1:-1] - part[0], ord(" "))
            moves += self.moves(marked).split(" ")
        return moves

    def goal_name(self) -> str:
        names = (name for name in GOALS if named_goal(name, self.shape) == self.goal)
        return next(names, None) or board_text(self.goal, self.shape)

    def why_ruled_out(self, start: bytes) -> str:
        # A board of two rows and columns or more reaches whatever the goal does not.
        witness = start if min(self.shape) == 1 else _unsolvable_twin(self.goal)
        reachable = _reachable_goals(self._kind, self.shape, witness)
        hint = f"; it can reach {' and '.join(reachable)}" if reachable else ""
        return f"the board cannot reach the goal {self.goal_name()}{hint}"


SWAP_FIRST_TILES = bytes.maketrans(b"\1\2", b"\2\1")


def _unsolvable_twin(goal: bytes) -> bytes:
    return goal.translate(SWAP_FIRST_TILES)


@lru_cache(maxsize=64)
def _reachable_goals(kind: "type[Puzzle]", shape: Shape, board: bytes) -> list[str]:
    tiles = np.frombuffer(board, np.uint8)
    return [name for name in GOALS if kind(shape, name).is_solvable(tiles)]
