"""Boards in, answers out, and the other methods of a puzzle."""

import copy
import pickle
from collections import namedtuple
from itertools import chain, pairwise

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED
from benchmarks.sweep.common import GENERATOR, single_calls

Row = namedtuple("Row", "status cost expanded generated optimal moves")


def inputs(shape, count, verb):
    puzzle = fs.Puzzle(shape)
    array = puzzle.random(count, seed=SEED)
    work = getattr(puzzle, verb)
    flat = array.reshape(count, -1).tolist()
    spaced = [" ".join(map(str, board)) for board in flat]
    wide, rows, nested = array.astype(np.int64), list(array), array.tolist()
    inputs = {
        "int64 array": (lambda: wide, lambda: (wide.min(), wide.max(), wide.astype(np.uint8))),
        "lists": (lambda: flat, lambda: bytes(chain.from_iterable(flat))),
        "nested lists": (lambda: nested, lambda: bytes(chain.from_iterable(chain(*nested)))),
        "a generator": (lambda: map(tuple, flat), lambda: bytes(chain(*map(tuple, flat)))),
        "a list of arrays": (lambda: rows, lambda: np.array(rows)),
        "text": (lambda: spaced, lambda: np.fromstring(" ".join(spaced), np.uint8, sep=" ")),
    }
    for kind, (make, read) in inputs.items():
        yield (
            f"{shape} {verb}, {count:,} from {kind}",
            lambda make=make: work(make()),
            lambda read=read: (read(), work(array)),
        )


def outputs(count):
    puzzle = fs.Puzzle((3, 3))
    boards = puzzle.random(count, seed=SEED)
    batch = puzzle.solve_batch(boards)
    unread = copy.copy(batch)  # a batch keeps its moves once they are read
    letters, offsets = "".join(batch.moves), batch.offsets.tolist()
    tiles, some = list(range(9)), batch[:2000]

    def strings():
        return [letters[begin:end] for begin, end in pairwise(offsets)]

    def objects():
        columns = batch.status, batch.cost, batch.expanded, batch.generated, batch.optimal
        fields = zip(*(column.tolist() for column in columns), strings(), strict=True)
        return [Row(*row).moves for row in fields]

    yield f"batch.moves, {count:,}", lambda: copy.copy(unread).moves, strings
    yield f"iterating a batch of {count:,}", lambda: [result.moves for result in batch], objects
    yield (
        "boards along 2,000 solutions",
        lambda: [result.path for result in some],
        lambda: [[tuple(tiles) for _ in moves] for moves in some.moves],
    )
    half = batch.move_codes[: len(batch.move_codes) // 2], boards[: count // 2].astype(np.int32)
    yield f"half of a batch of {count:,}", lambda: batch[: count // 2], lambda: pickle.dumps(half)
    yield (
        f"random, {count:,}",
        lambda: puzzle.random(count),
        lambda: GENERATOR.permuted(boards.reshape(count, 9), axis=1),
    )
    for goal in "spiral", "1 0 2/3 4 5/6 7 8":
        other = fs.Puzzle((3, 3), goal)
        theirs = other.random(count, seed=SEED)
        yield (
            f"{count:,} boards to {goal}",
            lambda other=other, theirs=theirs: other.solve_batch(theirs),
            lambda: puzzle.solve_batch(boards),
        )


def questions(count):
    puzzle = fs.Puzzle((3, 3))
    boards = puzzle.random(count, seed=SEED)
    yield (
        f"is_solvable, {count:,}",
        lambda: puzzle.is_solvable(boards),
        lambda: puzzle.heuristic(boards),
    )
    yield (
        f"best_moves, {count:,}",  # the board itself, and its neighbours: 2.67 on average
        lambda: puzzle.best_moves(boards),
        lambda: [puzzle.solve_batch(boards, paths=False) for _ in range(4)],
    )
    yield (
        f"random, {count:,} at depth 20",
        lambda: puzzle.random(count, depth=20),
        lambda: puzzle.random(count),
    )
    batch = puzzle.solve_batch(boards)
    arrays = batch.status, batch.cost, batch.expanded, batch.generated, batch.offsets
    yield (
        f"pickling a batch of {count:,}",
        lambda: pickle.loads(pickle.dumps(batch)),
        lambda: pickle.loads(pickle.dumps([*arrays, batch.move_codes])),
    )


def one_at_a_time():
    puzzle = fs.Puzzle((3, 3))
    boards = puzzle.random(500, seed=SEED)
    for algorithm in "auto", "astar", "idastar":
        yield from single_calls(f"3x3 {algorithm}", puzzle, boards, algorithm=algorithm)
    listed, batch = boards.reshape(-1, 9).tolist(), puzzle.solve_batch(boards)

    def solved():
        return [puzzle.solve(board) for board in listed]

    def replayed():
        for board, moves in zip(map(list, listed), batch.moves, strict=True):
            blank = board.index(0)
            for move in moves:
                cell = blank + {"U": -3, "L": -1, "R": 1, "D": 3}[move]
                board[blank], board[cell], blank = board[cell], 0, cell

    yield "apply, 500 solutions", lambda: list(map(puzzle.apply, listed, batch.moves)), replayed
    yield "batch[i], 500 times", lambda: [batch[row] for row in range(500)], solved
    for verb in "heuristic", "is_solvable":
        call = getattr(puzzle, verb)
        yield f"{verb}, 500 single calls", lambda call=call: list(map(call, listed)), solved
    yield (
        "best_moves, 500 single calls",
        lambda: list(map(puzzle.best_moves, listed)),
        lambda: [solved() for _ in range(4)],
    )


def large_boards():
    def quick(puzzle, count=20, width=200):
        boards = puzzle.random(count, seed=SEED)
        return lambda: puzzle.solve_batch(boards, algorithm="quick", width=width, workers=1)

    six, five = fs.Puzzle(6), fs.Puzzle(5)
    yield from single_calls("6x6 quick", six, six.random(20, seed=SEED), algorithm="quick")
    yield "6x6 quick, to the spiral", quick(fs.Puzzle(6, "spiral")), quick(six)
    yield "4x9 quick", quick(fs.Puzzle((4, 9))), quick(six)
    yield "6x6 quick, one wide beam", quick(six, 1, 40_000), quick(six, 40, 1000)
    board = six.random(1, seed=SEED)[0]
    yield (
        "6x6 quick, a wide beam on every core",
        lambda: six.solve(board, algorithm="quick", width=20_000),
        quick(six, 1, 20_000),
    )
    yield from single_calls("5x5 auto, depth 40", five, five.random(100, seed=SEED, depth=40))


def cases():
    for count in 1_000, 200_000:
        yield from inputs((3, 3), count, "solve_batch")
        yield from inputs((4, 4), count, "heuristic")
        yield from outputs(count)
        yield from questions(count)
    yield from one_at_a_time()
    yield from large_boards()
