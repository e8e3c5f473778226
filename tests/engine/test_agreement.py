"""The two engines against each other, and against independent oracles."""

import math

import numpy as np
import oracles
import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st

import fastsearch as compiled
import fastsearch.reference as reference

ENGINES = compiled, reference
TINY = [(1, 1), (1, 4), (5, 1), (2, 2), (2, 3), (3, 2)]
SHAPES = [*TINY, (3, 3), (2, 4), (5, 2), (3, 4), (4, 4), (2, 8), (1, 16), (5, 5), (3, 7), (9, 9)]
TILE_HEURISTICS = [name for name in compiled.Puzzle._vocabulary.heuristics if name != "pdb"]
METRICS = ["zero", "manhattan", "euclidean", "octile"]
many = settings(max_examples=max(500, settings().max_examples))


def agreed(solve):
    ours, theirs = map(solve, ENGINES)
    assert ours == theirs
    assert ours.largest_open == theirs.largest_open
    return ours


def same_in_a_batch(single, batch):
    """A batch keeps everything but `closest`."""
    for name in "status", "reason", "optimal", "path", "moves", "expanded", "generated":
        assert getattr(batch[-1], name) == getattr(single, name)
    np.testing.assert_equal(batch.cost[-1], single.cost)


@many
@given(strategies.puzzles(SHAPES), strategies.options(TILE_HEURISTICS))
def test_puzzles_agree(task, options):
    shape, goal, board = task
    result = agreed(lambda fs: fs.Puzzle(shape, goal).solve(board, **options))
    same_in_a_batch(result, compiled.Puzzle(shape, goal).solve_batch([goal, board], **options))
    if result.solved:
        assert oracles.replay(board, shape, result.moves) == result.path
        assert (result.path[-1], result.cost) == (goal, len(result.moves))
    if result.optimal and shape in TINY:
        assert result.cost == oracles.distances(shape, goal)[board]


@given(task=strategies.puzzles(TINY))
def test_auto_gives_the_first_shortest_solution(fs, task):
    shape, goal, board = task
    puzzle = fs.Puzzle(shape, goal)
    solvable = board in oracles.distances(shape, goal)
    assert puzzle.is_solvable(board) == solvable
    expected = oracles.first_shortest(board, shape, goal) if solvable else None
    assert puzzle.solve(board).moves == expected
    copies = 400 if fs is compiled else 1  # enough to earn a table
    assert puzzle.solve_batch([board] * copies).moves == [expected] * copies


@given(strategies.puzzles([*SHAPES, (16, 16), (2, 128), (256, 1)]))
def test_heuristics_and_solvability_agree(task):
    shape, goal, board = task
    ours, theirs = (fs.Puzzle(shape, goal) for fs in ENGINES)
    assert ours.is_solvable(board) == theirs.is_solvable(board)
    for name in TILE_HEURISTICS:
        assert ours.heuristic(board, name) == theirs.heuristic(board, name)


def arcs_of(arguments):
    edges = arguments["edges"]
    return edges if arguments["directed"] else edges + [(b, a, cost) for a, b, cost in edges]


def check_route(result, start, goal, true_cost, step_cost, options):
    goals = goal if isinstance(goal, set) else {goal}
    best = min(map(true_cost, goals), default=math.inf)
    if result.optimal:
        assert result.cost == pytest.approx(best, rel=1e-10)
        oracles.assert_walks(result, start, goals, step_cost)
    elif result.solved:
        assert result.cost >= best * (1 - 1e-10)
    elif result.status == compiled.Status.UNREACHABLE and not callable(options.get("heuristic")):
        assert best == math.inf
    if not options:
        assert bool(result.optimal) == (best < math.inf)


@many
@given(strategies.graphs(), st.data())
def test_graphs_agree(task, data):
    count, arguments = task
    node = st.integers(0, count - 1)
    start, goal = data.draw(node), data.draw(strategies.goals(node))
    options = data.draw(
        strategies.options([*METRICS, "haversine"], ("low-h", "fifo", "lifo", "label"))
    )
    result = agreed(lambda fs: fs.Graph.from_edges(**arguments).solve(start, goal, **options))
    graph = compiled.Graph.from_edges(**arguments)
    same_in_a_batch(result, graph.solve_batch([0, start], [goal, goal], **options))
    costs = oracles.scipy_costs(count, arcs_of(arguments), start)
    cheapest = oracles.cheapest_arcs(arcs_of(arguments))
    checks = start, goal, costs.__getitem__, lambda *ends: cheapest[ends]
    check_route(result, *checks, options)
    for fs in ENGINES:
        check_route(fs.Graph.from_edges(**arguments).solve(start, goal), *checks, {})


@many
@given(strategies.grids(), st.data())
def test_grids_agree(task, data):
    shape = task[0].shape
    cell = strategies.cells(shape)
    start, goal = data.draw(cell), data.draw(strategies.goals(cell))
    options = data.draw(strategies.options(METRICS))
    result = agreed(lambda fs: fs.Grid(*task).solve(start, goal, **options))
    same_in_a_batch(result, compiled.Grid(*task).solve_batch([(0, 0), start], goal, **options))
    origin = np.ravel_multi_index(start, shape)
    costs = oracles.scipy_costs(task[0].size, oracles.grid_arcs(*task), origin).reshape(shape)
    costs[task[0] == math.inf] = math.inf
    checks = start, goal, costs.__getitem__, lambda *ends: oracles.grid_step(*task, *ends)
    check_route(result, *checks, options)
    for fs in ENGINES:
        check_route(fs.Grid(*task).solve(start, goal), *checks, {})


@many
@given(strategies.graphs(), st.data())
def test_problems_agree_down_to_the_callbacks(task, data):
    count, arguments = task
    node = st.integers(0, count - 1)
    start, goal = data.draw(node), data.draw(strategies.goals(node))
    options = data.draw(strategies.options(["zero"]))
    yielded = {fs: [] for fs in ENGINES}

    def solve(fs):
        def successors(state):
            for tail, head, cost in arguments["edges"]:
                if tail == state:
                    yielded[fs].append(head)
                    yield head, cost

        return fs.Problem(successors).solve(start, goal, **options)

    result = agreed(solve)
    assert yielded[compiled] == yielded[reference]
    assert result.generated == len(yielded[compiled]) + (goal != set())
    graph = compiled.Graph.from_edges(arguments["edges"], directed=True, nodes=range(count))
    on_graph = graph.solve(start, goal, **options)
    assert (result.path, result.expanded) == (on_graph.path, on_graph.expanded)


@pytest.mark.parametrize("algorithm", ["astar", "greedy", "bfs", "dfs"])
@pytest.mark.parametrize("shape", [(4, 4), (3, 6)])
def test_searches_that_outgrow_their_containers_agree(algorithm, shape):
    board = compiled.Puzzle(shape).random(1, seed=3)[0]
    agreed(lambda fs: fs.solve(board, algorithm=algorithm, max_expansions=18_000))


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.sampled_from(["dfid", "idastar", "dijkstra"]), st.integers(1, 40))
def test_states_whose_hashes_collide(seed, algorithm, hashes):
    class State(int):
        def __hash__(self):
            return self % hashes * 2**47  # neighbours in the table, too

    onward = np.random.default_rng(seed).integers(60, size=(60, 2)).tolist()

    def solved(engine):
        problem = engine.Problem(lambda state: [(State(head), 1) for head in onward[state]])
        return problem.solve(State(0), 59, algorithm=algorithm, max_expansions=3000)

    assert solved(compiled) == solved(reference)
