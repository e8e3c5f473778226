"""`Grid.with_costs`."""

import math
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from grid_checks import random_cells, terrains, true_costs
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
from fastsearch import reference
from fastsearch._core.grids.bitmaps import make_bitmaps


def answer(grid, start, goal):
    result = grid.solve(start, goal)
    return result.status, result.cost, result.path, result.expanded


@given(terrains(), st.sampled_from([fastsearch] * 3 + [reference]), st.booleans())
def test_edits_give_what_a_new_grid_would_and_leave_the_old_ones(task, fs, only_walls):
    (costs, *rules), generator = task
    costs = costs[:12, :14] if fs is reference else costs
    grid, kept = fs.Grid(costs, *rules), []
    least = min(costs.min(), 9.0)
    choices = [least, math.inf] if only_walls else [least, math.inf, least / 2, 7.5]
    for _ in range(8):
        cells = random_cells(generator, costs.shape, generator.integers(1, 4))
        if not only_walls and generator.random() < 0.2:
            cells = list(map(tuple, np.argwhere(costs == costs.min()).tolist()))
        values = generator.choice(choices, len(cells))
        if generator.random() < 0.3:
            kept.append((grid, costs, grid.distances(cells[0]).cost, cells[0]))
        costs = costs.copy()
        for cell, value in zip(cells, values, strict=True):
            costs[cell] = value
        grid = grid.with_costs(cells, values)
        start, goal = random_cells(generator, costs.shape, 2)
        assert answer(grid, start, goal) == answer(fs.Grid(costs, *rules), start, goal)
    np.testing.assert_array_equal(grid.distances(start).cost, true_costs(costs, *rules, [start])[0])
    for old, old_costs, field, start in kept:
        np.testing.assert_array_equal(old.costs, old_costs)
        np.testing.assert_array_equal(old.distances(start).cost, field)
        assert answer(old, start, goal) == answer(fs.Grid(old_costs, *rules), start, goal)


@pytest.mark.parametrize("is_even", [False, True])
def test_edits_that_branch_stay_apart(is_even):
    generator = np.random.default_rng(0)
    costs = np.ones((20, 20)) if is_even else generator.uniform(1, 9, (20, 20))
    kept = [(fastsearch.Grid(costs, 8), costs)]
    for _ in range(60):
        grid, costs = kept.pop(generator.integers(len(kept)))
        for cell in random_cells(generator, costs.shape, 2):
            changed = costs.copy()
            changed[cell] = math.inf
            kept.append((grid.with_costs(cell, False), changed))
        del kept[:-4]
        for grid, costs in kept:
            np.testing.assert_array_equal(grid.costs, costs)
            ends = random_cells(generator, costs.shape, 2)
            assert answer(grid, *ends) == answer(fastsearch.Grid(costs, 8), *ends)


@pytest.mark.parametrize("rules", [(4,), (8,), (8, "cut")])
@pytest.mark.parametrize("shape", [(63, 64), (65, 127), (128, 40)])
def test_bitmaps_are_updated_to_the_bit(rules, shape):
    generator = np.random.default_rng(0)
    grid = fastsearch.Grid(generator.random(shape) < 0.9, *rules)
    assert grid._solver._tables.bitmaps.size
    for _ in range(150):
        cell = [generator.choice([0, side - 1, generator.integers(side)]) for side in shape]
        grid = grid.with_costs(cell, generator.random() < 0.5)
        updated = vars(grid._solver._tables)["bitmaps"]
        np.testing.assert_array_equal(updated, make_bitmaps(grid._terrain))


@pytest.mark.parametrize("is_even", [False, True])
def test_a_chain_of_edits_copies_nothing(is_even):
    costs = np.random.default_rng(0).uniform(1, 9, (600, 600))
    grid = fastsearch.Grid(costs > 0 if is_even else costs, 8)
    try:
        for column in range(9):
            if column == 4:
                tracemalloc.start()
            grid = grid.with_costs((5, column), False)
            assert grid.solve((4, 0), (6, 0)).cost >= 2 * column
        assert tracemalloc.get_traced_memory()[1] < 50_000
    finally:
        tracemalloc.stop()


