"""What a permutation puzzle accepts and refuses, and how it stands up to limits and faults."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from permutation_puzzles import flips

import fastsearch

RING = {"turn": [1, 2, 3, 0], "swap": [1, 0, 2, 3]}


def pancakes(count, fs=fastsearch):
    return fs.Permutations(flips(count), range(count))


def too_hard(fs):
    space = pancakes(30, fs)
    return space, space.random(1, seed=1)[0]


@pytest.mark.parametrize(
    ("moves", "goal", "error", "message"),
    [
        ([[1, 0]], "ab", TypeError, "dict from names"),
        ({}, "ab", ValueError, "at least one move"),
        ({1: [1, 0]}, "ab", TypeError, "name of a move must be a string"),
        ({"a": [1, 1]}, "ab", ValueError, "'a' is not a permutation of 0 to 1: it has 1 repeated"),
        ({"a": [2, 1]}, "ab", ValueError, "it has 2, and no 0"),
        ({"a": [-1, 0]}, "ab", ValueError, "it has -1, and no 1"),
        ({"a": [1.0, 0]}, "ab", TypeError, "1.0 is not an integer"),
        ({"a": {1, 0}}, "ab", TypeError, "must be a sequence"),
        ({"a": [1, 0], "b": [0, 2, 1]}, "ab", ValueError, "'b' has 3 places and 'a' has 2"),
        ({"a": range(257)}, "ab", ValueError, "1 to 256"),
        ({"a": [1, 2, 0], "a'": [1, 0, 2]}, "abc", ValueError, "another move"),
        (RING, "abc", ValueError, "the goal has 3 places, but the moves have 4"),
        (RING, set(), ValueError, "set of goals is empty"),
        (RING, {1, 2, 3, 4}, TypeError, "each goal in the set must be a sequence"),
        (RING, [[1], [2], [3], [4]], TypeError, "hashable"),
    ],
)
def test_a_bad_definition(fs, moves, goal, error, message):
    with pytest.raises(error, match=message):
        fs.Permutations(moves, goal)


def test_a_bad_state(fs):
    ring, numbers = fs.Permutations(RING, "abcd"), fs.Permutations(RING, [1, 2, 3, 4])
    for call, error, message in [
        (lambda: ring.solve("abce"), ValueError, "the label 'e', which is not among the goal's"),
        (lambda: ring.solve("a;b;c;d"), ValueError, "split it"),
        (lambda: ring.solve(set("abcd")), TypeError, "must be a sequence of labels"),
        (lambda: ring.solve_batch("abcd"), TypeError, "an iterable of states"),
        (lambda: ring.solve_batch(["abcd", "abc"]), ValueError, "state 1 has 3 places"),
        (lambda: ring.apply("abcd", "turn spin"), ValueError, "move 2 is 'spin'"),
        (lambda: numbers.solve("1234"), ValueError, "the label '1'"),
        (lambda: numbers.solve_batch(np.array([[1, 2, 3, 260]])), ValueError, "state 0 .* 260"),
        (lambda: numbers.solve_batch(np.arange(1, 5)), TypeError, "state 0 must be a sequence"),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_inverses_are_added_only_where_they_are_missing(fs):
    moves = {"back": [3, 0, 1, 2], "three": [1, 2, 0, 3], **RING}
    assert list(fs.Permutations(moves, "abcd").moves) == [*moves, "three'"]
    assert list(fs.Permutations(moves, "abcd", inverses=False).moves) == list(moves)


@pytest.mark.parametrize("goal", [[9, 7, 7, 0], [300, -1, 2, 2], [None, (1, 2), "xy", 0.5], "abca"])
def test_states_come_in_any_form(fs, goal):
    space = fs.Permutations({name: np.array(move) for name, move in RING.items()}, goal)
    states = space.random(20, seed=1, steps=7)
    assert (states == space.random(20, seed=1, steps=7)).all()
    moves = [space.solve(state).moves for state in states]
    assert {space.apply(*pair) for pair in zip(states, moves, strict=True)} == {tuple(goal)}
    codes = space.solve_batch(states[:1]).move_codes
    assert space.apply(states[0], codes) == tuple(goal)
    for form in states, states.tolist(), map(tuple, states), np.asfortranarray(states):
        assert space.solve_batch(form).moves == moves
    assert space.solve_batch([]).moves == space.solve_batch(states[:0]).moves == []
    seen = []
    space.solve(states[0], heuristic=lambda state: seen.append(state) or 0)
    assert seen[0] == tuple(states[0])


@pytest.mark.parametrize("goal", [[5, 4, 3, 2, 1], "abcde"])
@pytest.mark.parametrize(
    "options", [{"algorithm": "beam", "width": 5}, {"algorithm": "idastar"}, {}]
)
def test_a_batched_heuristic(fs, goal, options):
    space, given = fs.Permutations(flips(5), goal), []

    def misplaced(states):
        given.append(states)
        return (np.array(states) != space.goal).sum(axis=1) / 5

    start = space.apply(goal, "3 5 2")
    result = space.solve(start, heuristic=fs.batched(misplaced), **options)
    assert result.moves == ["2", "5", "3"]
    assert tuple(given[0][0]) == start
    assert max(map(len, given)) > 1 or options == {"algorithm": "idastar"}
    kinds = {getattr(states, "dtype", type(states)) for states in given}
    assert kinds == {list if goal == "abcde" else np.dtype(np.uint8)}
    assert fs.check_admissible(space, fs.batched(misplaced))


@pytest.mark.parametrize("algorithm", ["auto", "idastar"])
def test_what_is_ruled_out_with_no_search(fs, algorithm):
    space = fs.Permutations({"turn": [1, 2, 0, 3]}, "abcd")
    reasons = {"bacd": "in an order", "dbca": "in a place", "aacd": "as many of each"}
    batch = space.solve_batch([*reasons, "cabd"], algorithm=algorithm)
    assert batch.moves == [None, None, None, ["turn"]]
    for (state, reason), in_batch in zip(reasons.items(), batch, strict=False):
        assert (result := space.solve(state, algorithm=algorithm)) == in_batch
        assert (result.status, result.generated) == (fs.Status.UNREACHABLE, 0)
        assert reason in result.reason


def test_pickles(fs):
    space = fs.Permutations(RING, {"abcd", "dcba"})
    batch = space.solve_batch(["bcda", "adcb", "aabb"])
    field, result = space.distances("abcd"), space.solve("cadb")
    data = pickle.dumps((space, batch, result, field))
    assert b"_spaces" not in data
    again = pickle.loads(data)
    assert (again[0].goal, again[0].solve("cadb")) == (space.goal, result)
    assert (again[1].paths, list(again[1][1:])) == (batch.paths, list(batch)[1:])
    assert (again[2].moves, again[3]["dcba"]) == (result.moves, field["dcba"])
    assert "turn" in repr(batch[0]) + batch[0]._repr_html_()


def test_a_timeout(fs):
    space, state = too_hard(fs)
    assert "timeout" in space.solve(state, timeout=0.05).reason
    assert space.solve_batch([state, space.goal], timeout=0.05).solved.tolist() == [False, True]


def test_a_timeout_covers_the_work_on_the_group(fs):
    assert "timeout" in pancakes(256, fs).solve(np.roll(range(256), 5) ^ 1, timeout=0).reason


def test_ctrl_c_leaves_the_space_usable(fs, ctrl_c):
    space, state = too_hard(fs)
    for call in lambda: space.solve(state), lambda: space.solve_batch([state] * 20):
        with ctrl_c(0.15):
            call()
        assert space.solve(space.apply(space.goal, "30 7 19")).moves == ["19", "7", "30"]


def test_tables_keep_within_max_memory_and_grow_when_it_does():
    space = pancakes(11)
    states = space.random(30, seed=1)
    moves = space.solve_batch(states[:3], max_memory=200_000).moves
    assert (small := space._solver._auto.perimeter.held_bytes) <= 200_000
    assert space.solve_batch(states).moves[:3] == moves
    assert space._solver._auto.perimeter.held_bytes > 2 * small


def test_a_loop_of_calls_shares_the_tables():
    space = pancakes(10)
    states = space.random(200, seed=1)
    work = [space.solve(state).generated for state in states]
    assert sum(work[100:]) < sum(work[:100]) / 2


def test_many_threads_on_one_space():
    states = pancakes(10).random(60, seed=2)
    space = pancakes(10)
    with ThreadPoolExecutor(6) as threads:
        found = [result.moves for result in threads.map(space.solve, states)]
    assert found == pancakes(10).solve_batch(states).moves
