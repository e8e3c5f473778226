"""Every feature through each interface and kind of input, against the work that it cannot avoid.

That floor is the same job from the fastest input, plus the least that plain Python needs to read
this input or to make this output. Each module yields (name, call, floor). The worst come first.
"""

import os

from benchmarks.harness import duration, print_row, race_calls, remark
from benchmarks.sweep import (
    backends,
    command,
    explaining,
    files,
    permutations,
    problems,
    puzzles,
    routes,
)
from benchmarks.sweep.common import repeated

COLUMNS = "ours", "floor", "times the floor"


def times_of(*calls):
    """A short call is repeated, or the clock and the cold caches would outweigh it."""
    first = [seconds for seconds, _ in race_calls(*calls, rounds=1)]
    times = 1 + int(0.002 / min(first))
    rounds = 1 if sum(first) > 0.2 else 3
    later = race_calls(*(repeated(call, times) for call in calls), rounds=rounds)
    return [min(once, seconds / times) for once, (seconds, _) in zip(first, later, strict=True)]


def ranking():
    """`FASTSEARCH_CASES` keeps only the cases whose names have that text in them."""
    rows = []
    for module in puzzles, permutations, routes, problems, explaining, files, command, backends:
        for name, call, floor in module.cases():
            if os.environ.get("FASTSEARCH_CASES", "") in name:
                ours, least = times_of(call, floor)
                rows.append((ours / least, name, ours, least))
    for excess, name, ours, least in sorted(rows, reverse=True):
        print_row(name, duration(ours), duration(least), f"{excess:.1f}")
    remark(f"{len(rows)} cases")


ROWS = [ranking]
