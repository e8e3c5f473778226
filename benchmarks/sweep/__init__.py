"""Every feature through each interface and kind of input, against the work that it cannot avoid.

That floor is the same job from the fastest input, plus the least that plain Python needs to read
this input or to make this output. Each module yields (name, call, floor). The worst come first.
"""

import os

from benchmarks.harness import duration, race_calls
from benchmarks.sweep import backends, command, explaining, files, problems, puzzles, routes
from benchmarks.sweep.common import repeated

WORST_ALLOWED = 3


def times_of(*calls):
    """A short call is repeated, or the clock and the cold caches would outweigh it."""
    times = 1 + int(0.002 / min(seconds for seconds, _ in race_calls(*calls, rounds=2)))
    return [
        seconds / times for seconds, _ in race_calls(*(repeated(call, times) for call in calls))
    ]


def ranking():
    """`FASTSEARCH_CASES` keeps only the cases whose names have that text in them."""
    rows = []
    for module in puzzles, routes, problems, explaining, files, command, backends:
        for name, call, floor in module.cases():
            if os.environ.get("FASTSEARCH_CASES", "") in name:
                ours, least = times_of(call, floor)
                rows.append((ours / least, name, ours, least))
    for excess, name, ours, least in sorted(rows, reverse=True):
        verdict = f"OVER {WORST_ALLOWED}" if excess > WORST_ALLOWED else ""
        times = f"{duration(ours):>9} | floor {duration(least):>9}"
        print(f"{name:<60} {times} {excess:6.2f}  {verdict}")
    print(f"{len(rows)} cases")


ROWS = [ranking]
