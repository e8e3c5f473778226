"""Problems that name their moves, and that are searched from both ends."""

import itertools
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pytest

import fastsearch as compiled
from fastsearch import reference


def doubling(number):
    return [(number + 1, 1, "add"), (2 * number, 1, "double")]


def plane(cell):
    x, y = cell
    return [((x + 1, y), 1, "E"), ((x - 1, y), 1, "W"), ((x, y + 1), 1, "N"), ((x, y - 1), 1, "S")]


def bare_cells(cell):
    return [(cell[0] + 1, cell[1]), (cell[0] - 1, cell[1])] if type(cell) is tuple else []


def words(word):
    """The free group on two letters: a tree that grows threefold at each step."""
    return [(word[:-1] if word[-1:] == x.swapcase() else word + x, 1, x) for x in "abAB"]


@pytest.mark.parametrize(
    "options",
    [
        *({"algorithm": name} for name in ("auto", "bfs", "dfid", "idastar", "anytime")),
        {"algorithm": "beam", "width": 9},
        {"algorithm": "hill-climbing", "heuristic": lambda number: abs(13 - number)},
    ],
)
def test_moves_come_back(fs, options):
    result = fs.Problem(doubling).solve(3, 13, **options)
    assert result.moves == pickle.loads(pickle.dumps(result)).moves == ["double", "double", "add"]


def test_the_moves_of_a_batch(fs):
    batch = fs.Problem(doubling).solve_batch([3, 6, 7], 6, max_cost=2)
    for kept in batch, pickle.loads(pickle.dumps(batch)):
        assert kept.moves == kept.columns()["moves"] == [["double"], [], None]
        assert (kept.paths, kept.states.tolist()) == ([[3, 6], [6], None], [3, 6, 6])
    unnamed = fs.Problem(lambda number: [(number + 1, 1)])
    assert unnamed.solve(1, 2).moves is unnamed.solve_batch([1], 2).moves is None


@pytest.mark.parametrize("seed", range(60))
def test_both_ends_agree_with_dijkstra(seed):
    draw = random.Random(seed)
    costs = draw.choice([[0, 1], [1], [0, 0, 1, 2, 7], [0, 0.1, 0.2, 0.3]])
    count = draw.randint(2, 30)
    edges = [(*draw.choices(range(count), k=2), draw.choice(costs)) for _ in range(2 * count)]
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(count))
    graph.add_weighted_edges_from(edges)
    goals = set(draw.sample(range(count), draw.randint(1, 2)))
    least = nx.multi_source_dijkstra_path_length(graph.reverse(), goals)
    problems = [
        fs.Problem(
            lambda at: [(edge[1], edge[2], edge) for edge in edges if edge[0] == at],
            lambda at: [(tail, cost) for tail, head, cost in edges if head == at],
        )
        for fs in (compiled, reference)
    ]
    ours, theirs = (list(problem.solve_batch(range(count), goals)) for problem in problems)
    assert ours == theirs
    for start, row in enumerate(ours):
        alone = problems[0].solve(start, goals)
        assert alone == problems[1].solve(start, goals)
        for result in row, alone:
            assert result.cost == pytest.approx(least.get(start, math.inf))
        if row.solved:
            assert (row.optimal, row.path[0], row.path[-1] in goals) == (True, start, True)
            assert [move[:2] for move in row.moves] == list(itertools.pairwise(row.path))
            assert problems[0].solve(start, goals, max_cost=row.cost).solved
    for problem in problems:
        field = problem.distances(goals, reverse=True)
        assert {state: field[state] for state in field.states} == pytest.approx(least)


