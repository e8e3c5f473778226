"""How many cores and how much memory this process may use."""

import math
import os
import sys
from collections.abc import Iterator
from functools import cache


def usable_cores() -> int:
    """The cores that this process may run on, or the quota of a container if that is less."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min([cores, *_cpu_quotas()])


@cache
def usable_memory() -> int:
    """Bytes: the machine's memory, or the limit of a container if that is less."""
    return min([_physical_memory(), *_memory_limits()])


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


@cache
def _cpu_quotas() -> tuple[int, ...]:
    """In cores, rounded up: two threads are needed to spend a quota of one and a half."""
    quotas = []
    for group in _control_groups("cpu"):
        setting = _read(f"{group}/cpu.max").split() or [
            _read(f"{group}/cpu.cfs_quota_us"),
            _read(f"{group}/cpu.cfs_period_us"),
        ]
        if all(word.isdigit() for word in setting):  # no quota is "max" or -1
            quota, period = map(int, setting)
            quotas.append(math.ceil(quota / period))
    return tuple(quotas)


def _memory_limits() -> Iterator[int]:
    for group in _control_groups("memory"):
        limit = _read(f"{group}/memory.max") or _read(f"{group}/memory.limit_in_bytes")
        if limit.isdigit():
            yield int(limit)


def _control_groups(controller: str) -> Iterator[str]:
    """The folders of this process's control group and of those above it, in either version."""
    for line in _read("/proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            root = "/sys/fs/cgroup"
        elif controller in controllers.split(","):
            root = f"/sys/fs/cgroup/{controller}"
        else:
            continue
        parts = group.rstrip("/").split("/")
        for depth in range(len(parts), 0, -1):
            yield root + "/".join(parts[:depth])


def _read(path: str) -> str:
    try:
        with open(path) as file:  # noqa: PTH123 - importing pathlib would slow start-up
            return file.read().strip()
    except OSError:
        return ""
