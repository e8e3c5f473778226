"""Each kind of fault, on each operation and space. A row is right or undecided, and never wrong."""

import itertools
import os
import pickle
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np
import pytest
from permutation_puzzles import flips

import fastsearch as fs
from fastsearch._core import problems
from fastsearch._core.containers.memory import fail_allocation

SIDE = 24
COSTS = np.random.default_rng(1).integers(1, 9, (SIDE, SIDE))
CELLS = [(at, 7 * at % SIDE) for at in range(SIDE)]


class Calls:
    """Counts the callbacks, and makes one of them raise."""

    made = fatal = 0

    @classmethod
    def note(cls):
        cls.made += 1
        if cls.made == cls.fatal:
            raise ZeroDivisionError


def ring(number):
    Calls.note()
    return [((number + step) % 500, abs(step) % 4, step) for step in (1, -1, 19, -19)]


def zero(state):
    Calls.note()
    return 0


@fs.batched
def zeros(states):
    Calls.note()
    return np.zeros(len(states))


def new_graph():
    cells = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
    tails, heads = np.r_[cells[:-1], cells.T[:-1]], np.r_[cells[1:], cells.T[1:]]
    costs = np.resize(COSTS, tails.size)
    return fs.Graph.from_arrays(tails.ravel(), heads.ravel(), costs, directed=False)


def new_problem():
    for pool in *problems._POOLS.values(), problems._BOTH_ENDS:
        pool._idle.clear()  # problems share their scratch memory
    return fs.Problem(ring, reversible=True)


SPACES = {  # how to make one, some starts, and the goal if it takes one
    "puzzle": (partial(fs.Puzzle, (2, 3)), ["450/123", "321/504", "123/405"], ()),
    "permutations": (partial(fs.Permutations, flips(6), "abcdef"), ["dfbeac", "ebfcad"], ()),
    "graph": (new_graph, [0, 300, 575], (23,)),
    "grid": (partial(fs.Grid, COSTS, 8), CELLS[:3], ((23, 23),)),
    "problem": (new_problem, [3, 140, 250], (0,)),
}
SEARCHES = {
    "anytime": {"algorithm": "anytime"},
    "anytime, a function": {"algorithm": "anytime", "heuristic": zero},
    "anytime, batched": {"algorithm": "anytime", "heuristic": zeros, "width": 8},
    "beam, batched": {"algorithm": "beam", "heuristic": zeros, "width": 999},
}


class Operation(NamedTuple):
    new_space: object
    method: str
    arguments: tuple
    options: dict

    def __call__(self, space, **options):
        return getattr(space, self.method)(*self.arguments, **self.options, **options)


OPERATIONS = {
    "graph: table": Operation(new_graph, "distance_table", (range(0, 576, 2),), {}),
    "graph: narrow table": Operation(new_graph, "distance_table", (range(576), range(99)), {}),
    "grid: table": Operation(SPACES["grid"][0], "distance_table", (CELLS, CELLS), {}),
    "problem: both ends": Operation(new_problem, "solve_batch", ([3, 140, 250, 77], 0), {}),
    "permutations: auto": Operation(
        partial(fs.Permutations, flips(9), range(9)),
        "solve_batch",
        ([np.random.default_rng(seed).permutation(9) for seed in range(20)],),
        {},
    ),
}
for kind, (new_space, starts, goal) in SPACES.items():
    OPERATIONS[f"{kind}: distances"] = Operation(new_space, "distances", (starts[0],), {})
    for name, options in SEARCHES.items():
        OPERATIONS[f"{kind}: {name}"] = Operation(
            new_space, "solve_batch", (starts, *goal), options
        )


def on_each(is_wanted=lambda operation: True):
    chosen = {name: one for name, one in OPERATIONS.items() if is_wanted(one)}
    return pytest.mark.parametrize("operation", chosen.values(), ids=chosen)


def costs_of(answer):
    return answer if isinstance(answer, np.ndarray) else answer.cost


