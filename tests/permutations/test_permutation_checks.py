"""Checks, comparisons and pictures on permutation puzzles."""

import pytest
from permutation_puzzles import depths, flips, top_spin


def misplaced(state):
    return sum(label != goal for label, goal in zip(state, sorted(state), strict=True))


def test_a_small_puzzle_is_checked_whole(fs):
    space = fs.Permutations(flips(5), "abcde")
    exact = depths(space.moves.values(), [space.goal])
    assert fs.check_consistent(space, exact).checked == 120
    assert fs.check_consistent(space, "hamming")
    assert fs.check_dominates(space, exact, "hamming")
    assert not fs.check_dominates(space, "zero", "hamming")
    verdict = fs.check_admissible(space, misplaced)
    assert verdict.exhaustive
    assert verdict.violations == sum(misplaced(state) > exact[state] for state in exact)
    assert verdict.counterexample[1:] == (4, 1, True)


def test_distances_are_to_the_goal_when_moves_go_one_way(fs):
    space = fs.Permutations({"turn": [1, 2, 3, 0]}, "abcd", inverses=False)
    assert fs.check_admissible(space, lambda state: state.index("a"))
    assert not fs.check_admissible(space, lambda state: "abcd".index(state[0]))


def test_a_large_puzzle_is_sampled_near_and_far(fs):
    space = fs.Permutations(top_spin(10), range(10))
    verdict = fs.check_admissible(space, "hamming", max_states=2000)
    assert (verdict.holds, verdict.exhaustive) == (True, False)
    assert 1200 < verdict.checked <= 2000
    near = set(space.distances(space.goal, max_expansions=1500).states)
    found = fs.check_admissible(space, lambda state: 99 * (state not in near), max_states=2000)
    assert found.counterexample.state not in near


def test_compare(fs):
    space = fs.Permutations(flips(5), "abcde")
    runs = fs.compare(space, "cebda", algorithms=["auto", "astar", "bfs"])
    assert {run.result.cost for run in runs} == {depths(flips(5).values(), [space.goal])[*"cebda"]}


def test_a_picture_of_the_tree(fs):
    pytest.importorskip("matplotlib").use("agg")
    from matplotlib.figure import Figure

    from fastsearch import plot

    result = fs.Permutations(flips(3), "abc").solve("cab", trace=True)
    ax = plot.tree(result, ax=Figure().subplots())
    assert any("(c,a,b)" in text.get_text() for text in ax.texts)
