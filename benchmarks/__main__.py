"""`python -m benchmarks [GROUP | GROUP.ROW ...]` runs some rows, or all of them."""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.harness import Unavailable

groups = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
for wanted in sys.argv[1:] or [name for name in groups if name != "__main__"]:
    group, _, only = wanted.partition(".")
    if group not in groups:
        sys.exit(f"there is no group {group!r}")
    for measure in getattr(importlib.import_module(f"benchmarks.{group}"), "ROWS", []):
        if only in ("", measure.__name__):
            try:
                measure()
            except (Unavailable, ModuleNotFoundError) as reason:
                print(f"{group}.{measure.__name__}: skipped, since {reason}")
