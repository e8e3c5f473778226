"""Whatever happens to the cache, the next answer is right. Each solver is a new process."""

import argparse
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import fastsearch as fs
from fastsearch._core.domains.layout import Layout
from fastsearch._core.puzzles.optimal import pattern_stages
from fastsearch._core.puzzles.patterns import cache
from fastsearch._core.puzzles.patterns import store as tables
from fastsearch._core.puzzles.patterns.partitions import partition, patterns_of
from fastsearch._model.options import Options
from fastsearch.cli import cache as command

BOARD = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6"  # Korf's second
SOLVE = f"""
import fastsearch as fs
def solve():
    result = fs.solve({BOARD!r}, goal="blank-first", algorithm="idastar", heuristic="pdb")
    print(result.cost, result.moves, result.generated, flush=True)
"""
PATTERN = patterns_of(partition(4, 4, 0, 6))[0]


@pytest.fixture(scope="module")
def answer():
    result = fs.solve(BOARD, goal="blank-first", algorithm="idastar", heuristic="pdb")
    assert result.cost == 55
    return f"{result.cost} {result.moves} {result.generated}\n"


@pytest.fixture
def folder(tmp_path, monkeypatch, answer):
    monkeypatch.setenv("FASTSEARCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def start(script="solve()"):
    command = [sys.executable, "-W", "error", "-c", SOLVE + script]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def output(script="solve()"):
    return start(script).communicate()[0]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.table")}


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 0x10]) + data[place:][1:]


def test_the_format_is_as_documented(folder):
    tables.stored_table(PATTERN, Options(0))
    data = (folder / f"v1-4x4-{PATTERN.homes:07x}-{PATTERN.region:07x}.table").read_bytes()
    fields = struct.unpack_from("<8s5I4xQI", data)
    assert fields == (b"FSPDB\r\n\0", 1, *PATTERN, len(data) - 64, zlib.crc32(data[64:]))


