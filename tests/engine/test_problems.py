"""The user's own problem: what its successors and goals may be, and what is proved of it."""

import math
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracles
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import fastsearch

CELLS = [(row, column) for row in range(3) for column in range(3)]
NEAR = {cell: [other for other in CELLS if math.dist(cell, other) == 1] for cell in CELLS}


def counting(fs):
    return fs.Problem(lambda number: [(number + 1, 1)] * (number < 9))


def from_table(fs, table):
    return fs.Problem(lambda state: table.get(state, []))


@pytest.mark.parametrize("algorithm", ["auto", "dfs", "idastar", "hill-climbing"])
@pytest.mark.parametrize("goal", [(2, 2), {(0, 1)}, lambda cell: cell == (2, 2)])
def test_bare_cells_as_successors_are_an_error(fs, algorithm, goal):
    with pytest.raises(TypeError, match=r"gave \(0, 1\).*bare \(row, column\)"):
        from_table(fs, NEAR).solve((0, 0), goal, algorithm=algorithm)
    with pytest.raises(TypeError, match="bare"):
        from_table(fs, NEAR).solve_batch([(1, 1)], goal, algorithm=algorithm, max_cost=0.5)


def test_other_bare_pairs_are_an_error(fs):
    fuelled = {((0, 0), 2): [((0, 1), 1)], ((0, 1), 1): [((0, 2), 0)]}
    for table, goal in (fuelled, ((0, 2), 0)), ({("a", 1): [["b", 2]]}, ("b", 2)):
        with pytest.raises(TypeError, match="bare"):
            from_table(fs, table).solve(next(iter(table)), goal)


def test_a_callback_that_fails_on_half_a_cell_is_told_why(fs):
    with pytest.raises(KeyError) as caught:
        fs.Problem(NEAR.__getitem__).solve((0, 0), (2, 2))
    assert "bare (row, column)" in caught.value.__notes__[0]


def test_states_of_mixed_kinds_are_not_taken_for_bare_cells(fs):
    mixed = from_table(fs, {(0, 0): [(1, 1)], 1: [(2, 1)], (1, 1): [(7, 1)]})
    assert mixed.solve((0, 0), 2).path == [(0, 0), 1, 2]
    assert mixed.solve((0, 0), (1, 1)).status == fs.Status.UNREACHABLE
    for given_by_start in [(1, 1)], {5: 5}:
        dead_end = from_table(fs, {(0, 0): given_by_start})
        assert dead_end.solve((0, 0), (5, 5)).status == fs.Status.UNREACHABLE


@pytest.mark.parametrize(
    ("starts", "goals"),
    [([1, 2], (5, 6)), (np.arange(3), (5, 6)), ([(0, 0), (0, 1)], ((2, 2), (2, 1)))],
)
def test_a_tuple_of_goals_is_not_taken_for_one_state(fs, starts, goals):
    with pytest.raises(TypeError, match=r"a list .* or a set"):
        counting(fs).solve_batch(starts, goals)


def test_a_tuple_that_is_one_state_serves_a_batch(fs):
    problem = from_table(fs, {1: [((5, 6), 2)], (): [(((0, 1),), 3)], "a": [(("a", 1), 4)]})
    assert problem.solve_batch([1], {(5, 6)}).cost.tolist() == [2]
    assert problem.solve_batch([()], ((0, 1),)).cost.tolist() == [3]
    assert problem.solve_batch(["a"], ("a", 1)).cost.tolist() == [4]


@pytest.mark.parametrize("goal", [range(5, 7), [5, 6], iter([5]), {0: 5}.values()])
def test_several_goals_must_be_a_set(fs, goal):
    with pytest.raises(TypeError, match="pass a set"):
        counting(fs).solve(1, goal)
    with pytest.raises(TypeError, match="pass a set"):
        counting(fs).solve_batch([1], [goal])


