"""Timing, the C yardstick, and printing a row."""

import importlib
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

SEED = int(os.environ.get("FASTSEARCH_SEED") or time.time())
"""New inputs on every run, so that nothing can be tuned to them."""

_scratch = tempfile.TemporaryDirectory()


class Unavailable(Exception):
    """A row cannot run on this machine."""


def folder(variable):
    if not os.environ.get(variable):
        raise Unavailable(f"{variable} is not set")
    return Path(os.environ[variable])


def data():
    return folder("FASTSEARCH_DATA")


def aima_search():
    """The search module of a copy of aima-python."""
    sys.path.insert(0, str(folder("FASTSEARCH_AIMA")))
    return importlib.import_module("aima.search")


def timed(work):
    """(seconds, what `work` returned)."""
    began = time.perf_counter()
    value = work()
    return time.perf_counter() - began, value


def race(*runners, rounds=5):
    """Each runner's (best seconds, last value). They take turns, so noise falls on all alike."""
    best = [math.inf] * len(runners)
    for _ in range(rounds):
        values = []  # the last round's are freed first, as in a program that works in a loop
        for number, run in enumerate(runners):
            seconds, *values[number:] = run()
            best[number] = min(best[number], seconds)
    return list(zip(best, values, strict=True))


def race_calls(*calls, rounds=5):
    return race(*(lambda call=call: timed(call) for call in calls), rounds=rounds)


@cache
def _compiled(program):
    binary = Path(_scratch.name, program)
    source = folder("FASTSEARCH_YARDSTICK") / f"{program}.c"
    subprocess.run(["gcc", "-O3", "-march=native", source, "-o", binary], check=True)
    return binary


def yardstick(program, arguments, boards):
    """A runner for `race`, of boards for the blank-first goal. Its value is the whole report."""
    text = "\n".join(
        " ".join(map(str, row)) for row in np.reshape(boards, (len(boards), -1)).tolist()
    )

    def run():
        command = [_compiled(program), *map(str, arguments)]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        report = json.loads(done.stdout)
        return report["solve_s"], report

    return run


def duration(seconds):
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def report(work, ours, theirs, peer, target=None, each=1):
    """Print one row, from the two times for `each` items."""
    ratio = theirs / ours
    verdict = (
        "" if target is None else f"target {target:g}: {'met' if ratio >= target else 'MISSED'}"
    )
    times = f"{duration(ours / each):>8} | {peer} {duration(theirs / each)}"
    print(f"{work:<52} {times:<44} {ratio:7.2f}x  {verdict}", flush=True)
