"""What users stored with a released version opens whole in this one. Never rewrite these files."""

import hashlib
import io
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
from fastsearch._runtime import pickling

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
            work = space.solve_batch(*queries).expanded
            if not np.array_equal(work, fresh.solve_batch(*queries).expanded):
                assert name in ("prepared graph", "prepared numbered graph")  # another hierarchy
                plain = spaces(fs)[name.removeprefix("prepared ")][0]
                assert not np.array_equal(work, plain.solve_batch(*queries).expanded)


def test_stored_results_say_the_same(fs, stored):
    for name, fresh in results(fs):
        opened, truth = stored[name]
        for value in twice(opened):
            assert type(value) is type(fresh)
            assert facts(value) == truth, name


@pytest.mark.parametrize(
    ("options", "optimal", "bound"),
    [
        ({"algorithm": "branch-and-bound"}, True, 2),
        ({"heuristic": {"S": 0, "A": 9, "G": 0}}, None, 0),
        ({"algorithm": "dfs", "max_cost": 1.5}, None, 0),
    ],
)
def test_a_batch_of_format_1_claims_only_what_it_proved(fs, options, optimal, bound):
    graph = fs.Graph.from_edges([("S", "G", 5), ("S", "A", 1), ("A", "G", 1)], directed=True)
    fields = vars(graph.solve_batch(["S"], "G", **options))
    del fields["_bounds"]
    fields["_options"] = fields["_options"]._replace(may_overestimate=False)
    opened = object.__new__(fs.BatchResult)
    opened.__setstate__(fields)
    for batch in twice(opened):
        assert (batch[0].optimal, batch.lower_bound[0]) == (optimal, bound)


def test_new_pickles_name_only_public_classes(fs):
    class Checking(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("fastsearch"):
                assert module in ("fastsearch", "fastsearch.explain", "fastsearch.reference")
                assert name in sys.modules[module].__all__
            return super().find_class(module, name)

    samples = [space for space, _ in spaces(fs).values()] + [value for _, value in results(fs)]
    for value in samples:
        assert type(Checking(io.BytesIO(pickle.dumps(value))).load()) is type(value)


def test_a_pickle_from_a_later_version_is_refused(fs, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(pickling, "FORMAT", pickling.FORMAT + 1)
        stored = pickle.dumps(fs.Puzzle())
    with pytest.raises(ValueError, match=r"Puzzle was pickled in format \d+, by a later version"):
        pickle.loads(stored)


@pytest.mark.parametrize("name", ["prepared graph", "puzzle astar result", "verdict"])
def test_a_pickle_opens_before_the_package_is_imported(name):
    with zipfile.ZipFile(STORED / "pickles-0.1.0.zip") as archive:
        old = archive.read(f"fastsearch/{name}")
    show = "import pickle, sys; print(ascii(pickle.load(sys.stdin.buffer)))"
    for data in old, pickle.dumps(pickle.loads(old)):
        done = subprocess.run([sys.executable, "-c", show], input=data, capture_output=True)
        assert done.stdout.decode().strip() == ascii(pickle.loads(old)), done.stderr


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