def check_whole(answer, expected):
    np.testing.assert_allclose(costs_of(answer), costs_of(expected), rtol=1e-10)


def check_part(answer, expected, operation):
    """Returns whether a limit left some of it undecided."""
    costs, right = costs_of(answer), costs_of(expected)
    if isinstance(answer, fs.Distances):
        assert all(answer[state] == expected[state] for state in answer.states[::17])
        assert answer.status is fs.Status.LIMIT or len(answer) == len(expected)
        return answer.status is fs.Status.LIMIT
    is_right = np.isclose(costs, right, rtol=1e-10)
    if operation.options.get("algorithm") == "anytime":  # it may have an incumbent
        assert (answer.lower_bound <= right * (1 + 1e-10)).all()
        assert (is_right | (~answer.optimal & ~(costs < right))).all()
    else:
        assert (is_right | np.isnan(costs)).all()
    return not is_right.all()


@on_each()
def test_each_allocation_may_fail(operation):
    expected = operation(operation.new_space())
    for number in itertools.count(1):
        space = operation.new_space()
        fail_allocation(number)
        try:
            answer = operation(space, workers=1)
        except MemoryError:
            answer = expected
        finally:
            was_not_reached = fail_allocation(0)
        check_part(answer, expected, operation)
        check_whole(operation(space), expected)
        if was_not_reached:
            break
    assert number > 1


@on_each()
def test_max_memory(operation):
    expected, space = operation(operation.new_space()), operation.new_space()
    answers = [operation(space, max_memory=most) for most in (0, 3_000, 30_000, 10**9)]
    is_cut = [check_part(answer, expected, operation) for answer in answers]
    assert (is_cut[0], is_cut[-1]) == (True, False)


@on_each()
def test_ctrl_c_leaves_the_space_usable(operation, ctrl_c):
    expected = operation(operation.new_space())
    for delay in 0.002, 0.005:
        space, deadline = operation.new_space(), time.monotonic() + 60
        with ctrl_c(delay):
            while time.monotonic() < deadline:
                operation(space)
        check_whole(operation(space), expected)


@on_each(lambda one: one.new_space is new_problem or "heuristic" in one.options)
def test_a_callback_may_raise(operation, monkeypatch):
    space, Calls.made = operation.new_space(), 0
    expected, calls = operation(space), Calls.made
    for fatal in 1, 2, calls // 2, calls:
        monkeypatch.setattr(Calls, "fatal", Calls.made + fatal)
        with pytest.raises(ZeroDivisionError):
            operation(space)
        check_whole(operation(space), expected)


@on_each()
def test_many_threads_on_one_space(operation):
    expected = operation(operation.new_space())
    with ThreadPoolExecutor(4) as threads:
        for answer in threads.map(operation, [operation.new_space()] * 8):
            check_whole(answer, expected)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork():
    spaces = [(operation, operation.new_space()) for operation in OPERATIONS.values()]
    expected = [operation(space, workers=2) for operation, space in spaces]
    with warnings.catch_warnings(action="ignore"):  # about other threads
        child = os.fork()
    if not child:
        status = 1
        try:
            for (operation, space), answer in zip(spaces, expected, strict=True):
                check_whole(operation(space, workers=2), answer)
            status = 0
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        yield executor


@on_each()
def test_the_space_and_the_answer_pickle_to_another_process(operation, processes):
    expected = operation(space := operation.new_space())
    check_whole(answer := processes.submit(operation, space).result(), expected)
    if isinstance(answer, fs.Distances):
        far = expected.states[-1]
        assert pickle.loads(pickle.dumps(answer)).path(far) == expected.path(far)
    elif isinstance(answer, fs.BatchResult):
        assert answer.paths == expected.paths


@on_each(lambda one: one.method == "solve_batch")
def test_an_executor(operation, processes):
    expected = operation(space := operation.new_space())
    answer = operation(space, executor=processes)
    check_whole(answer, expected)
    assert answer.optimal.tolist() == expected.optimal.tolist()
    assert answer.lower_bound == pytest.approx(expected.lower_bound)