def test_ranges_may_be_states(fs):
    halving = fs.Problem(lambda span: [(span[: len(span) // 2], 1)])
    assert halving.solve(range(8), range(1)).cost == 3


def test_a_mapping_of_goals_is_not_read_as_its_keys(fs):
    with pytest.raises(TypeError, match="lose its values"):
        counting(fs).solve_batch([1, 2], {1: 5, 2: 6})


@pytest.mark.parametrize("algorithm", ["bfs", "dfid"])
def test_a_search_by_depth_is_optimal_if_its_steps_cost_the_same(fs, algorithm):
    problem = from_table(fs, {"S": [("G", 5), ("A", 1)], "A": [("G", 1)], "B": [("A", 1)]})
    assert problem.solve("B", "G", algorithm=algorithm).optimal
    assert problem.solve("S", "G", algorithm=algorithm).optimal is None
    with ThreadPoolExecutor(1) as threads:
        for executor in None, threads:
            batch = problem.solve_batch([*"BSX"], "G", algorithm=algorithm, executor=executor)
            assert batch.optimal.tolist() == [True, False, False]
            assert [(row.solved, row.optimal) for row in batch[1::-1]] == [(1, None), (1, True)]


@given(
    edges=st.lists(st.tuples(*[st.integers(0, 6)] * 2, st.sampled_from([2, 2, 2, 2, 0, 9]))),
    algorithm=st.sampled_from(strategies.NAMED[:-1]),
    max_cost=st.none() | st.integers(0, 12),
)
def test_what_is_called_optimal_is(fs, edges, algorithm, max_cost):
    problem = fs.Problem(lambda state: [edge[1:] for edge in edges if edge[0] == state])
    result = problem.solve(0, 6, algorithm=algorithm, max_cost=max_cost)
    assert not result.optimal or result.cost == oracles.scipy_costs(7, edges, 0)[6]


def test_an_array_of_no_dimensions_is_a_number(fs):
    problem = fs.Problem(lambda number: [(number + 1, np.array(2))])
    assert problem.solve(0, 3, heuristic=lambda number: np.where(number < 3, 1.0, 0)).cost == 6
    for value in np.ma.masked, np.array("1"), np.ones(1), np.timedelta64(1, "ns"):
        with pytest.raises(TypeError, match="not a number"):
            problem.solve(0, 3, heuristic=dict.fromkeys(range(4), value))


@pytest.mark.parametrize(
    ("option", "name", "ours"),
    [
        ("algorithm", "A*", "astar"),
        ("algorithm", "IDA*", "idastar"),
        ("algorithm", "ucs", "dijkstra"),
        ("algorithm", "iddfs", "dfid"),
        ("algorithm", "breadth_first_search", "bfs"),
        ("heuristic", "misplaced", "hamming"),
        ("heuristic", "Manhattan distance", "manhattan"),
    ],
)
def test_another_name_points_to_ours(fs, option, name, ours):
    with pytest.raises(ValueError, match=f"did you mean '{ours}'"):
        fs.solve("123456708", **{option: name})


def test_all_the_bits_of_a_hash_count(fs):
    """A C `long` has only 32 of them on Windows."""
    compared = []

    class State(int):
        __hash__ = int.__hash__

        def __eq__(self, other):
            compared.append(self)
            return int(self) == int(other)

    problem = fs.Problem(lambda state: [(State(state + 2**32), 1)])
    assert problem.solve(State(0), lambda state: state >= 500 << 32).cost == 500
    assert len(compared) < 5000


@pytest.mark.parametrize(
    ("sides", "row_type", "options"),
    [
        ([70], tuple, {}),
        ([70], list, {}),  # the generator's own rows then hold the pairs too
        ([50, 0], tuple, {"max_expansions": 300}),
        ([30], tuple, {"algorithm": "idastar", "trace": True}),
    ],
)
def test_max_memory_holds_for_large_nested_states(fs, sides, row_type, options):
    def successors(state):
        number = state[0] + 1
        side = sides[number % len(sides)]
        rows = [row_type((number, column) for column in range(side)) for _ in range(side)]
        yield (number, tuple(map(tuple, rows))), 1

    limit = 3_000_000
    fs.Problem(successors).solve(0, 0, **options)  # loads the engine
    tracemalloc.start()
    result = fs.Problem(successors).solve((0,), None, max_memory=limit, **options)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.reason.startswith("max_memory")
    assert limit / 4 < peak < 2 * limit


@pytest.mark.parametrize("form", [list, iter])
@pytest.mark.parametrize("algorithm", ["auto", "bfs"])
def test_numbers_with_equal_hashes_are_told_apart_and_equal_ones_are_not(fs, form, algorithm):
    modulus = sys.hash_info.modulus
    for one, other in (0, modulus), (-2, -1), (3, 2**70 * modulus + 3), (modulus - 1, -modulus):
        steps = {5: [(one, 1)], one: [(5.0, 1), (other, 1)], other: [(7, 1)], 7: []}
        problem = fs.Problem(lambda state, steps=steps: form(steps[state]))
        assert problem.solve(5, other, algorithm=algorithm).path == [5, one, other]
        assert problem.solve(5, 7.0, algorithm=algorithm).expanded == 3


def test_a_callback_may_empty_the_list_of_successors_that_is_in_use():
    given = []

    def successors(state):
        given[:] = [((state[0] + step,), 1, str(step) * 2) for step in (1000, 2000)]
        return given

    result = fastsearch.Problem(successors).solve(
        (0,), (4000,), heuristic=lambda state: given.clear() or 0
    )
    assert (result.path, result.moves) == ([(0,), (2000,), (4000,)], ["20002000"] * 2)
