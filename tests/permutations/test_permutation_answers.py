"""Permutation puzzles get the right answers, whatever tables, threads or instructions they use."""

import itertools
import json
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from permutation_puzzles import cycles, depths, first_shortest, flips, moved, top_spin

import fastsearch
import fastsearch.reference
from fastsearch._core.permutations.definition import choose_shuffle
from fastsearch._model.algorithms import ALGORITHMS, TRAITS
from fastsearch._spaces.groups import Group


@st.composite
def tasks(draw, most_places=6):
    """(the arguments of Permutations, a start)."""
    places = draw(st.integers(1, most_places))
    moves = draw(st.lists(st.permutations(range(places)), min_size=1, max_size=3))
    colours = st.lists(st.sampled_from(["a", "b", 3]), min_size=places, max_size=places)
    labels = draw(st.just(list(range(places))) | colours)
    states = st.permutations(labels).map(tuple)
    goal = draw(states | st.sets(states, min_size=1, max_size=3))
    return (dict(zip("xyz", moves, strict=False)), goal, draw(st.booleans())), draw(states)


def goals_of(space):
    return space.goal if isinstance(space.goal, set) else {space.goal}


@given(tasks())
def test_auto_finds_the_first_shortest_solution(fs, task):
    space, start = fs.Permutations(*task[0]), task[1]
    expected = first_shortest(space.moves, start, goals_of(space))
    for result in space.solve(start), space.solve_batch([start])[0]:
        assert result.moves == expected
        if expected is None:
            assert result.status is fs.Status.UNREACHABLE
            assert not result.expanded or len(set(start)) < len(start)
        else:
            assert (result.cost, result.optimal) == (len(expected), True)
            steps = [space.moves[name] for name in expected]
            assert result.path == list(itertools.accumulate(steps, moved, initial=start))
    if expected:
        assert space.solve(start, max_cost=len(expected) - 1).status is fs.Status.LIMIT
        assert space.solve(start, max_cost=len(expected)).moves == expected


@settings(max_examples=250)
@given(tasks(5), st.sampled_from(ALGORITHMS[1:]), st.sampled_from(["hamming", "zero", "own"]))
def test_the_engines_agree_move_for_move(task, algorithm, heuristic):
    arguments, start = task
    options = {"algorithm": algorithm, "max_expansions": 300, "trace": True}
    if "heuristic" in TRAITS[algorithm].takes:
        options["heuristic"] = (lambda s: s[0] != start[-1]) if heuristic == "own" else heuristic
    if algorithm == "beam":
        options["width"] = 3
    space = fastsearch.Permutations(*arguments)
    ours = space.solve(start, **options)
    twin = fastsearch.reference.Permutations(*arguments).solve(start, **options)
    assert (ours, ours.moves, str(ours.trace)) == (twin, twin.moves, str(twin.trace))
    expected = first_shortest(space.moves, start, goals_of(space))
    if ours.optimal:
        assert ours.cost == len(expected)
    if ours.status is fastsearch.Status.UNREACHABLE:
        assert expected is None


@settings(max_examples=50)
@given(tasks(5), st.booleans())
def test_distances(fs, task, reverse):
    space = fs.Permutations(*task[0])
    moves = [np.argsort(move) if reverse else move for move in space.moves.values()]
    field = space.distances(space.goal, reverse=reverse)
    assert dict(zip(field.states, field.cost, strict=True)) == depths(moves, goals_of(space))
    far = field.states[-1]
    for path in [field.path(far), *itertools.islice(field.all_paths(far), 3)]:
        assert path[0 if reverse else -1] == far
        for before, after in itertools.pairwise(path):
            assert after in [moved(before, move) for move in space.moves.values()]


@given(tasks(5), st.integers(0, 12), st.sampled_from([None, 0, 1, 2.5]), st.booleans())
def test_the_engines_agree_on_limited_distances(task, most, max_cost, reverse):
    found = []
    for engine in fastsearch, fastsearch.reference:
        space = engine.Permutations(*task[0])
        field = space.distances(space.goal, max_cost, reverse, max_expansions=most)
        found.append((field.status, field.cost.tolist(), [*map(field.path, field.states)]))
    assert found[0] == found[1]


@given(st.lists(st.permutations(range(6)), min_size=1, max_size=3))
@settings(max_examples=40)
def test_the_group_holds_just_what_the_moves_make(moves):
    group = Group(np.array(moves, np.uint8))
    assert group.complete(math.inf)
    held = {state for state in itertools.permutations(range(6)) if group.holds(bytes(state))}
    assert held == set(depths(moves, [tuple(range(6))]))


def test_a_large_group(fs):
    """Flipping four of an odd number of places, and turning them all, are both even."""
    space = fs.Permutations(top_spin(101), range(101))
    assert space.solve([1, 0, *range(2, 101)]).status is fs.Status.UNREACHABLE
    assert space.solve([1, 2, 0, *range(3, 101)], max_cost=1).status is fs.Status.LIMIT


def test_a_cube_with_one_piece_turned_is_ruled_out(fs, public):
    cube = fs.Permutations(public["cube3"]["moves"], public["cube3"]["goal"])
    states = cube.random(50, seed=1)
    assert (cube.solve_batch(states, max_cost=1).status == fs.Status.LIMIT).all()
    # Stickers of one piece are moved by the same turns.
    turns = [[move[place] != place for move in cube.moves.values()] for place in range(48)]
    for row, state in enumerate(states[:48]):
        piece = [place for place in range(48) if turns[place] == turns[row]]
        state[piece] = np.roll(state[piece], 1)
    assert (cube.solve_batch(states[:48], max_cost=1).status == fs.Status.UNREACHABLE).all()


