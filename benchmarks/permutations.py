"""Permutation puzzles against twsearch, with every table built from cold on both sides.

FASTSEARCH_TWSEARCH is a built checkout of cubing/twsearch at 0a8bfb0. It works on its own
definitions of the pieces, and we work on the stickers that those give. The two must agree on the
length of every solution.
"""

import json
import math
import random
import re
import statistics
import subprocess
import time
from typing import NamedTuple

import numpy as np

import fastsearch as fs
from benchmarks.harness import (
    SCRATCH,
    SEED,
    duration,
    folder,
    in_new_process,
    megabytes,
    memory,
    print_row,
    race_calls,
    report,
    timed,
)


class Puzzle(NamedTuple):
    moves: dict  # named as twsearch names them
    goal: list
    arguments: list  # that give twsearch the same puzzle


def sample(name, faces):
    """One of twsearch's own puzzles, with every power of these moves."""
    path = folder("FASTSEARCH_TWSEARCH") / "samples" / "main" / f"{name}.tws"
    text = path.read_text()
    sets = re.findall(r"^Set (\w+) (\d+) (\d+)", text, re.MULTILINE)
    moves = {}
    for face in faces:
        body = re.search(rf"^Move {face}\n(.*?)^End", text, re.MULTILINE | re.DOTALL)[1]
        turn = []
        for kind, count, sides in ((kind, int(count), int(sides)) for kind, count, sides in sets):
            found = re.search(rf"^{kind}\n([\d\s]*)", body, re.MULTILINE)
            numbers = [*map(int, found[1].split())] if found else [*range(1, count + 1)]
            twists, first = numbers[count:] or [0] * count, len(turn)
            turn += [
                first + (piece - 1) * sides + (side + twists[piece - 1]) % sides
                for piece in numbers[:count]
                for side in range(sides)
            ]
        powers = [np.array(turn)]
        while (power := powers[-1][turn]).tolist() != sorted(turn):
            powers.append(power)
        suffixes = ("", "2", "'") if len(powers) == 3 else ("", "'")
        moves |= {face + suffix: power for suffix, power in zip(suffixes, powers, strict=True)}
    return Puzzle(moves, [*range(len(turn))], ["--moves", ",".join(faces), path])


def written(permutations, goal):
    """A puzzle with these moves and their inverses, as one set of pieces."""
    moves = {f"M{chr(65 + number)}": move for number, move in enumerate(permutations)}
    lines = ["Name Written", f"Set P {len(goal)} 1"]
    for title, row in [("Solved", goal), *((f"Move {name}", moves[name]) for name in moves)]:
        lines += [title, "P", " ".join(str(number + 1) for number in row), "End"]
    path = SCRATCH / f"{abs(hash(tuple(lines)))}.tws"
    path.write_text("\n".join(lines) + "\n")
    return Puzzle(moves, goal, ["-q", path])


def ours(puzzle, states, workers=1):
    space = fs.Permutations(puzzle.moves, puzzle.goal)
    return space.solve_batch(states, workers=workers).moves


def twsearch(puzzle, states, solutions, tunes=True):
    """Its seconds at the best setting. It reads each state as the moves that undo our solution."""
    space = fs.Permutations(puzzle.moves, puzzle.goal)
    assert {space.apply(*pair) for pair in zip(states, solutions, strict=True)} == {space.goal}
    name_of = {move: name for name, move in space.moves.items()}
    undoing = {name: name_of[tuple(np.argsort(move))] for name, move in space.moves.items()}
    text = "".join(" ".join(map(undoing.get, moves[::-1])) + "\n" for moves in solutions if moves)

    program = folder("FASTSEARCH_TWSEARCH") / "build" / "bin" / "twsearch"
    arguments = ["-t", "1", "--nowrite", "--quiet", "-s", *puzzle.arguments]

    def run(setting, limit):
        began = time.perf_counter()
        try:
            output = subprocess.check_output(
                [program, *setting, *arguments], input=text, text=True, timeout=limit
            )
        except subprocess.TimeoutExpired:
            return math.inf, setting
        seconds = time.perf_counter() - began
        lengths = [len(line.split()) for line in output.splitlines() if line.startswith(" ")]
        assert lengths == [len(moves) for moves in solutions if moves]
        return seconds, setting

    # Its own search for duplicate sequences helps it on some puzzles, and hinders it on others.
    best = run(["-M", "256"], None)
    for sequences in (3_000, 100_000) if tunes else ():
        depth = round(math.log(sequences, len(space.moves)))
        best = min(best, run(["-M", "256", "--newcanon", str(depth)], best[0]))
    best = min(best, run(["-M", "1024", *best[1][2:]], best[0]))
    return min(best, run(best[1], best[0]))[0] if tunes else best[0]


