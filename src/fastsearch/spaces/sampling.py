"""Random boards. NumPy draws the numbers, and an engine is asked only for exact facts.

So a seed means the same on both engines, whatever tables they have.
"""

from functools import lru_cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fastsearch.engine import Boards, PuzzleSolver
from fastsearch.options import Options
from fastsearch.progress import Progress
from fastsearch.spaces.boards import Shape
from fastsearch.spaces.distances import is_within, legal_moves, slid

_BLOCK = 1 << 16  # boards drawn at a time: bounds the scratch memory, and lets Ctrl-C through

_LISTED_CELLS = 10  # up to this size, every board at a depth is listed
_LISTED_BYTES = 1 << 19  # on a larger board, listing stops at a layer of this size
_FEWEST_CLIMBERS = 48

_SEARCHED_DEPTHS = (12, 80), (16, 70), (20, 64), (25, 60), (256, 40)
"""Up to so many cells, the greatest depth that searches confirm in reasonable time."""


def random_boards(
    solver: PuzzleSolver, shape: Shape, goal: bytes, count: int, generator: Generator
) -> Boards:
    boards = np.empty((count, len(goal)), np.uint8)
    for begin in range(0, count, _BLOCK):
        block = boards[begin : begin + _BLOCK]
        if min(shape) == 1:
            _fill_lines(block, goal, generator)
        else:
            _fill_shuffled(block, solver, generator)
    return boards


def _fill_lines(boards: Boards, goal: bytes, generator: Generator) -> None:
    """In one row or column the tiles cannot pass each other, so only the blank is free."""
    tiles = goal.replace(b"\0", b"")
    choices = [list(tiles[:blank] + b"\0" + tiles[blank:]) for blank in range(len(goal))]
    boards[:] = np.array(choices, np.uint8)[generator.integers(len(goal), size=len(boards))]


def _fill_shuffled(boards: Boards, solver: PuzzleSolver, generator: Generator) -> None:
    tiles = np.broadcast_to(np.arange(boards.shape[1]), boards.shape)
    boards[:] = generator.permuted(tiles, axis=1)
    # Swapping tiles 1 and 2 pairs each unsolvable board with one solvable board.
    swapped = (boards - np.uint8(1) < 2) & ~solver.is_solvable(boards)[:, None]
    boards ^= swapped * np.uint8(3)


def boards_at_depth(
    solver: PuzzleSolver,
    shape: Shape,
    goal: bytes,
    count: int,
    generator: Generator,
    depth: int,
    options: Options,
) -> Boards:
    listed, layer = _deepest_layer(shape, goal, depth)
    if listed == depth or count == 0:
        return layer[generator.integers(len(layer), size=count)]

    may_search = depth <= next(most for cells, most in _SEARCHED_DEPTHS if len(goal) <= cells)
    # Some climbers reach a dead end, and copies of the others take their places.
    size = max(count + count // 4, _FEWEST_CLIMBERS if may_search else 1000)
    quiet = options._replace(progress=False) if may_search else None
    if not may_search:
        layer = layer[solver.estimate(layer, "linear-conflict") == listed]
    with Progress(options.progress, "scrambling", depth, "moves") as progress:
        for reached in range(listed, depth):
            climbers = layer[np.resize(generator.permutation(len(layer)), size)]
            blocks = np.array_split(climbers, 1 + climbers.size // (16 * _BLOCK))
            climbed = [_climb(solver, shape, part, reached, generator, quiet) for part in blocks]
            layer = np.concatenate(climbed)
            if not len(layer):
                raise ValueError(
                    f"depth {depth} is out of reach: if the {shape[0]}x{shape[1]} puzzle has "
                    "such boards, they are too rare to find and confirm in reasonable time"
                )
            progress.reach(reached + 1)
    layer = layer[_distinct(_keys(layer))]
    return layer[np.resize(generator.permutation(len(layer)), count)]


@lru_cache(maxsize=8)
def _deepest_layer(shape: Shape, goal: bytes, depth: int) -> tuple[int, Boards]:
    """Every board at `depth`, or at the greatest depth short of it that can be listed."""
    layer = np.frombuffer(goal, np.uint8).reshape(1, -1)
    before = _keys(layer[:0])
    for reached in range(depth):
        if len(goal) > _LISTED_CELLS and layer.size > _LISTED_BYTES:
            return reached, layer
        parents, moves = np.nonzero(legal_moves(layer, shape))
        children = slid(layer[parents], shape, moves)
        keys = _keys(children)
        rows = _distinct(keys)
        # A move never leads to a board of the same depth.
        rows = rows[~np.isin(keys[rows], before, assume_unique=True)]
        before, layer = _keys(layer), children[rows]
        if not len(layer):
            raise ValueError(
                f"depth is {depth}, but no {shape[0]}x{shape[1]} board is more than {reached} "
                "moves from this goal"
            )
    return depth, layer


def _keys(boards: Boards) -> NDArray[np.uint64]:
    """A number for each board: its digits in base 16 if they fit, and otherwise a hash."""
    base = np.uint64(16 if boards.shape[1] <= 16 else 0x9E3779B97F4A7C15)
    return np.einsum("ij,j->i", boards, base ** np.arange(boards.shape[1], dtype=np.uint64))  # type: ignore[no-any-return]


def _distinct(keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    return np.unique(keys, return_index=True)[1]


def _climb(
    solver: PuzzleSolver,
    shape: Shape,
    boards: Boards,
    depth: int,
    generator: Generator,
    search: Options | None,
) -> Boards:
    """For each board at `depth`, a random neighbour that is a move deeper, if one is found.

    With no `search`, only the neighbours count that a heuristic shows to be deeper.
    """
    orders = generator.permuted(np.broadcast_to(np.arange(4), (len(boards), 4)), axis=1)
    legal = legal_moves(boards, shape)
    stuck = np.ones(len(boards), np.bool_)
    climbed = []
    for moves in orders.T:
        rows = np.flatnonzero(stuck & legal[np.arange(len(boards)), moves])
        children = slid(boards[rows], shape, moves[rows])
        deeper = solver.estimate(children, "linear-conflict") > depth
        if search is not None:
            deeper[~deeper] = ~is_within(solver, children[~deeper], depth - 1, search)
        stuck[rows[deeper]] = False
        climbed.append(children[deeper])
    return np.concatenate(climbed)
