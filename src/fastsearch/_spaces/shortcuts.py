"""`solve` and `solve_batch` at the top of the package, which make the `Puzzle` from the boards."""

from functools import lru_cache
from typing import Any, Unpack

import numpy as np

from fastsearch._model.engine import Shape
from fastsearch._model.option_help import lists_options
from fastsearch._model.options import BatchOptions, SolveOptions
from fastsearch._results.batch import BatchResult
from fastsearch._results.result import Result
from fastsearch._spaces import boards as reading
from fastsearch._spaces.boards import Board
from fastsearch._spaces.goals import is_goal_name
from fastsearch._spaces.puzzle import ManyBoards, Puzzle


class Shortcuts:
    """For the puzzles of one engine."""

    def __init__(self, kind: type[Puzzle]) -> None:
        self._kind: type = kind

    @lists_options
    def solve(
        self,
        board: Board,
        goal: Board = "blank-last",
        *,
        shape: Shape | None = None,
        **options: Unpack[SolveOptions],
    ) -> Result:
        """Solve one sliding puzzle: by default, with a shortest solution.

        Args:
            board: A flat or nested sequence, an array, or text such as `"283164705"` or
                `"2 8 3/1 6 4/7 0 5"`. 0 is the blank.
            goal: `"blank-last"`, `"blank-first"`, `"spiral"` or any board.
            shape: (rows, columns). A flat board is square, unless this or a goal written in rows
                says otherwise.

        Returns:
            A `Result`, whose `moves` are the ways that the blank goes.

        >>> fs.solve("2 8 3/1 6 4/7 0 5", goal="spiral").moves
        'UULDR'
        """
        tiles, written = reading.read_board(board)
        if shape is None and type(goal) is str:
            puzzle = _remembered_puzzle(self._kind, goal, shape, written, len(tiles))
        else:
            puzzle = _puzzle_of_board(self._kind, goal, shape, written, len(tiles))
        return puzzle._solve(tiles, options)

    @lists_options
    def solve_batch(
        self,
        boards: ManyBoards,
        goal: Board = "blank-last",
        *,
        shape: Shape | None = None,
        **options: Unpack[BatchOptions],
    ) -> BatchResult:
        """Solve many sliding puzzles of one shape, on all cores.

        Args:
            boards: An array of shape (n, cells) or (n, rows, columns), or any iterable of boards.
            goal: As for `solve`.
            shape: As for `solve`.

        Returns:
            A `BatchResult`, in input order.

        >>> fs.solve_batch(["123456708", "123405786"]).moves
        ['R', 'RD']
        """
        batch = reading.listed(boards)
        written, cells = None, 9
        if shape is None:
            if reading.is_one_board(batch, None):
                tiles, written = reading.read_board(batch)
            elif len(batch):
                tiles, written = reading.read_board(batch[0], "board 0")
            elif np.ndim(batch) > 1:
                tiles, written = reading.read_board(
                    np.arange(np.prod(batch.shape[1:])).reshape(batch.shape[1:])
                )
            else:
                tiles = bytes(cells) if is_goal_name(goal) else reading.read_board(goal)[0]
            cells = len(tiles)
        return _fitting(self._kind, goal, shape, written, cells).solve_batch(batch, **options)


def _fitting(
    kind: type, goal: Any, shape: Shape | None, written: Shape | None, cells: int
) -> Puzzle:
    """The puzzle that a board of `cells` tiles, written in that shape or flat, belongs to."""
    shape = written if shape is None else reading.checked_shape(shape)
    if is_goal_name(goal):
        return _shared_puzzle(kind, shape or reading.square_shape(cells), goal)
    tiles, goal_shape = reading.read_board(goal, "the goal")
    shape = shape or goal_shape or reading.square_shape(cells)
    return _shared_puzzle(kind, shape, reading.fitted(tiles, goal_shape, shape, "the goal"))


def _puzzle_of_board(
    kind: type, goal: Any, shape: Shape | None, written: Shape | None, cells: int
) -> Puzzle:
    puzzle = _fitting(kind, goal, shape, written, cells)
    reading.fitted(bytes(cells), written, puzzle.shape, "the board")
    return puzzle


_remembered_puzzle = lru_cache(maxsize=16)(_puzzle_of_board)


@lru_cache(maxsize=16)
def _shared_puzzle(kind: type[Puzzle], shape: Shape, goal: str | bytes) -> Puzzle:
    """A loop over `solve` reuses one puzzle, and with it the engine's scratch memory."""
    return kind(shape, goal)