@pytest.mark.parametrize("seed", range(12))
def test_tables_and_threads_do_not_change_the_answers(seed):
    """These are large enough to earn tables, and are judged by a search back from the goals."""
    draw = random.Random(seed)
    labels = [range(8), "aabbccdde", "aaabbbcde"][seed % 3]
    moves = {name: draw.sample(range(len(labels)), len(labels)) for name in "xy"}
    moves |= {"y": [1, 0, 3, 2, *range(4, len(labels))]} if seed % 2 else {}
    goals = {tuple(draw.sample(labels, len(labels))) for _ in range(1 + seed % 5 // 3)}
    space = fastsearch.Permutations(moves, goals, inverses=seed % 4 < 2)
    named = space.moves
    left = depths([np.argsort(move).tolist() for move in named.values()], goals)

    def descend(state):
        steps = ((name, moved(state, move)) for name, move in named.items())
        name, after = next((step for step in steps if left[step[1]] < left[state]), (None, None))
        return [] if name is None else [name, *descend(after)]

    starts = [tuple(draw.sample(labels, len(labels))) for _ in range(400)]
    expected = [descend(start) if start in left else None for start in starts]
    assert [space.solve(start, workers=2).moves for start in starts[:5]] == expected[:5]
    assert space.solve_batch(starts, workers=2).moves == expected


def test_a_team_of_threads_finds_what_one_does():
    states = fastsearch.Permutations(top_spin(12), range(12)).random(3, seed=1, steps=500)
    alone = fastsearch.Permutations(top_spin(12), range(12)).solve_batch(states, workers=1)
    space = fastsearch.Permutations(top_spin(12), range(12))
    small = {"workers": 2, "max_memory": 1 << 20}  # so that the search does most of the work
    assert [space.solve(state, **small).moves for state in states] == alone.moves


@pytest.mark.parametrize("places", [7, 16, 17, 33, 64, 65, 129, 250, 256])
def test_every_way_of_shuffling(places):
    draw = random.Random(places)
    moves = {name: draw.sample(range(places), places) for name in "xy"}
    arguments = moves, [place % (places - 1) for place in range(places)]
    twin = fastsearch.reference.Permutations(*arguments)
    states = twin.random(3, seed=1, steps=8)
    expected = twin.solve_batch(states).moves
    try:
        for way in range(choose_shuffle(-1)):
            choose_shuffle(way)
            assert fastsearch.Permutations(*arguments).solve_batch(states).moves == expected
    finally:
        choose_shuffle(-1)


@pytest.mark.parametrize("algorithm", ["auto", "astar"])
def test_more_moves_than_a_byte_can_name(fs, algorithm):
    moves = {}
    for one, other in itertools.combinations(range(24), 2):
        moves[f"{one}-{other}"] = [{one: other, other: one}.get(at, at) for at in range(24)]
    space = fs.Permutations(moves, range(24))
    start = space.apply(space.goal, "22-23 0-1")
    assert space.solve(start, algorithm=algorithm).moves == ["0-1", "22-23"]
    batch = space.solve_batch([start] * 3 + [space.goal], algorithm=algorithm)
    assert batch.moves == [["0-1", "22-23"]] * 3 + [[]]
    assert batch.move_codes.tolist() == [0, 275] * 3
    assert batch[1].path == batch.paths[1] == [start, space.apply(start, "0-1"), space.goal]


def test_a_solution_of_thousands_of_moves(fs):
    space = fs.Permutations({"on": cycles(5, 7, 11, 13)}, range(36), inverses=False)
    assert space.solve(space.apply(space.goal, "on")).moves == ["on"] * 5004


def test_a_finished_search_proves_a_coloured_state_unreachable():
    """Turning and flipping four keeps the parity of nine places, which two like labels hide."""
    moves = {name: [*move, 9, 10] for name, move in top_spin(9).items()}
    space = fastsearch.Permutations(moves, "abcdefghixx")
    result = space.solve("bacdefghixx")
    assert (result.status, result.expanded > 0) == (fastsearch.Status.UNREACHABLE, True)
    assert space.solve("badcefghixx").solved


def test_the_published_counts_of_pancakes():
    # The greatest distance, and how many stacks are that far.
    farthest = {2: (1, 1), 3: (3, 1), 4: (4, 3), 5: (5, 20), 6: (7, 2), 7: (8, 35), 8: (9, 455)}
    for count, (most, stacks) in farthest.items():
        cost = fastsearch.Permutations(flips(count), range(count)).distances(range(count)).cost
        assert (len(cost), cost[-1], np.sum(cost == most)) == (math.factorial(count), most, stacks)


@pytest.fixture(scope="module")
def public(data):
    return json.loads((data / "permutations.json").read_text())


def test_the_published_counts_of_large_puzzles(public, request):
    if not request.config.getoption("--exhaustive"):
        pytest.skip("it runs with --exhaustive")
    cube = fastsearch.Permutations(public["cube2"]["moves"], public["cube2"]["goal"])
    counts = np.bincount(cube.distances(cube.goal).cost.astype(int)).tolist()
    assert counts == [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]
    for count, most, stacks in (9, 10, 5804), (10, 11, 73232):
        cost = fastsearch.Permutations(flips(count), range(count)).distances(range(count)).cost
        assert (len(cost), cost[-1], np.sum(cost == most)) == (math.factorial(count), most, stacks)


@pytest.mark.parametrize("name", ["santa_cube", "santa_wreath"])
def test_the_public_instances(public, name):
    for instance in public[name]["instances"]:
        space = fastsearch.Permutations(public[name]["moves"], instance["goal"])
        result = space.solve(instance["state"])
        assert result.cost == instance["length"]
        assert space.apply(instance["state"], result.moves) == space.goal
