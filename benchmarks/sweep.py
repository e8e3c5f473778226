"""Every feature through each interface and kind of input, against the work that it cannot avoid.

That floor is the same job from the fastest input, plus the least that plain Python needs to read
this input or to make this output. The rows come out worst first.
"""

import pickle
from itertools import chain, pairwise

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED, duration, race_calls

GENERATOR = np.random.default_rng(SEED)


def repeated(call, times=200):
    return lambda: [call() for _ in range(times)]


def puzzle_inputs(shape, count, verb):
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


def puzzle_outputs(count):
    puzzle = fs.Puzzle((3, 3))
    boards = puzzle.random(count, seed=SEED)
    batch = puzzle.solve_batch(boards)
    letters, offsets = "".join(batch.moves), batch.offsets.tolist()
    tiles, some = list(range(9)), batch[:2000]

    def strings():
        return [letters[begin:end] for begin, end in pairwise(offsets)]

    def objects():
        columns = batch.status, batch.cost, batch.expanded, batch.generated, batch.optimal
        fields = zip(*(column.tolist() for column in columns), strings(), strict=True)
        return [fs.engine.Outcome(*row).steps for row in fields]

    yield f"batch.moves, {count:,}", lambda: type(batch).moves.func(batch), strings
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


def single_calls(name, space, starts, goals=None, **options):
    """A loop of calls, against the batch plus a near-empty call for each."""
    ends = [starts] if goals is None else [starts, goals]
    queries = list(zip(*(part.tolist() for part in ends), strict=True))
    trivial = repeated(lambda: fs.solve("123456780"), len(queries))
    yield (
        f"{name}, {len(queries):,} single calls",
        lambda: [space.solve(*query, **options) for query in queries],
        lambda: (space.solve_batch(*ends, workers=1, **options), trivial()),
    )
    yield (
        f"{name}, batches of one",
        lambda: [space.solve_batch(*([end] for end in query), **options)[0] for query in queries],
        lambda: [space.solve(*query, **options) for query in queries for _ in "12"],
    )


def graphs(side):
    cells = np.arange(side * side).reshape(side, side)
    tails = np.concatenate([cells[:-1].ravel(), cells[:, :-1].ravel()])
    heads = np.concatenate([cells[1:].ravel(), cells[:, 1:].ravel()])
    costs = GENERATOR.integers(1, 99, len(tails))
    edges = list(zip(map(str, tails), map(str, heads), costs.tolist(), strict=True))
    graph = fs.Graph.from_arrays(tails, heads, costs, directed=False)

    def by_hand():
        rows = {}
        for tail, head, cost in edges:
            rows.setdefault(tail, []).append((head, cost))
            rows.setdefault(head, []).append((tail, cost))

    from networkx import Graph
    from scipy.sparse import coo_array

    network = Graph((tail, head, {"weight": cost}) for tail, head, cost in edges)
    both = np.tile(costs, 2), (np.concatenate([tails, heads]), np.concatenate([heads, tails]))
    size = f"{len(edges):,} edges"
    yield f"Graph of {size}, lists", lambda: fs.Graph.from_edges(edges, directed=False), by_hand
    yield (
        f"Graph of {size}, arrays",
        lambda: fs.Graph.from_arrays(tails, heads, costs, directed=False),
        lambda: coo_array(both).tocsr(),
    )
    yield (
        f"Graph of {size}, NetworkX",
        lambda: fs.Graph.from_networkx(network),
        lambda: [(n, d["weight"]) for _, near in network.adjacency() for n, d in near.items()],
    )
    starts, goals = GENERATOR.integers(side * side, size=(2, 50))
    yield from single_calls(f"graph of {size}", graph, starts, goals, algorithm="dijkstra")
    yield from single_calls(f"prepared graph of {size}", graph.prepared(), starts, goals)
    named = fs.Graph.from_edges(edges, directed=False)
    labels = [list(map(str, part)) for part in (starts, goals)]
    yield (
        f"graph of {size}, text labels with paths",
        lambda: named.solve_batch(*labels).paths,
        lambda: np.split((batch := graph.solve_batch(starts, goals)).states, batch.offsets),
    )


def grids(side):
    passable = GENERATOR.random((side, side)) < 0.8
    costs = np.where(passable, GENERATOR.integers(1, 9, passable.shape), np.inf)
    listed, grid = costs.tolist(), fs.Grid(passable, neighbors=8)
    name = f"grid {side}x{side}"
    yield (
        f"{name} from floats",
        lambda: fs.Grid(costs),
        lambda: (costs.copy(), costs.min(), costs.max()),
    )
    yield f"{name} from lists", lambda: fs.Grid(listed), lambda: fs.Grid(np.array(listed))
    starts, goals = GENERATOR.choice(np.argwhere(passable), (2, 50))
    yield from single_calls(name, grid, starts, goals)
    yield from single_calls(f"{name} astar", grid, starts, goals, algorithm="astar")
    batch = grid.solve_batch(starts, goals)
    yield (
        f"{name}, paths as lists",
        lambda: [result.path for result in batch],
        lambda: list(map(tuple, batch.states.tolist())),
    )


def cases():
    for count in 1_000, 200_000:
        yield from puzzle_inputs((3, 3), count, "solve_batch")
        yield from puzzle_inputs((4, 4), count, "heuristic")
        yield from puzzle_outputs(count)
    puzzle = fs.Puzzle((3, 3))
    for algorithm in "auto", "astar", "idastar":
        boards = puzzle.random(500, seed=SEED)
        yield from single_calls(f"3x3 {algorithm}", puzzle, boards, algorithm=algorithm)
    for side in 30, 300:
        yield from graphs(side)
        yield from grids(side)


def sweep():
    rows = []
    for name, call, floor in cases():
        (ours, _), (least, _) = race_calls(call, floor, rounds=3)
        rows.append((ours / least, name, ours, least))
    for excess, name, ours, least in sorted(rows, reverse=True):
        verdict = "OVER 3" if excess > 3 else ""
        print(
            f"{name:<56} {duration(ours):>9} | floor {duration(least):>9} {excess:6.2f}  {verdict}"
        )


ROWS = [sweep]