def test_any_damage_is_noticed(folder):
    tables.stored_table(PATTERN, Options(0))
    path = cache.path_of(PATTERN)
    good = path.read_bytes()
    cut = [good[:size] for size in (0, 10, 64, 4096, len(good) - 8, len(good) - 1)]
    flips = [flipped(good, place) for place in (*range(65), len(good) // 2, -1)]
    for bad in [*cut, *flips, good + bytes(8), good[:64] + bytes(len(good) - 64)]:
        path.write_bytes(bad)
        assert cache.load(PATTERN) is None
    path.write_bytes(good)
    assert cache.load(PATTERN).words.tobytes() == good[64:]


def test_damaged_files_are_rebuilt(folder, answer):
    assert output() == answer
    good = contents(folder)
    (first, one), (second, other) = good.items()
    (folder / first).write_bytes(one[: len(one) // 2])
    (folder / second).write_bytes(flipped(other, 5000))
    assert output() == answer
    assert contents(folder) == good
    stamps = [path.stat().st_mtime_ns for path in folder.glob("*.table")]
    assert output() == answer
    assert [path.stat().st_mtime_ns for path in folder.glob("*.table")] == stamps


def test_tables_may_be_copied_over_during_a_search(folder, answer):
    script = """
import os, pathlib
from fastsearch._core.pool import Pool
real = Pool.solve
def solve_while_copying(*arguments):
    for path in pathlib.Path(os.environ["FASTSEARCH_CACHE"]).glob("*.table"):
        path.write_bytes(b"")  # as `cp` begins
    return real(*arguments)
Pool.solve = solve_while_copying
solve()
"""
    assert output(script) == answer


def test_damage_to_a_file_in_use(folder, answer):
    script = """
import os, pathlib
puzzle = fs.Puzzle(4, "blank-first")
boards = puzzle.random(20, seed=1)
solve()
before = puzzle.solve_batch(boards).moves
for path in pathlib.Path(os.environ["FASTSEARCH_CACHE"]).glob("*.table"):
    os.truncate(path, 100)
assert puzzle.solve_batch(boards).moves == before
solve()
"""
    assert output(script) == 2 * answer


@pytest.mark.parametrize(
    ("module", "name", "calls"), [("store", "run_on_threads", 9), ("cache", "_pieces", 2)]
)
def test_a_build_is_killed_half_way(folder, answer, module, name, calls):
    script = f"""
import itertools, time
from fastsearch._core.puzzles.patterns import {module} as module
real, calls = module.{name}, itertools.count(1)
def stall(*arguments):
    if next(calls) == {calls}:
        print("half-way", flush=True)
        time.sleep(60)
    return real(*arguments)
module.{name} = stall
solve()
"""
    with start(script) as builder:
        assert builder.stdout.readline() == "half-way\n"
        builder.kill()
    assert (contents(folder), len(list(folder.glob("*.part")))) == ({}, module == "cache")
    assert output() == answer
    assert (len(contents(folder)), list(folder.glob("*.part"))) == (2, [])


def test_builders_race(folder, answer):
    builders = [start() for _ in range(3)]
    assert [builder.communicate()[0] for builder in builders] == [answer] * 3
    assert cache.load(PATTERN) is not None


def test_a_folder_that_cannot_be_made(folder, answer):
    folder.write_text("mine")
    assert output() == answer
    assert folder.read_text() == "mine"


@pytest.mark.skipif(os.name == "nt", reason="the limit on a file's size is POSIX")
def test_a_full_disk(folder, answer):
    script = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)); solve()"
    assert output(script) == answer
    assert {path.suffix for path in folder.iterdir()} <= {".lock"}


def test_the_cache_can_be_off(tmp_path, monkeypatch, answer):
    for name, value in {
        "FASTSEARCH_CACHE": "",
        "HOME": tmp_path,
        "XDG_CACHE_HOME": tmp_path,
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path)
    assert output() == answer
    assert list(tmp_path.iterdir()) == []


def test_a_table_is_the_same_on_any_number_of_threads():
    one, two = (tables._build(PATTERN, Options(0, workers=workers)) for workers in (1, 2))
    assert np.array_equal(one, two)


def test_a_build_shows_progress(capsys):
    tables._build(PATTERN, Options(0, progress=True))
    assert "building a table of 6 tiles" in capsys.readouterr().err


def run_command(words):
    parser = argparse.ArgumentParser()
    command.configure(parser)
    return command.run(parser.parse_args(words.split()))


def test_the_command_builds_lists_and_clears(folder, capsys):
    assert run_command("build 4x4 --tiles 6") == 0
    (folder / "very important.txt").write_text("mine")
    capsys.readouterr()
    assert run_command("list") == 0
    listing = capsys.readouterr().out
    assert listing.count("4x4  6 tiles") == 2
    assert listing.endswith(f"MB in {folder}\n")
    assert run_command("clear") == 0
    assert [path.name for path in folder.iterdir()] == ["very important.txt"]


def test_clear_goes_on_past_a_file_in_use(folder, monkeypatch):
    run_command("build 4x4 --tiles 6")
    held, unlink = min(folder.glob("*.table")), Path.unlink

    def as_on_windows(path, missing_ok=False):
        if path == held:
            raise PermissionError(13, "in use")
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    with pytest.raises(ValueError, match=f"could not delete {held.name}"):
        run_command("clear")
    assert list(folder.iterdir()) == [held]


@pytest.mark.parametrize("tiles", [None, 7])
def test_the_strongest_set_for_the_5x5_reuses_the_plain_tables(monkeypatch, tiles):
    monkeypatch.setattr(tables, "usable_memory", lambda: 8 << 30)
    stage = pattern_stages._chosen(Layout(5, 5, bytes(range(25))), 0, tiles)
    assert set(patterns_of(partition(5, 5, 0, 6))) < set(patterns_of(stage.views))
    assert sum(map(tables.table_bytes, patterns_of(stage.views))) < 10**9


@pytest.mark.parametrize("shape", [(3, 6), (4, 5), (3, 7)])
def test_groups_of_7_are_built_as_a_collection_that_reuses_the_plain_tables(shape):
    stage = pattern_stages._chosen(Layout(*shape, bytes(range(shape[0] * shape[1]))), 0, 7)
    assert set(patterns_of(partition(*shape, 0, 7))) < set(patterns_of(stage.views))


def test_a_build_may_pause_after_every_task():
    for _ in range(3):
        with pytest.raises(tables.OutOfTime):
            tables._build(PATTERN, Options(0), deadline=0)
    assert np.array_equal(tables._build(PATTERN, Options(0)), tables._build(PATTERN, Options(0)))


@pytest.mark.parametrize("options", ["", "algorithm='idastar', heuristic='pdb'"])
def test_timeouts_cut_builds_short_and_a_loop_still_earns_its_tables(folder, options):
    """Each task of a build is made to take longer than the timeout, so a call has time for one."""
    script = f"""
import time
from fastsearch._core.puzzles.optimal import stages
from fastsearch._core.puzzles.patterns import store as tables
every = stages._stages
stages._stages = lambda *board: every(*board)[:1]
from fastsearch._core.puzzles.patterns import fixed_tables
fixed_tables._GROUP = 4
real, tasks = tables.Builder, []
class Slow:
    def __init__(self, *arguments):
        self.builder = real(*arguments)
        self.table = self.builder.table
    def advance(self, *arguments):
        tasks[-1] += 1
        time.sleep(0.011)
        return self.builder.advance(*arguments)
tables.Builder = Slow
puzzle = fs.Puzzle(5)
board = puzzle.random(1, seed=8)[0]
while len(tasks) < 5000 and stages.policy_for(5, 5, 24).stages and (
        "pdb" not in puzzle._solver._heuristics):
    tasks.append(0)
    assert puzzle.solve(board, timeout=0.01, workers=1, {options}).reason.startswith("timeout")
print(len(tasks) < 5000, 0 < max(tasks) <= 2)
"""
    assert output(script) == "True True\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("6x6", "up to 25 cells"),
        ("4x4 --tiles 9", "from 4 to 8"),
        ("4x4 --workers 0", "at least 1"),
    ],
)
def test_the_command_refuses_what_it_cannot_build(folder, words, message):
    with pytest.raises(ValueError, match=message):
        run_command(f"build {words}")


def test_auto_does_not_build_a_large_table_because_its_damaged_file_looked_cheap(folder):
    folder.mkdir()
    paths = list(map(cache.path_of, patterns_of(partition(4, 4, 0, 8))))
    for path in paths:
        path.write_bytes(b"x")
    script = "print(sum(fs.solve(b).solved for b in fs.Puzzle(4).random(40, seed=1)))"
    assert output(script) == "40\n"
    assert [path.read_bytes() for path in paths] == [b"x", b"x"]
