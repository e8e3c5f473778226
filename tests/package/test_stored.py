"""What users stored with a released version opens whole in this one. Never rewrite these files."""

import hashlib
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from stored_samples import answers, facts, results, spaces

from fastsearch._core.puzzles.patterns import cache
from fastsearch._core.puzzles.patterns import store as tables
from fastsearch._core.puzzles.patterns.partitions import Pattern
from fastsearch._model.options import Options

STORED = Path(__file__).parents[1] / "stored"
TABLE_DIGESTS = {
    "v1-4x4-0000077-000ff88.table": "5059e11bde91ec2157e4f4f01eb1a7b0",
    "v1-4x4-000007e-0000001.table": "93c6af2721670156129a6f2fb0a4c80a",
}


@pytest.fixture(params=sorted(STORED.glob("pickles-*.zip")), ids=lambda path: path.stem)
def stored(request, fs):
    """By name, each sample of this engine and what was true of it when it was stored."""
    with zipfile.ZipFile(request.param) as archive:
        return {
            path.partition("/")[2]: (pickle.loads(archive.read(path)), truth)
            for path, truth in json.loads(archive.read("expected.json")).items()
            if path.partition("/")[0] == fs.__name__
        }


def twice(value):
    """As it was opened, and once stored again by this version."""
    return value, pickle.loads(pickle.dumps(value))


def test_stored_spaces_give_the_same_answers(fs, stored):
    for name, (fresh, queries) in spaces(fs).items():
        opened, truth = stored[name]
        for space in twice(opened):
            assert type(space) is type(fresh)
            assert answers(space, queries) == truth, name
            # A preparation that was lost would show in the work.
            assert np.array_equal(
                space.solve_batch(*queries).expanded, fresh.solve_batch(*queries).expanded
            )


def test_stored_results_say_the_same(fs, stored):
    for name, fresh in results(fs):
        opened, truth = stored[name]
        for value in twice(opened):
            assert type(value) is type(fresh)
            assert facts(value) == truth, name


def test_a_stored_table_is_read_as_it_would_be_built(monkeypatch):
    pattern = Pattern(rows=4, columns=4, homes=0x0033, region=0xFFCC)
    built = tables.table_for(pattern, Options(max_memory=10**9))
    monkeypatch.setenv("FASTSEARCH_CACHE", str(STORED / "cache"))
    assert np.array_equal(cache.load(pattern).words, built.words)


def test_tables_keep_the_names_and_bytes_of_format_1(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTSEARCH_CACHE", str(tmp_path))
    build = "import fastsearch as fs; fs.Puzzle(4).heuristic(range(16), 'pdb')"
    subprocess.run([sys.executable, "-c", build], check=True)
    found = {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()[:32]
        for path in tmp_path.glob("*.table")
    }
    assert found == TABLE_DIGESTS
