"""`python -m benchmarks [GROUP | GROUP.ROW ...]` prints the tables of docs/speed.md.

A group is a module with a list of `ROWS`. Its `LONG_ROWS` run only when they are named.
"""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.harness import SEED, Unavailable, duration, print_row, remark, timed


def run(wanted):
    group, _, only = wanted.partition(".")
    module = importlib.import_module(f"benchmarks.{group}")
    rows = getattr(module, "ROWS", [])
    if only:
        rows = [row for row in rows + getattr(module, "LONG_ROWS", []) if row.__name__ == only]
        if not rows:
            sys.exit(f"there is no row {wanted!r}")
    if rows:
        columns = getattr(module, "COLUMNS", ("ours", "peer", "ratio"))
        print()
        print_row(f"`{group}`", *columns)
        print("|---" * (1 + len(columns)) + "|")
    for row in rows:
        try:
            remark(f"{group}.{row.__name__} took {duration(timed(row)[0])}")
        except (Unavailable, ModuleNotFoundError) as reason:
            remark(f"{group}.{row.__name__} is skipped, since {reason}")


groups = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
remark(f"FASTSEARCH_SEED={SEED}")
for wanted in sys.argv[1:] or [name for name in groups if name != "__main__"]:
    if wanted.partition(".")[0] not in groups:
        sys.exit(f"there is no group for {wanted!r}")
    run(wanted)