def test_a_reversible_problem_names_its_moves_forwards(fs):
    problem = pickle.loads(pickle.dumps(fs.Problem(words, reversible=True)))
    result = problem.solve("abab", "bbaaBB")
    assert ("".join(result.moves), result.expanded < 1000) == ("BABAbbaaBB", True)
    assert problem.solve("", lambda word: len(word) == 2).path == ["", "a", "aa"]
    assert problem.solve("abab", "bbaaBB", max_expansions=1000) == result
    short = problem.solve("abab", "bbaaBB", max_expansions=20)
    assert (short.status.name, short.expanded, 2 < short.lower_bound < 10) == ("LIMIT", 20, True)
    assert problem.solve("abab", "bbaaBB", max_cost=9).reason.startswith("max_cost=9 ")


def test_a_batch_shares_the_goals_side(fs):
    problem = fs.Problem(words, reversible=True)
    starts = ["".join(word) for word in itertools.product("ab", repeat=8)][:40]
    batch = problem.solve_batch(starts, "")
    assert batch.cost.tolist() == [8] * 40
    assert batch.expanded.sum() < sum(problem.solve(start, "").expanded for start in starts) / 3
    with ThreadPoolExecutor(2) as pool:
        assert problem.solve_batch(starts, "", executor=pool).moves == batch.moves


def test_a_row_at_its_limit_leaves_the_others_right(fs):
    problem = fs.Problem(words, reversible=True)
    for limit in {"timeout": 0.2}, {"max_memory": 2_000_000}, {"max_expansions": 500}:
        batch = problem.solve_batch(["a" * 99, "abab", "b" * 99, "BA"], "", **limit)
        assert batch.moves == [None, list("BABA"), None, list("ab")]


def test_a_finite_side_ends_the_search_though_the_other_has_no_end(fs):
    def onward(number):
        return [(-other, 1) for other in range(1, 6)] if number < 0 else [(number - 1, 0)] * number

    problem = fs.Problem(onward, lambda number: [(number + 1, 0)])
    assert problem.solve(-1, 1).status.name == "UNREACHABLE"


def test_ctrl_c_stops_both_ends(fs, ctrl_c):
    with ctrl_c(0.05):
        fs.Problem(plane, reversible=True).solve((0, 0), (10**9, 0))


def test_the_cheaper_of_two_close_parallel_steps_is_taken(fs):
    edges = ["sa", "sc", "sd", "ab"]
    steps = [(*edge, 1) for edge in edges] + [("b", "g", 10**10 + 5), ("b", "g", 10**10)]

    def ways(at):
        return [(step[step[0] == at], step[2], step[2]) for step in steps if at in step]

    assert fs.Problem(ways, reversible=True).solve("s", "g").moves == [1, 1, 10**10]


def test_a_hard_row_does_not_grow_the_goals_side_for_one_easy_row(fs):
    problem = fs.Problem(words, reversible=True)
    assert problem.solve_batch(["ab" * 6, "a" * 7], "").expanded[1] <= 1


def test_mistakes(fs):
    with pytest.raises(TypeError, match="bare"):
        fs.Problem(bare_cells, reversible=True).solve((0, 0), (2, 2))
    with pytest.raises(TypeError, match="bare"):
        fs.Problem(bare_cells).distances({(0, 0), (2, 2)})
    with pytest.raises(ValueError, match="gives no such step"):
        fs.Problem(lambda number: [(number + 1, 1)], reversible=True).solve(9, 0)
    with pytest.raises(ValueError, match="not both"):
        fs.Problem(plane, plane, reversible=True)
    with pytest.raises(TypeError, match="predecessors must be a function"):
        fs.Problem(plane, True)
    with pytest.raises(TypeError, match=r"predecessors\(9\) gave 8"):
        fs.Problem(doubling, lambda number: [number - 1]).solve(2, 9)
    with pytest.raises(TypeError, match=r"predecessors\(9\) returned None"):
        fs.Problem(doubling, lambda number: None).distances(9, reverse=True)
    with pytest.raises(ZeroDivisionError):
        fs.Problem(plane, lambda cell: 1 / 0).solve((0, 0), (5, 5))
    with pytest.raises(TypeError, match="bare"):
        fs.Problem(lambda at: {(0, 0, 0): [(0, 0, 1)]}.get(at, [])).solve((0, 0, 0), (0, 0, 1))
