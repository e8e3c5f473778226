"""How many cores and how much memory this process may use."""

import os
import sys
from collections.abc import Iterator
from functools import cache


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def usable_memory() -> int:
    """Bytes: the machine's memory, or the limit of a container if that is less."""
    return min([_physical_memory(), *_container_limits()])


def default_max_memory() -> int:
    return usable_memory() // 4


def _physical_memory() -> int:
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX: its own size in the first word, and the total in the second.
        status = (ctypes.c_uint64 * 8)(64)
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1])
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _container_limits() -> Iterator[int]:
    """The limits on this process's control group and on those above it, in either version."""
    for line in _read("/proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers not in ("", "memory"):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        parts = group.rstrip("/").split("/")
        for depth in range(len(parts), 0, -1):
            limit = _read("/".join(["/sys/fs/cgroup", controllers, *parts[:depth], name])).strip()
            if limit.isdigit():
                yield int(limit)


def _read(path: str) -> str:
    try:
        with open(path) as file:  # noqa: PTH123 - importing pathlib would slow start-up
            return file.read()
    except OSError:
        return ""