def both(puzzle, states):
    """(our seconds, twsearch's)."""
    [(seconds, solutions)] = race_calls(lambda: ours(puzzle, states))
    return np.array([seconds, twsearch(puzzle, states, solutions)])


def on_random(work, puzzle, count):
    space = fs.Permutations(puzzle.moves, puzzle.goal)
    # Walks of both parities, since on some puzzles every move changes it.
    walks = [space.random(count // 2, seed=SEED + odd, steps=2000 + odd) for odd in (0, 1)]
    times = both(puzzle, np.concatenate(walks))
    report(work, *times, "twsearch")
    return times[1] / times[0]


def small_cubes():
    on_random("1,000 random 2x2x2 cubes", sample("2x2x2", "URF"), 1000)
    on_random("100 random 3x3x3 cubes of the U, R group", sample("3x3x3", "UR"), 100)


def santa():
    data = json.loads((folder("FASTSEARCH_DATA") / "permutations.json").read_text())
    for name, work in ("santa_cube", "2x2x2 cubes"), ("santa_wreath", "12/12 wreaths"):
        moves, instances = data[name]["moves"].values(), data[name]["instances"]
        times = 0
        for goal in {tuple(instance["goal"]) for instance in instances}:
            states = [item["state"] for item in instances if tuple(item["goal"]) == goal]
            times += both(written(moves, goal), states)
        report(f"Santa 2023, the {len(instances)} {work}", *times, "twsearch")


def others():
    flips = [[*range(top - 1, -1, -1), *range(top, 12)] for top in range(2, 13)]
    top_spin = [[*range(1, 12), 0], [3, 2, 1, 0, *range(4, 12)]]
    rings = [[*range(1, 7), 0, *range(7, 12)], [7, 1, 8, 3, 4, 5, 6, 2, 9, 10, 11, 0]]
    puzzles = {
        "stacks of 12 pancakes": written(flips, [*range(12)]),
        "TopSpins of 12": written(top_spin, [*range(12)]),
        "pairs of rings of 7": written(rings, [*range(12)]),
        "pyraminxes": sample("pyraminx", ["L", "R", "F", "D", "FRD", "FDL", "DRL", "FLR"]),
        "skewbs": sample("skewb", ["DFR", "ULB", "DLF", "DRB"]),
    }
    ratios = [on_random(f"100 {name}", puzzle, 100) for name, puzzle in puzzles.items()]
    print_row("those five, by geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}")


def scrambles(length, count=20):
    """No face follows itself, nor its opposite out of order."""
    faces, draw = "UDFBLR", random.Random(SEED)
    puzzle, states = sample("3x3x3", faces), []
    cube = fs.Permutations(puzzle.moves, puzzle.goal)
    for _ in range(count):
        turned = []
        while len(turned) < length:
            face = draw.randrange(6)
            if not turned or face // 2 != turned[-1] // 2 or face > turned[-1]:
                turned.append(face)
        moves = [faces[face] + draw.choice(["", "2", "'"]) for face in turned]
        states.append(cube.apply(cube.goal, moves))
    return puzzle, states


def _measured(puzzle, states):
    return *timed(lambda: ours(puzzle, states)), memory()


def on_scrambles(length):
    puzzle, states = scrambles(length)
    seconds, solutions, peak = in_new_process(_measured, puzzle, states)
    theirs = twsearch(puzzle, states, solutions, tunes=False)
    work = f"20 scrambles of the 3x3x3, {length} moves"
    report(work, seconds, theirs, "twsearch", detail=f", {megabytes(peak)}")


def cubes_12():
    on_scrambles(12)


def cubes_13():
    on_scrambles(13)


def two_threads():
    for length, count, work in (13, 20, "20 scrambles of 13 moves"), (14, 1, "one of 14 moves"):
        puzzle, states = scrambles(length, count)
        calls = (lambda *, n=n, task=(puzzle, states): ours(*task, workers=n) for n in (2, 1))
        (two, found), (one, expected) = race_calls(*calls, rounds=2)
        assert found == expected
        print_row(
            f"{work}, two threads", duration(two), f"one, {duration(one)}", f"{one / two:.2f}"
        )


ROWS = [small_cubes, santa, others, two_threads]
LONG_ROWS = [cubes_12, cubes_13]