def test_memory_that_a_pickle_still_shares_is_not_reused(fs):
    grid = fs.Grid(np.arange(1, 10).reshape(3, 3)).with_costs((2, 2), 20)
    expected, buffers = grid.costs, []
    stored = pickle.dumps(grid, 5, buffer_callback=buffers.append)
    for cost in 30, 40, 50:
        grid = grid.with_costs((2, 1), cost)
    loaded = pickle.loads(stored, buffers=buffers)
    np.testing.assert_array_equal(loaded.costs, expected)
    assert loaded.with_costs((2, 2), 3).solve((1, 2), (2, 2)).cost == 3


def test_threads_edit_one_grid():
    base = fastsearch.Grid(np.ones((40, 40), bool)).with_costs((39, 39), False)

    def wall_off(row):
        grid = base
        for column in range(30):
            grid = grid.with_costs((row, column), False)
            assert grid.solve((row - 1, 0), (row + 1, 0)).cost == 2 * column + 4
        return np.isinf(grid.costs).sum()

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(wall_off, range(1, 30))) == {31}


def test_a_prepared_grid_forgets_its_tables(fs):
    grid = fs.Grid([[True, False, True]]).prepared()
    assert grid.with_costs((0, 1), True).solve((0, 0), (0, 2)).cost == 2
    assert grid.with_costs([], 3).costs.tolist() == [[1, math.inf, 1]]


def test_integer_totals_stay_checked(fs):
    with pytest.raises(ValueError, match="integer totals"):
        fs.Grid([[1, 2, 3, 4]]).with_costs([(0, 2), (0, 3)], 2**52).solve((0, 0), (0, 3))


@pytest.mark.parametrize(
    ("cells", "costs", "message"),
    [
        ((0, 1), 0, r"cell \(0, 1\) is zero"),
        ([(0, 0), (1, 1)], [2, -1], r"cell \(1, 1\) is -1"),
        ((0, 1), math.nan, "NaN"),
        ((0, 1), "3", "not a number"),
        ((0, 1), None, "not a number"),
        ((0, 1), 2**53 + 1, "cannot hold"),
        ([(0, 0), (1, 1)], (0.5, 2**53 + 1), "cannot hold"),
        ([(0, 0), (1, 1)], [2, 3, 4], "one for each of the 2 cells"),
        ([(0, 0)], np.ma.masked_all(1), "masked"),
        ((2, 0), 1, "outside"),
        (np.eye(2, dtype=bool), 1, "argwhere"),
        (np.where(np.eye(2)), 1, "column_stack"),
    ],
)
def test_bad_edits_are_refused(fs, cells, costs, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fs.Grid(np.ones((2, 2))).with_costs(cells, costs)


@pytest.mark.parametrize("count", [2, 3])
def test_rows_and_columns_are_never_taken_for_cells(fs, count):
    grid, marked = fs.Grid(np.ones((3, 3))), np.where(np.eye(count))
    for call in grid.solve_batch, grid.distance_table:
        for ends in (marked, (0, 0)), ((0, 0), marked):
            with pytest.raises(TypeError, match="column_stack"):
                call(*ends)
    assert grid.solve_batch(list(np.argwhere(np.eye(2))), (0, 0)).cost.tolist() == [0, 2]


def test_two_columns_of_a_data_frame_are_not_taken_for_cells(fs):
    frame = pytest.importorskip("pandas").DataFrame({"row": [0, 1], "column": [2, 3]})
    with pytest.raises(TypeError, match="column_stack"):
        fs.Grid(np.ones((4, 4))).with_costs((frame["row"], frame["column"]), 5)
