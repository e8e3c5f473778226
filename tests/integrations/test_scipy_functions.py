"""`fastsearch.integrations.scipy`, against SciPy's own functions and tests."""

import inspect
import math
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from road_checks import town
from scipy import sparse
from scipy.sparse import csgraph

from fastsearch._core.containers.memory import fail_allocation
from fastsearch.integrations import scipy as ours

PALETTES = [
    [0, 1, 2, 200],
    [0.0, -0.0, 0.1, 0.2, 0.3, 0.7],
    [1e-9, 1e-8, 1.1e-8, 1.0, math.inf, 1e305],
    [1.0, math.nan],
    [3.0, 4.0, -math.inf],
]
FORMATS = "coo", "csr", "csc", "lil", "dok", "dia", "bsr"


@st.composite
def makers(draw):
    """A function that makes one matrix anew, since SciPy may add up repeated entries in place."""
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    size, palette = 2 * draw(st.integers(1, 6)), draw(st.sampled_from(PALETTES))
    rows, columns = generator.integers(size, size=(2, size * draw(st.integers(0, 3))))
    kinds = [float, np.uint8, np.int64, bool] if palette is PALETTES[0] else [float]
    kinds += [np.float32] * (palette is PALETTES[1])
    values = generator.choice(palette, len(rows)).astype(draw(st.sampled_from(kinds)))
    rows.sort()
    form = draw(st.sampled_from([*FORMATS, "repeats", "blocks", "dense", "fortran", "masked"]))
    kind = draw(st.sampled_from([sparse.coo_array, sparse.coo_matrix]))

    def make():
        matrix = kind((values.copy(), (rows, columns)), shape=(size, size))
        if form in FORMATS:
            return matrix.asformat(form)
        if form == "repeats":
            offsets = rows.searchsorted(np.arange(size + 1))
            return sparse.csr_array((values.copy(), columns.copy(), offsets), shape=(size, size))
        if form == "blocks":
            return matrix.tobsr((2, 2))
        if form == "masked":
            mask = np.ones((size, size), bool)
            mask[rows, columns] = False
            return np.ma.masked_array(matrix.toarray(), mask)
        return matrix.todense("F" if form == "fortran" else "C")

    return make


INDICES = st.sampled_from([None, 0, -1, [1], [0, 1, 1], [[0], [-2]], [], 1.5, [99], [-99], "a"])
FLAGS = {name: st.booleans() for name in ("directed", "return_predecessors", "unweighted")}


def outcome(function, matrix, arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            found = function(matrix, **arguments)
        except Exception as error:
            return type(error), str(error)
    negative = any("negative" in str(warning.message) for warning in caught)
    return negative, found if isinstance(found, tuple) else (found,)


def assert_as_scipy(name, make, arguments):
    (kind, found), (their_kind, expected) = (
        outcome(getattr(module, name), make(), arguments) for module in (ours, csgraph)
    )
    assert kind == their_kind
    if isinstance(expected, str):
        assert found == expected
        return
    assert [(a.dtype, a.shape) for a in found] == [(a.dtype, a.shape) for a in expected]
    np.testing.assert_allclose(found[0], expected[0], rtol=1e-12)
    for tree, theirs in zip(found[1:], expected[1:], strict=True):
        assert np.array_equal(tree == -9999, theirs == -9999)


def is_safe(make):
    """SciPy's Dijkstra never ends on a negative cycle."""
    matrix = make()
    is_plain = not sparse.issparse(matrix) and not np.ma.isMaskedArray(matrix)
    return (
        is_plain
        or not (np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix) < 0).any()
    )


@given(
    makers().filter(is_safe),
    st.fixed_dictionaries(
        FLAGS
        | {"indices": INDICES, "min_only": st.booleans()}
        | {"limit": st.sampled_from([math.inf, math.inf, 0, 0.1 + 0.2, 2, -1])}
    ),
)
@settings(max_examples=600)
def test_dijkstra(make, arguments):
    assert_as_scipy("dijkstra", make, arguments)


@given(
    makers().filter(is_safe),
    st.fixed_dictionaries(
        FLAGS | {"indices": INDICES, "method": st.sampled_from(["auto", "auto", "D", "FW", "?"])}
    ),
)
@settings(max_examples=300)
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # SciPy's FW has one
def test_shortest_path(make, arguments):
    assert_as_scipy("shortest_path", make, arguments)


def matrix_of(roads):
    ends, costs = zip(*roads.cheapest.items(), strict=True)
    return sparse.csr_array((costs, tuple(np.transpose(ends))), shape=(roads.count,) * 2)


