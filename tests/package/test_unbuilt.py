"""A student can step through the reference engine with no compiler."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastsearch


@pytest.fixture(scope="module")
def run_unbuilt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    built = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(Path(fastsearch.__file__).parent, folder / "fastsearch", ignore=built)

    def run(code):
        code = f"import sys; sys.path.insert(0, {str(folder)!r})\n{code}"
        return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    return run


def test_the_reference_engine_needs_no_build(run_unbuilt):
    done = run_unbuilt(
        """
import fastsearch.reference as fs
graph = fs.Graph.from_edges([("S", "A", 5), ("A", "G", 4), ("S", "G", 12)], directed=False)
print(fs.solve("283164705", goal="spiral").moves, fs.solve_batch(["123456708"]).moves)
print(graph.solve("S", "G", trace=True).trace[0].open, fs.Grid([[1, 2]]).solve((0, 0), (0, 1)).cost)
print(fs.Problem(lambda n: [(n + 1, 1)]).solve(1, 3).path)
print(fs.check_admissible(graph, {"S": 9, "A": 5, "G": 0}, "G").holds)
"""
    )
    assert done.stdout.splitlines() == ["UULDR ['R']", "['A', 'G'] 2.0", "[1, 2, 3]", "False"]


def test_the_compiled_engine_says_how_to_build(run_unbuilt):
    done = run_unbuilt("import fastsearch as fs; print(fs.solve('123456708'))")
    assert not done.stdout
    assert "ImportError: the compiled engine is not built: run `make build`" in done.stderr
