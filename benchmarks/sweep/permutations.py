"""Permutation puzzles from each form of input, and to each form of output."""

from functools import partial, reduce
from operator import itemgetter

import fastsearch as fs
from benchmarks.harness import SEED
from benchmarks.problems import two_ended
from benchmarks.sweep.common import single_calls


def flips_of(height):
    return {str(top): [*reversed(range(top)), *range(top, height)] for top in range(2, height + 1)}


def depths(turns, start):
    found, queue = {start: 0}, [start]
    for state in queue:
        for turn in turns:
            if (new := turn(state)) not in found:
                found[new] = found[state] + 1
                queue.append(new)
    return found


def plain_loops(height):
    """A new space each time, against the loops that people write for themselves."""
    flips, goal = flips_of(height), tuple(range(height))
    new, turns = partial(fs.Permutations, flips, goal), [itemgetter(*p) for p in flips.values()]
    space, name = new(), f"{height} pancakes"
    field = space.distances(goal)
    far, some, names = field.states[-1], field.states[:200], [*flips] * 10
    yield (
        f"{name}, one state from cold",
        lambda: new().solve(far).moves,
        lambda: two_ended(turns, far, goal),
    )
    yield f"{name}, distances", lambda: new().distances(goal).states, lambda: depths(turns, goal)
    yield (
        f"{name}, distances and 200 look-ups",
        lambda: [*map(new().distances(goal).__getitem__, some)],
        lambda: [*map(depths(turns, goal).get, some)],
    )
    yield (
        f"{name}, anytime",
        lambda: space.solve(far, algorithm="anytime").moves,
        lambda: depths(turns, far),
    )
    yield (
        f"{name}, apply",
        lambda: space.apply(goal, names),
        lambda: reduce(lambda state, name: tuple([state[at] for at in flips[name]]), names, goal),
    )


def cases():
    for height in 5, 8:
        yield from plain_loops(height)
    flips = flips_of(9)
    numbers, letters = fs.Permutations(flips, range(9)), fs.Permutations(flips, "abcdefghi")
    states = numbers.random(5000, seed=SEED)
    lists, strings = states.tolist(), ["".join(row) for row in letters.random(5000, seed=SEED)]

    def solved(space=numbers, given=states):
        return space.solve_batch(given, workers=1)

    batch = solved()
    codes, ends = batch.move_codes.tolist(), batch.offsets.tolist()
    yield (
        "pancakes, from lists",
        lambda: solved(given=lists),
        lambda: (solved(), [*map(bytes, lists)]),
    )
    yield "pancakes, from strings", lambda: solved(letters, strings), solved
    yield (
        "pancakes, to moves",
        lambda: solved().moves,
        lambda: (solved(), [codes[slice(*ends[at : at + 2])] for at in range(len(states))]),
    )
    yield (
        "pancakes, to paths",
        lambda: solved().paths,
        lambda: (solved(), [tuple(lists[0]) for _ in range(len(codes) + len(states))]),
    )
    yield from single_calls("pancakes", numbers, states[:500])
