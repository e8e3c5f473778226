"""With `max_cost`, every complete algorithm finds a path whenever one is within it."""

import math

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_trace import check_agreement
from textbook import directed

import fastsearch as compiled

FIRST_ROUTE = ["greedy", "bfs", "dfs"]
COMPLETE = [*FIRST_ROUTE, "astar", "dijkstra", "branch-and-bound", "dfid", "idastar"]


@pytest.mark.parametrize("algorithm", COMPLETE)
@given(seed=st.integers(0, 2**32), slack=st.sampled_from([-1, 0, 0, 2]))
def test_a_path_within_max_cost_is_found(algorithm, seed, slack):
    generator = np.random.default_rng(seed)
    tails, hops = generator.integers(9, size=30), generator.integers(-1, 4, size=30)
    costs = generator.integers(3, size=30) + hops**2  # the long ways round are the cheap ones
    edges = np.column_stack([tails, (tails + hops).clip(0, 9), costs]).tolist()
    best = oracles.scipy_costs(10, edges, 0)[9]
    options = {"algorithm": algorithm, "max_cost": max(min(best, 99) + slack, 0)}
    if algorithm in ("greedy", "astar"):
        options["heuristic"] = dict(enumerate(generator.integers(30, size=10).tolist()))

    def on_graph(fs, trace):
        graph = fs.Graph.from_edges(edges, directed=True, nodes=range(10))
        return graph.solve(0, 9, trace=trace, **options)

    def on_problem(fs, trace):
        problem = fs.Problem(lambda state: [edge[1:] for edge in edges if edge[0] == state])
        return problem.solve(0, 9, trace=trace, **options)

    for solve in (on_graph, on_problem) if algorithm in FIRST_ROUTE else ():
        check_agreement(solve)
    result = on_graph(compiled, False)
    assert result.solved == (best <= options["max_cost"])
    if result.solved:
        cheapest = oracles.cheapest_arcs(edges)
        least = sum(map(cheapest.get, zip(result.path, result.path[1:], strict=False)))
        assert (result.path[0], result.path[-1]) == (0, 9)
        assert least <= result.cost <= options["max_cost"]


@pytest.mark.parametrize("algorithm", ["dfs", "greedy"])
@pytest.mark.parametrize("shape", [(3, 3), (2, 9)])
def test_boards_at_the_limit_are_solved(fs, shape, algorithm):
    boards = compiled.Puzzle(shape).random(200 if fs is compiled else 8, seed=1, depth=12)
    puzzle = fs.Puzzle(shape)
    batch = puzzle.solve_batch(boards, algorithm=algorithm, max_cost=12)
    assert (batch.cost == 12).all()
    assert set(map(puzzle.apply, boards, batch.moves)) == {puzzle.goal}


@pytest.mark.parametrize("algorithm", FIRST_ROUTE)
def test_max_cost_on_a_grid_costs_two_expansions_a_cell_at_most(fs, algorithm):
    grid = fs.Grid(np.random.default_rng(1).uniform(0.1, 9, (25, 25)), neighbors=8)
    ends = (0, 0), (24, 20)
    best = grid.solve(*ends).cost
    tight = grid.solve(*ends, algorithm=algorithm, max_cost=best)
    assert tight.cost == best
    assert tight.expanded <= 2 * 25 * 25
    free, loose = (grid.solve(*ends, algorithm=algorithm, max_cost=c) for c in (math.inf, 1e9))
    assert loose == free


def test_a_trace_shows_a_cheaper_route_waiting(fs):
    graph = directed(fs, "S>A 1, S>B 4, A>B 1, B>C 1, C>G 1")
    trace = graph.solve("S", "G", algorithm="bfs", max_cost=4, trace=True).trace
    steps = [("".join(step.path), "".join(step.open), "".join(step.closed)) for step in trace]
    assert steps == [
        ("S", "AB", "S"),
        ("SA", "BB", "SA"),
        ("SB", "B", "SA"),
        ("SAB", "C", "SAB"),
        ("SABC", "G", "SABC"),
        ("SABCG", "", "SABCG"),
    ]
    sizes = [(row["open_size"], row["closed_size"]) for row in trace.rows(lists=False)]
    assert sizes == [(len(waiting), len(closed)) for _, waiting, closed in steps]