@pytest.mark.parametrize("directed", [True, False])
def test_large_calls_are_answered_here(directed, monkeypatch):
    matrix = matrix_of(town(32, [0.0, 0.1, 0.2, 0.7]))
    expected = csgraph.dijkstra(matrix, directed)
    limit = expected[0][expected[0] < math.inf].max()
    monkeypatch.setattr(ours, "original", None)
    np.testing.assert_allclose(ours.shortest_path(matrix, directed=directed), expected, rtol=1e-12)
    within = ours.dijkstra(matrix, directed, limit=limit)
    assert np.array_equal(within < math.inf, expected <= limit)


@pytest.mark.parametrize("min_only", [True, False])
def test_predecessors_lead_to_a_source_by_a_shortest_path(min_only):
    roads, starts = town(25, [0.0, 1e-20, 0.1, 0.7, 3.0]), [3, 300, 600]
    found = ours.dijkstra(matrix_of(roads), True, starts, True, min_only=min_only)
    for distances, parents, *sources in zip(*map(np.atleast_2d, found), strict=True):
        for node in np.flatnonzero(distances < math.inf).tolist():
            path = [node]
            while (parent := parents.item(path[-1])) >= 0:
                assert distances[parent] + roads.cheapest[parent, path[-1]] == distances[path[-1]]
                path.append(parent)
            assert path[-1] in ([sources[0][node]] if min_only else starts)


@pytest.mark.parametrize("indices", [0, [0, 1], range(400)])
def test_a_failed_allocation_raises_or_is_made_good(indices):
    matrix = matrix_of(town(20))
    expected = csgraph.dijkstra(matrix, indices=indices)
    for number in range(1, 12):
        fail_allocation(number)
        with suppress(MemoryError):
            assert np.array_equal(ours.dijkstra(matrix, indices=indices), expected)
        assert not fail_allocation(0) or number > 2


def test_negative_weights_go_to_scipy():
    matrix = sparse.csr_array(np.array([[0, 2, 0], [0, 0, -1], [0, 0, 0]]))
    assert ours.shortest_path(matrix, indices=0).tolist() == [0, 2, 1]
    with pytest.warns(UserWarning, match="negative weights"):
        ours.dijkstra(matrix)


@pytest.mark.parametrize("matrix", [np.ones((2, 3)), np.ones(3), [[0, 1], [1, 0]], np.ones((0, 0))])
@pytest.mark.parametrize("name", ours.__all__)
def test_other_input_is_as_in_scipy(name, matrix):
    assert_as_scipy(name, lambda: matrix, {})


@pytest.mark.parametrize(
    ("heads", "offsets"),
    [([1, 7], [0, 1, 2]), ([1, -1], [0, 1, 2]), ([1, 2**32], [0, 1, 2]), ([1, 0], [0, 9, 2])],
)
@pytest.mark.parametrize("arguments", [{"indices": 0}, {"directed": False}, {"indices": [0] * 999}])
def test_a_damaged_matrix_is_refused(heads, offsets, arguments):
    with pytest.raises(ValueError, match="out of range"):
        ours.dijkstra(sparse.csr_array(([1.0, 1.0], heads, offsets), shape=(2, 2)), **arguments)


@pytest.mark.parametrize("name", ours.__all__)
def test_the_signature_is_scipys(name):
    text = " ".join(getattr(csgraph, name).__doc__.split()).replace("np.inf", "inf")
    parameters = inspect.signature(getattr(ours, name)).parameters.values()
    plain = inspect.Signature([one.replace(annotation=one.empty) for one in parameters])
    assert f"{name}{plain}" in text


def test_scipys_own_tests_pass(tmp_path):
    source = Path(csgraph.__file__).parent / "tests" / "test_shortest_path.py"
    if not source.exists():
        pytest.skip("this SciPy came without its tests")
    change = "\nfrom fastsearch.integrations.scipy import dijkstra, shortest_path\n"
    (tmp_path / source.name).write_text(source.read_text("utf-8") + change, "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", source.name]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("predecessors", [False, True])
def test_short_searches_come_before_long_ones(predecessors):
    """The first rows are filled on the calling thread, and the rest by another method."""
    tails = np.arange(9, 1499)
    costs = np.random.default_rng(0).random(len(tails))
    matrix = sparse.csr_array((costs, (tails, tails + 1)), shape=(1500, 1500))
    arguments = matrix, True, [0, 1490, 3, *range(5, 200)], predecessors
    np.testing.assert_allclose(ours.dijkstra(*arguments), csgraph.dijkstra(*arguments), rtol=1e-12)
