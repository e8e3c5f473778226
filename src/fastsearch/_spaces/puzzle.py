"""Sliding-tile puzzles."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.algorithms import ALGORITHMS
from fastsearch._model.engine import MAX_PATTERN_CELLS, Boards, PuzzleSolver, Settled, Shape
from fastsearch._model.heuristics import BatchedHeuristic
from fastsearch._model.option_help import lists_options
from fastsearch._model.options import (
    BatchOptions,
    Heuristic,
    Options,
    SolveOptions,
    Vocabulary,
    checked_heuristic,
    checked_integer,
    checked_options,
    proves_optimal,
)
from fastsearch._model.values import checked_estimate
from fastsearch._results.batch import BatchResult
from fastsearch._results.distances import Lookup
from fastsearch._results.result import Result
from fastsearch._runtime.interrupts import keeps_finished_rows
from fastsearch._runtime.locks import cached_property
from fastsearch._spaces import boards as reading
from fastsearch._spaces.boards import Board
from fastsearch._spaces.goals import is_goal_name, named_goal
from fastsearch._spaces.lookups import RowLookup
from fastsearch._spaces.moves import LETTERS, MoveNotation, Moves, move_codes, walk
from fastsearch._spaces.slides import neighbors_of
from fastsearch._spaces.space import Space

ManyBoards = Board | Iterable[Board]


class Puzzle(Space[PuzzleSolver]):
    """A sliding-tile puzzle of up to 256 cells.

    A board is a flat or nested sequence, an array, or text such as `"283164705"` or
    `"2 8 3/1 6 4/7 0 5"`. 0 is the blank, and a move is the way that the blank goes.

    Args:
        shape: (rows, columns).
        goal: `"blank-last"`, `"blank-first"`, `"spiral"` or any board.

    >>> fs.Puzzle((2, 3)).solve("123/405").moves
    'R'
    """

    _vocabulary = Vocabulary(
        "puzzle",
        heuristics=("hamming", "manhattan", "linear-conflict", "pdb", "zero"),
        algorithms=(*ALGORITHMS, "quick"),
        moves=LETTERS,
        pack=partial(np.asarray, dtype=np.uint8),
    )

    def __init__(self, shape: Shape | int = (3, 3), goal: Board = "blank-last") -> None:
        self._shape = reading.checked_shape(shape)
        if is_goal_name(goal):
            self._goal = named_goal(str(goal), self._shape)
        else:
            self._goal = reading.board_of_shape(goal, self._shape, "the goal")
        self._notation = MoveNotation(type(self), self._shape, self._goal)

    @property
    def shape(self) -> Shape:
        """(rows, columns).

        >>> fs.Puzzle(4).shape
        (4, 4)
        """
        return self._shape

    @property
    def goal(self) -> tuple[int, ...]:
        """The goal board, as a flat tuple.

        >>> fs.Puzzle(3, "spiral").goal
        (1, 2, 3, 8, 0, 4, 7, 6, 5)
        """
        return tuple(self._goal)

    def __repr__(self) -> str:
        return f"Puzzle({self._shape}, goal={self._notation.goal_name()!r})"

    def _description(self) -> tuple[int, int, bytes]:
        return *self._shape, self._goal

    @lists_options
    def solve(self, board: Board, **options: Unpack[SolveOptions]) -> Result:
        """Solve one board: by default, with the first shortest solution in U, L, R, D order.

        Args:
            board: The board to start from.

        Returns:
            A `Result`. An unsolvable board gives one that is `UNREACHABLE`.

        >>> fs.Puzzle(3, "spiral").solve("283/164/705").moves
        'UULDR'
        """
        return self._solve(reading.board_of_shape(board, self._shape), options)

    @lists_options
    @keeps_finished_rows
    def solve_batch(self, boards: ManyBoards, **options: Unpack[BatchOptions]) -> BatchResult:
        """Solve many boards, on all cores.

        Args:
            boards: An array of shape (n, cells) or (n, rows, columns), or any iterable of boards.

        Returns:
            A `BatchResult`, in input order.

        >>> fs.Puzzle(3).solve_batch(["123456708", "213456780"]).moves
        ['R', None]
        """
        plan, proved = self._plan(options, batch=True)
        rows, _ = self._rows(boards)
        return BatchResult(self._run_batch(rows, plan), self._notation, plan, proved, rows)

    def heuristic(self, boards: ManyBoards, heuristic: Heuristic = "manhattan") -> Any:
        """Estimate how many moves boards need.

        Args:
            boards: One board, or many.
            heuristic: `"hamming"`, `"manhattan"`, `"linear-conflict"`, `"pdb"`, `"zero"`, or your
                own function or mapping of flat tuples.

        Returns:
            A number for one board, and an array for many.

        >>> fs.Puzzle(3, "spiral").heuristic("283/164/705", "hamming")
        4
        """
        function: Any = checked_heuristic("heuristic", heuristic, self._vocabulary)
        self._check_fits(function)
        rows, single = self._rows(boards)
        if isinstance(function, str):
            values: NDArray[Any] = self._solver.estimate(rows, function)
        elif isinstance(function, BatchedHeuristic) and len(rows):
            values = function.estimate_many(rows.copy())
        else:
            states = map(tuple, rows.tolist())
            values = np.array([checked_estimate(function(state), state) for state in states])
        return values.item() if single else values

    def is_solvable(self, boards: ManyBoards) -> Any:
        """Whether boards can reach the goal. It takes no search.

        Args:
            boards: One board, or many.

        Returns:
            A bool for one board, and an array for many.

        >>> fs.Puzzle(3).is_solvable(["123456708", "213456780"]).tolist()
        [True, False]
        """
        rows, single = self._rows(boards)
        answers = self._solver.is_solvable(rows)
        return answers.item() if single else answers

    def best_moves(
        self, boards: ManyBoards, *, workers: int | None = None, progress: bool | None = None
    ) -> NDArray[np.bool_]:
        """Which of U, L, R and D begin a shortest solution.

        Args:
            boards: One board, or many.
            workers: The most threads to use; by default, all cores.
            progress: Whether to show a bar; by default, on a terminal once the work is long.

        Returns:
            Booleans of shape (4,), or (n, 4) for many. All four are false for the goal and for a
            board that cannot reach it.

        >>> fs.Puzzle(3).best_moves("123/456/708").tolist()
        [False, False, True, False]
        """
        from fastsearch._spaces.depths import best_moves

        options, _ = self._plan({"workers": workers, "progress": progress}, batch=True)
        rows, single = self._rows(boards)
        answers = best_moves(self._solver, self._shape, rows, options)
        return answers.reshape(4) if single else answers

    def apply(self, board: Board, moves: Moves) -> tuple[int, ...]:
        """Make some moves. One that takes the blank off the board is an error.

        Args:
            board: The board to start from.
            moves: A string, or a sequence of letters or of codes, as in `move_codes`.

        Returns:
            The board after the moves, as a flat tuple.

        >>> fs.Puzzle(2).apply("12/30", "UL")
        (0, 1, 3, 2)
        """
        codes = move_codes(moves)
        return walk(reading.board_of_shape(board, self._shape), self._shape, codes)[-1]

    def random(
        self,
        count: int,
        *,
        seed: int | None = None,
        depth: int | None = None,
        workers: int | None = None,
        progress: bool | None = None,
    ) -> NDArray[np.uint8]:
        """Solvable boards, drawn uniformly with replacement.

        Args:
            count: How many.
            seed: The same seed gives the same boards, on either engine.
            depth: If given, each board is exactly this many moves from the goal. The draw is then
                uniform up to 10 cells. Larger boards take searches, and never repeat: if too few
                different ones turn up, that is an error.
            workers: The most threads for those searches; by default, all cores.
            progress: Whether to show a bar; by default, on a terminal once the work is long.

        Returns:
            uint8, of shape (count, rows, columns).

        >>> puzzle = fs.Puzzle(3)
        >>> puzzle.solve_batch(puzzle.random(2, seed=1, depth=9)).cost.tolist()
        [9.0, 9.0]
        """
        from fastsearch._spaces.sampling import boards_at_depth, random_boards

        options, _ = self._plan({"workers": workers, "progress": progress}, batch=True)
        count = checked_integer("count", count, 0)
        draw = self._solver, self._shape, self._goal, count, np.random.default_rng(seed)
        if depth is None:
            boards = random_boards(*draw)
        else:
            boards = boards_at_depth(*draw, checked_integer("depth", depth, 0), options)
        return boards.reshape(count, *self._shape)

    def _settle(self, start: Any, reverse: bool, options: Options) -> tuple[Settled, Lookup]:
        boards = sorted(set(map(self._row_of, start if isinstance(start, set) else [start])))
        starts = np.frombuffer(b"".join(boards), np.uint8).reshape(-1, len(self._goal))
        settled = self._solver.distances(starts, False, options)  # every move can be undone
        return settled, RowLookup(self, settled.states, reverse)

    def _row_of(self, state: Any) -> bytes:
        return reading.board_of_shape(state, self._shape)

    def _states_of(self, rows: Boards) -> list[Any]:
        return list(zip(*rows.T.tolist(), strict=True))

    def _neighbors(self, rows: Boards, reverse: bool) -> tuple[NDArray[np.intp], Boards]:
        return neighbors_of(rows, self._shape)

    def _check_fits(self, heuristic: object) -> None:
        if (
            len(self._goal) > MAX_PATTERN_CELLS
            and isinstance(heuristic, str)
            and heuristic == "pdb"
        ):
            raise ValueError(
                f"the heuristic 'pdb' is for boards of up to {MAX_PATTERN_CELLS} cells, and this "
                f"one has {len(self._goal)}; the next best is 'linear-conflict'"
            )

    def _plan(self, given: Any, batch: bool) -> tuple[Options, bool]:
        """The options for the engine, and whether they prove a solution optimal."""
        options = checked_options(given, self._vocabulary, batch)
        if options.heuristic is None:
            options = options._replace(heuristic="manhattan")
        elif given:
            self._check_fits(options.heuristic)
        return options, proves_optimal(options, isinstance(options.heuristic, str), uniform=True)

    @cached_property
    def _default_plan(self) -> tuple[Options, bool]:
        return self._plan({}, batch=False)

    def _solve(self, tiles: bytes, given: SolveOptions) -> Result:
        options, proved = self._plan(given, batch=False) if given else self._default_plan
        return Result(self._solver.solve(tiles, options), tiles, self._notation, options, proved)

    def _rows(self, boards: object) -> tuple[Boards, bool]:
        """Checked boards as an array, and whether just one was given."""
        boards = reading.listed(boards)
        if reading.is_one_board(boards, self._shape):
            tiles = reading.board_of_shape(boards, self._shape)
            return np.frombuffer(tiles, np.uint8).reshape(1, -1), True
        rows = reading.board_array(boards, self._shape)
        if (row := self._solver.first_invalid(rows)) is not None:
            reading.read_board(rows[row], f"board {row}")
        return rows, False


def store_tables(puzzle: Puzzle, tiles: int | None, options: Options) -> Iterator[Any]:
    """For `fastsearch cache build`: the path of each table, once it is in the cache."""
    solver: Any = puzzle._solver  # only the compiled engine has tables
    yield from solver.store_tables(tiles, options)
