"""Random boards. NumPy draws the numbers, and an engine is asked only for exact facts.

So a seed means the same on both engines, whatever tables they have.
"""

from functools import lru_cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fastsearch._model.engine import Boards, PuzzleSolver, Shape
from fastsearch._model.options import Options
from fastsearch._runtime.progress import Progress
from fastsearch._spaces.depths import advanced_to, is_within
from fastsearch._spaces.slides import keys_of, legal_moves, outward_moves, slid

_BLOCK = 1 << 16  # boards drawn at a time: bounds the scratch memory, and lets Ctrl-C through

_LISTED_CELLS = 10  # up to this size, every board at a depth is listed
_LISTED_BYTES = 1 << 19  # on a larger board, listing stops at a layer of this size
_FEWEST_CLIMBERS = 48
_EFFORTS = 1, 3, 9  # times the boards wanted, in each attempt to find that many different ones

_SEARCHED_DEPTHS = (12, 80), (16, 72), (20, 64), (25, 60), (256, 40)
"""Up to so many cells, the greatest depth that searches confirm in reasonable time."""

_EASY_SHAPES = {(2, 6): 50_000, (3, 4): 50_000, (3, 5): 300, (4, 4): 300}
"""Where any board is soon solved: how many to solve in vain before a depth is given up."""

_LEAST_DESCENDED = 36  # short of this, climbing is cheaper and meets few dead ends
_MOST_CANDIDATES = 1 << 18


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
    """A fair draw where every board of the depth can be listed, and else different boards."""
    listed, layer = _deepest_layer(shape, goal, depth)
    found = layer[:0]
    for effort in _EFFORTS:
        if effort == _EFFORTS[1]:  # the depth may simply have fewer boards than are wanted
            listed, layer = _listed(shape, goal, depth, max(2 * count * len(goal), _LISTED_BYTES))
        if listed == depth or count == 0:
            return layer[generator.integers(len(layer), size=count)]
        depths, before = range(listed, depth), len(found)
        more = _searched(solver, shape, goal, layer, effort * count, generator, depths, options)
        found = np.concatenate([found, more])
        found = found[np.sort(_distinct(keys_of(found)))]
        if len(found) >= count:
            return found[generator.permutation(len(found))[:count]]
        if len(found) == before:
            break
    if len(found):
        raise ValueError(
            f"only {len(found):,} different {shape[0]}x{shape[1]} boards of depth {depth} turned "
            f"up, and {count:,} are wanted; ask for fewer, or for another depth"
        )
    raise ValueError(
        f"depth {depth} is out of reach: if the {shape[0]}x{shape[1]} puzzle has such boards, "
        "they are too rare to find and confirm in reasonable time"
    )


def _searched(
    solver: PuzzleSolver,
    shape: Shape,
    goal: bytes,
    layer: Boards,
    count: int,
    generator: Generator,
    depths: range,
    options: Options,
) -> Boards:
    """About `count` boards at the end of `depths`, given every board at their start."""
    depth = depths.stop
    may_search = depth <= next(most for cells, most in _SEARCHED_DEPTHS if len(goal) <= cells)
    patience = _EASY_SHAPES.get((min(shape), max(shape)))
    if may_search and patience and depth >= _LEAST_DESCENDED:
        return _descended(solver, shape, goal, count, generator, depth, options, patience)
    if depth <= len(goal) * sum(shape):  # no heuristic reaches further
        return _climbed(solver, shape, layer, count, generator, depths, options, may_search)
    return layer[:0]


def _descended(
    solver: PuzzleSolver,
    shape: Shape,
    goal: bytes,
    count: int,
    generator: Generator,
    depth: int,
    options: Options,
    patience: int,
) -> Boards:
    """Solve random boards, and follow each solution that is long enough down to `depth`."""
    found, total, in_vain, choosiness = [], 0, 0, 1
    with Progress(options.progress, "scrambling", count, "boards") as progress:
        while total < count and in_vain < patience:
            size = min(max(count - total, patience // 20), _BLOCK)
            drawn = min(size * choosiness, _MOST_CANDIDATES)
            boards = random_boards(solver, shape, goal, drawn, generator)
            ranking = np.argsort(-solver.estimate(boards, "linear-conflict"), kind="stable")
            chosen = boards[ranking[:size]]
            found.append(
                advanced_to(solver, shape, chosen, depth, options._replace(progress=False))
            )
            total += len(found[-1])
            in_vain = 0 if len(found[-1]) else in_vain + size
            if 8 * len(found[-1]) < size:  # deep boards are rare, so try only the likeliest
                choosiness = min(8 * choosiness, _MOST_CANDIDATES)
            progress.reach(min(total, count))
    return np.concatenate(found)


def _climbed(
    solver: PuzzleSolver,
    shape: Shape,
    layer: Boards,
    count: int,
    generator: Generator,
    depths: range,
    options: Options,
    may_search: bool,
) -> Boards:
    """Walk outwards from a layer. Copies of other climbers replace those at a dead end."""
    size = max(count + count // 4, _FEWEST_CLIMBERS if may_search else 1000)
    quiet = options._replace(progress=False) if may_search else None
    if not may_search:
        layer = layer[solver.estimate(layer, "linear-conflict") == depths.start]
    with Progress(options.progress, "scrambling", depths.stop, "moves") as progress:
        for depth in depths:
            if not len(layer):
                break
            climbers = layer[np.resize(generator.permutation(len(layer)), size)]
            blocks = np.array_split(climbers, 1 + climbers.size // (16 * _BLOCK))
            layer = np.concatenate(
                [_climb(solver, shape, part, depth, generator, quiet) for part in blocks]
            )
            layer = layer[_distinct(keys_of(layer))]
            progress.reach(depth + 1)
    return layer


@lru_cache(maxsize=8)
def _deepest_layer(shape: Shape, goal: bytes, depth: int) -> tuple[int, Boards]:
    return _listed(shape, goal, depth, _LISTED_BYTES)


def _listed(shape: Shape, goal: bytes, depth: int, most_bytes: int) -> tuple[int, Boards]:
    """Every board at `depth`, or at the greatest depth short of it that can be listed."""
    layer = np.frombuffer(goal, np.uint8).reshape(1, -1)
    keys = older_keys = keys_of(layer)
    for reached in range(depth):
        if len(goal) > _LISTED_CELLS and layer.size > most_bytes:
            return reached, layer
        _, children, child_keys = outward_moves(layer, shape, older_keys)
        rows = _distinct(child_keys)
        layer, keys, older_keys = children[rows], child_keys[rows], keys
        if not len(layer):
            raise ValueError(
                f"depth is {depth}, but no {shape[0]}x{shape[1]} board is more than {reached} "
                "moves from this goal"
            )
    return depth, layer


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
