"""Inputs and cases that several kinds of space share."""

import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED
from benchmarks.inputs import scenario_file

GENERATOR = np.random.default_rng(SEED)


def repeated(call, times=200):
    def run():
        for _ in range(times):
            call()

    return run


def lattice(side):
    """Tails, heads and costs."""
    cells = np.arange(side * side).reshape(side, side)
    tails = np.concatenate([cells[:-1].ravel(), cells[:, :-1].ravel()])
    heads = np.concatenate([cells[1:].ravel(), cells[:, 1:].ravel()])
    return tails, heads, GENERATOR.integers(1, 99, len(tails))


def field(side):
    """The open cells. The top row and the last column join two corners."""
    passable = GENERATOR.random((side, side)) < 0.8
    passable[0] = passable[:, -1] = True
    return passable


def random_scenarios(passable, count):
    return scenario_file(passable.shape, *GENERATOR.choice(np.argwhere(passable), (2, count)))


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
        lambda: [space.solve(*query, **options) for query in queries],
    )
