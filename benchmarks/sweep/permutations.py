"""Permutation puzzles from each form of input, and to each form of output."""

import fastsearch as fs
from benchmarks.harness import SEED
from benchmarks.sweep.common import single_calls


def cases():
    flips = {str(top): [*reversed(range(top)), *range(top, 9)] for top in range(2, 10)}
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
