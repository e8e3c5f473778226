"""One hard row among easy ones, and what a batch keeps at Ctrl-C."""

import _thread
import gc
import pickle
import signal
import warnings

import numpy as np
import pytest
from test_batches import answers, tasks

import fastsearch
from fastsearch._core import collector
from fastsearch._core.idastar.solver import RestartingSolver
from fastsearch._core.puzzles.optimal.stages import policy_for
from fastsearch._model import patience
from fastsearch._model.outcomes import assembled


@pytest.fixture
def impatient(monkeypatch):
    """The first warning is collected, and answered with Ctrl-C."""
    monkeypatch.setattr(patience, "PUT_OFF_SECONDS", 0.05)
    monkeypatch.setattr(patience, "WARNING_SECONDS", 0.5)
    seen = []

    def show(warning, *_):
        if warning.rows == range(3, 4) and not seen:
            seen.append(warning)
            _thread.interrupt_main()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with warnings.catch_warnings():
        warnings.simplefilter("always", patience.SlowRowWarning)
        warnings.showwarning = show
        yield seen
    signal.signal(signal.SIGINT, before)


def partial_of(solve, *arguments, **options):
    gc.disable()  # Hypothesis has a callback there, in which Ctrl-C would be lost
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            solve(*arguments, **options)
    finally:
        gc.enable()
    return caught.value.partial


@pytest.mark.parametrize(
    ("count", "options"),
    [
        (40, {"workers": 1}),
        (600, {"workers": 2}),
        (6, {"workers": 2}),
        (40, {"workers": 1, "algorithm": "idastar", "paths": False}),
    ],
)
def test_a_hard_board_is_named_and_holds_up_no_other(fs, impatient, count, options):
    puzzle = fs.Puzzle(6)
    boards = puzzle.random(count, seed=1, depth=4)
    expected = puzzle.solve_batch(boards, **options)
    boards[3] = puzzle.random(1, seed=1)[0]
    partial = partial_of(puzzle.solve_batch, boards, **options)
    assert all(word in str(impatient[0]) for word in ("row 3 ", "timeout", "quick"))
    assert (partial[3].status.name, partial[3].reason[:11]) == ("LIMIT", "interrupted")
    others = np.arange(count) != 3
    assert answers(partial[others]) == answers(expected[others])


def test_a_search_without_end_holds_up_no_other(fs, impatient):
    onward = fs.Problem(lambda number: [(number + 1, 1)])
    partial = partial_of(onward.solve_batch, [0, 1, 2, 9, 4], 5)
    np.testing.assert_equal(partial.cost, [5, 4, 3, np.nan, 1])
    assert "quick" not in str(impatient[0])


def test_a_row_that_was_put_off_gets_the_same_answer(monkeypatch):
    puzzle = fastsearch.Puzzle(4)
    boards = puzzle.random(6, seed=1, depth=12)
    boards[1::3] = puzzle.random(2, seed=1, depth=48)
    options = {"algorithm": "idastar", "heuristic": "hamming", "max_expansions": 6_000_000}
    expected = list(puzzle.solve_batch(boards, **options))
    monkeypatch.setattr(patience.Patience, "seconds", 0.0)
    assert list(puzzle.solve_batch(boards, **options)) == expected


def test_a_board_that_restarts_for_tables_does_not_get_its_time_again(monkeypatch):
    timeouts, real = [], RestartingSolver.solve

    def solve(self, board, options, **others):
        timeouts.append(options.timeout)
        return real(self, board, options, **others)

    monkeypatch.setattr(RestartingSolver, "solve", solve)
    policy_for.cache_clear()
    puzzle = fastsearch.Puzzle(4, "blank-first")
    batch = puzzle.solve_batch(["13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6"], timeout=60, workers=1)
    assert batch.cost.tolist() == [55]
    assert 0 < timeouts[0] < 60


@pytest.mark.parametrize("count", [12, 700])
@pytest.mark.parametrize("kind", [0, 2, 4])
def test_every_row_before_ctrl_c_is_kept(fs, kind, count):
    space, *ends = tasks(fs, count)[kind]
    calls, fatal = 0, -1

    def heuristic(state):
        nonlocal calls
        calls += 1
        if calls == fatal:
            raise KeyboardInterrupt
        return 0

    options = {"heuristic": heuristic, "max_expansions": 30}
    whole = space.solve_batch(*ends, **options)
    calls, fatal = 0, calls // 2
    partial = pickle.loads(pickle.dumps(partial_of(space.solve_batch, *ends, **options)))
    stopped = [str(result.reason).startswith("interrupted") for result in partial]
    done = stopped.index(True)
    assert (len(partial), done > 0, all(stopped[done:])) == (count, True, True)
    assert list(partial[:done]) == list(whole[:done])


@pytest.mark.parametrize("kind", range(4))
def test_ctrl_c_while_paths_are_joined(monkeypatch, kind):
    space, *ends = tasks(fastsearch, 40_000)[kind]
    whole, real, left = space.solve_batch(*ends, workers=1), collector.PathCollector._append, [1]

    def append(self, end, paths):
        if self._rows and self._batch.count == 40_000 and left:
            left.pop()
            self._batch.sum_lengths(self._rows, end)
            raise KeyboardInterrupt
        real(self, end, paths)

    monkeypatch.setattr(collector.PathCollector, "_append", append)
    partial = partial_of(space.solve_batch, *ends, workers=1)
    done = np.flatnonzero(partial.status != fastsearch.Status.LIMIT)
    assert 0 < len(done) < 40_000
    assert answers(partial[done[::20]]) == answers(whole[done[::20]])


def test_a_callback_never_takes_unfinished_rows_for_answers(monkeypatch):
    puzzle, answered = fastsearch.Puzzle(), []

    def interrupt(*_):
        raise KeyboardInterrupt

    def successors(state):
        answered.append(puzzle.best_moves("123456708"))
        return []

    monkeypatch.setattr("fastsearch._core.pool.Pool._solve_whole", interrupt)
    assert partial_of(fastsearch.Problem(successors).solve_batch, [0], 1).status.tolist() == [2]
    assert answered == []


def test_runs_of_rows_are_joined_with_their_gaps():
    puzzle = fastsearch.Puzzle()
    boards = puzzle.random(6, seed=1).reshape(6, 9)
    options, _ = puzzle._plan({}, batch=True)
    parts = {at: puzzle._solve_here(boards[at : at + 1], options) for at in (4, 1)}
    whole = assembled(parts, boards, paths=True)
    assert whole.ending.tolist() == [8, 0, 8, 8, 0, 8]
    assert np.diff(whole.offsets).tolist() == whole.cost.tolist()
    assert whole.steps.tolist() == [*parts[1].steps, *parts[4].steps]
