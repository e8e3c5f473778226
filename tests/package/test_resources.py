"""A container's limits on cores and memory, read from mock control groups."""

import os

import pytest

from fastsearch._runtime import resources

CORES, MEMORY = 64, 2**36


@pytest.fixture
def container(tmp_path, monkeypatch):
    """`container(groups, files)` puts the process in those groups, on a large machine."""

    def forget():
        resources._cpu_quotas.cache_clear()
        resources.usable_memory.cache_clear()

    def enter(groups, files):
        files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
        for name, text in {"proc/self/cgroup": groups, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        forget()

    read = resources._read
    monkeypatch.setattr(resources, "_read", lambda path: read(f"{tmp_path}{path}"))
    monkeypatch.setattr(resources, "_physical_memory", lambda: MEMORY)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(CORES), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: CORES)
    yield enter
    forget()


def version_1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "75000 50000"}, 2),
        ("0::/", {"cpu.max": "1000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, CORES),
        ("0::/", {"cpu.max": "9900000 100000"}, CORES),
        ("0::/pod/job", {"pod/cpu.max": "300000 100000", "pod/job/cpu.max": "800000 100000"}, 3),
        ("0::/job", {"other/cpu.max": "100000 100000"}, CORES),
        ("3:cpu:/job\n0::/", version_1("cpu/job", 400_000), 4),
        ("3:cpu,cpuacct:/job", version_1("cpu/job", -1), CORES),
        # Docker names the host's group, and mounts it as the root.
        ("3:cpu,cpuacct:/docker/1f", version_1("cpu", 200_000), 2),
        ("4:cpuset:/other\n3:cpu:/", version_1("cpu/other", 100_000), CORES),
        ("", {}, CORES),
    ],
)
def test_a_cpu_quota_limits_the_cores(container, groups, files, cores):
    container(groups, files)
    assert resources.usable_cores() == cores


@pytest.mark.parametrize(
    ("groups", "files", "memory"),
    [
        ("0::/pod/job", {"pod/memory.max": 2**30, "pod/job/memory.max": "max"}, 2**30),
        ("4:memory:/docker/1f", {"memory/memory.limit_in_bytes": 2**29}, 2**29),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, MEMORY),
    ],
)
def test_a_container_limits_the_memory(container, groups, files, memory):
    container(groups, files)
    assert resources.usable_memory() == memory
