"""Several algorithms and heuristics side by side."""

import pickle

import pandas as pd
import pytest
from textbook import LADDER_H, directed, exam_map, ladder, markdown_cells

from fastsearch.explain import compare


def test_the_exam_map(fs):
    algorithms = ["dfs", "greedy", "branch-and-bound", "astar"]
    options = {"algorithms": algorithms, "heuristic": "manhattan", "ties": "label"}
    runs = compare(exam_map(fs), "S", "G", **options)
    assert [row[:5] for row in markdown_cells(runs.to_markdown())] == [
        ["algorithm", "heuristic", "path", "cost", "optimal"],
        ["dfs", "", "S A C G", "15", "yes"],
        ["greedy", "manhattan", "S D F G", "40", "no"],
        ["branch-and-bound", "", "S A C G", "15", "yes"],
        ["astar", "manhattan", "S B E G", "20", "no"],
    ]
    frame = pd.DataFrame(runs.rows())
    assert frame.loc[3, ["expanded", "generated", "largest_open"]].tolist() == [3, 8, 3]
    assert (frame["seconds"] > 0).all()
    assert pickle.loads(pickle.dumps(runs)).rows() == runs.rows()


def test_optimal_is_unknown_without_a_proof(fs):
    options = {"algorithms": ["greedy", "astar"], "heuristic": "manhattan"}
    runs = compare(exam_map(fs), "S", "G", **options)
    assert [run.optimal for run in runs] == [False, None]


def test_each_algorithm_gets_only_its_own_options(fs):
    graph, limit = ladder(fs), {"max_expansions": 4}
    expected = {
        "auto": {},
        "dfid": {"trace": True, **limit},
        "astar": {"trace": True, "heuristic": LADDER_H, "weight": 2, "ties": "lifo", **limit},
        "beam": {"trace": True, "heuristic": LADDER_H, "width": 2, "ties": "lifo", **limit},
    }
    runs = compare(graph, "A", "F", algorithms=list(expected), **expected["astar"], width=2)
    for run, (algorithm, options) in zip(runs, expected.items(), strict=True):
        alone = graph.solve("A", "F", algorithm=algorithm, **options)
        assert (run.algorithm, run.result, run.result.trace) == (algorithm, alone, alone.trace)
    assert "LIMIT: max_expansions=4" in runs.to_text(width=None)


def test_heuristics_are_named(fs):
    def names(heuristics):
        return [run.heuristic for run in compare(ladder(fs), "A", "F", heuristics=heuristics)]

    assert names(["zero", LADDER_H, len, None]) == ["zero", "table", "len", "default"]
    assert names([lambda state: 0, lambda state: 1]) == ["lambda 1", "lambda 2"]
    assert names({"mine": LADDER_H, "none": "zero"}) == ["mine", "none"]
    assert (names(LADDER_H), names("zero")) == (["table"], ["zero"])


def test_every_kind_of_space(fs):
    for space, inputs, cost in [
        (fs.Puzzle((2, 3)), ["1 2 3/0 4 5"], 2),
        (fs.Grid([[1, 9, 1], [1, 1, 1]]), [(0, 0), (0, 2)], 4),
        (fs.Problem(lambda at: [((at + 1) % 9, 1), (at * 2 % 9, 1)]), [1, 8], 3),
    ]:
        runs = compare(space, *inputs)
        assert [run.algorithm for run in runs] == ["greedy", "astar", "dijkstra", "bfs", "dfs"]
        assert [run.optimal for run in runs] == [run.result.cost == cost for run in runs]
        assert len(str(runs).splitlines()) == 7


def test_bad_input_stops_it_before_any_search(fs):
    expanded = []
    problem = fs.Problem(lambda state: expanded.append(state) or [])
    for error, words, options in [
        (ValueError, "beam needs a width", {"algorithms": ["bfs", "beam"]}),
        (ValueError, "unknown algorithm", {"algorithms": ["bfs", "a*"]}),
        (ValueError, "weight applies to none of bfs", {"algorithms": "bfs", "weight": 2}),
        (ValueError, "heuristic applies to none", {"algorithms": "bfs", "heuristics": ["zero"]}),
        (ValueError, "no value for 0", {"heuristics": ["zero", {1: 0}]}),
        (ValueError, "is empty", {"algorithms": []}),
        (TypeError, "not both", {"heuristic": "zero", "heuristics": ["zero"]}),
        (TypeError, "unknown option", {"wieght": 2}),
    ]:
        with pytest.raises(error, match=words):
            compare(problem, 0, 1, **options)
    assert not expanded
    with pytest.raises(TypeError, match="takes a Puzzle"):
        compare("123456780")
    assert "UNREACHABLE" in str(compare(directed(fs, "G>S 1"), "S", "G"))


def test_named_moves_are_shown_as_text(fs):
    ring = fs.Permutations({"<b>turn": [1, 2, 0]}, "abc", inverses=False)
    counter = fs.Problem(lambda number: [(number + 1, 1, "<b>turn")])
    for space, inputs in (ring, ["bca"]), (counter, [0, 2]):
        runs = compare(space, *inputs, algorithms="bfs")
        assert "<b>turn <b>turn" in str(runs)
        for page in runs.to_html(), runs[0].result._repr_html_():
            assert page.count("&lt;b&gt;turn") == 2


def test_width_reaches_astar_only_with_a_batched_heuristic(fs):
    puzzle, board = fs.Puzzle(), "413726580"
    batched = fs.batched(puzzle.heuristic)
    runs = compare(puzzle, board, heuristics=["manhattan", batched], algorithms="astar", width=5)
    alone = (
        puzzle.solve(board, heuristic="manhattan"),
        puzzle.solve(board, heuristic=batched, width=5),
    )
    assert [run.result.expanded for run in runs] == [result.expanded for result in alone]
    assert alone[0].expanded < alone[1].expanded
