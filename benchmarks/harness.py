"""Timing, and printing the rows of a Markdown table."""

import importlib
import math
import multiprocessing
import os
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SEED = int(os.environ.get("FASTSEARCH_SEED") or time.time())
"""New inputs on every run, so that nothing can be tuned to them."""

_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)


class Unavailable(Exception):
    """A row cannot run on this machine."""


def folder(variable):
    if not os.environ.get(variable):
        raise Unavailable(f"{variable} is not set")
    return Path(os.environ[variable])


def aima_search():
    """The search module of a copy of aima-python."""
    sys.path.insert(0, str(folder("FASTSEARCH_AIMA")))
    return importlib.import_module("aima.search")


def timed(work):
    """(seconds, what `work` returned)."""
    began = time.perf_counter()
    value = work()
    return time.perf_counter() - began, value


def race(*runners, rounds=3):
    """Each runner's (best seconds, last value). They take turns, so noise falls on all alike."""
    best = [math.inf] * len(runners)
    for _ in range(rounds):
        values = []  # the last round's are freed first, as in a program that works in a loop
        for number, run in enumerate(runners):
            seconds, *values[number:] = run()
            best[number] = min(best[number], seconds)
    return list(zip(best, values, strict=True))


def race_calls(*calls, rounds=3):
    return race(*(lambda call=call: timed(call) for call in calls), rounds=rounds)


def in_new_process(work, *arguments):
    """What `work` returns, with no tables or memory left over from earlier rows."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def memory(field="VmHWM"):
    """This process's peak in bytes. `getrusage` would count its parent's too."""
    if sys.platform != "linux":
        raise Unavailable("it reads peak memory from Linux")
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def duration(seconds):
    seconds = float(f"{seconds:.3g}")  # or 999.7 ms would print as 1e+03 ms
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def megabytes(size):
    return f"{size / 1e6:.0f} MB"


def remark(text):
    """Print what is no part of a table."""
    print(text, file=sys.stderr, flush=True)


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def report(work, ours, theirs, peer, *, each=1, detail=""):
    """Print one row, from the two times for `each` items. `detail` follows our time."""
    times = duration(ours / each) + detail, f"{peer}, {duration(theirs / each)}"
    print_row(work, *times, f"{theirs / ours:.2f}")


def report_alone(work, ours, *, each=1, detail=""):
    """Print a row that has no peer."""
    print_row(work, duration(ours / each) + detail, "", "")
