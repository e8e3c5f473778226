"""Permutation puzzles: cubes, pancakes, rings and any other that a few permutations define."""

import math
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from functools import reduce
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.algorithms import TRAITS
from fastsearch._model.engine import Boards, Ending, Outcome, Outcomes, RowSolver, Settled
from fastsearch._model.heuristics import BatchedHeuristic
from fastsearch._model.option_help import lists_options
from fastsearch._model.options import (
    BatchOptions,
    Heuristic,
    Options,
    SolveOptions,
    Vocabulary,
    checked_flag,
    checked_integer,
    checked_options,
    proves_optimal,
)
from fastsearch._model.values import checked_estimate, show
from fastsearch._results.batch import BatchResult
from fastsearch._results.distances import Lookup
from fastsearch._results.notation import Notation
from fastsearch._results.result import Result
from fastsearch._runtime.interrupts import keeps_finished_rows
from fastsearch._runtime.locks import cached_property
from fastsearch._runtime.pickling import Fields, stored_as
from fastsearch._spaces.groups import Invariants
from fastsearch._spaces.labels import Labels, checked_moves, in_order
from fastsearch._spaces.lookups import RowLookup
from fastsearch._spaces.space import Space

State = Sequence[Hashable] | NDArray[Any]


class Permutations(Space[RowSolver]):
    """A puzzle whose moves permute up to 256 places. Each move costs 1.

    A state is a sequence with a label for each place. Labels are any hashable values, and may
    repeat, as colours do. In a string, each character is a label.

    Args:
        moves: A name and a permutation for each. `p` turns the state `s` into `[s[i] for i in p]`.
        goal: A state, or a `set` of them.
        inverses: Add each move's inverse, named with a `'`, unless it is among the moves.

    >>> ring = fs.Permutations({"turn": [1, 2, 3, 0], "swap": [1, 0, 2, 3]}, "abcd")
    >>> ring.solve("cadb").moves
    ['turn', 'swap', 'turn']
    """

    _vocabulary = Vocabulary("permutation puzzle", heuristics=("hamming", "zero"))

    def __init__(
        self,
        moves: Mapping[str, Sequence[int] | NDArray[Any]],
        goal: State | Set[Any],
        inverses: bool = True,
    ) -> None:
        named = checked_moves(moves, checked_flag("inverses", inverses))
        self._moves = np.array(list(map(list, named.values())), np.uint8)
        self._has_goal_set = isinstance(goal, Set)
        # Sorted, so that the bytes do not depend on how strings hash in this process.
        goals = sorted(goal, key=repr) if isinstance(goal, Set) else [goal]
        what = "each goal in the set" if self._has_goal_set else "the goal"
        if not goals:
            raise ValueError("the set of goals is empty")
        listed = [in_order(state, what, "labels") for state in goals]
        self._labels = Labels(listed, self._moves.shape[1])
        self._goals = self._array(
            self._labels.row(given if isinstance(given, str) else labels, what)
            for given, labels in zip(goals, listed, strict=True)
        )
        self._notation = _Notation(list(named), self._moves, self._goals, self._labels)

    @property
    def goal(self) -> Any:
        """The goal as a tuple, or a set of tuples if it was given as a set.

        >>> fs.Permutations({"turn": [1, 2, 0]}, "abc").goal
        ('a', 'b', 'c')
        """
        goals = self._states_of(self._goals)
        return set(goals) if self._has_goal_set else goals[0]

    @property
    def moves(self) -> dict[str, tuple[int, ...]]:
        """Every move, added inverses too, in the order that searches try them.

        >>> fs.Permutations({"turn": [1, 2, 0]}, "abc").moves
        {'turn': (1, 2, 0), "turn'": (2, 0, 1)}
        """
        return dict(zip(self._notation.names, map(tuple, self._moves.tolist()), strict=True))

    def __repr__(self) -> str:
        return f"Permutations({self._labels.places} places, moves={show(self._notation.names)})"

    @lists_options
    def solve(self, state: State, **options: Unpack[SolveOptions]) -> Result:
        """Solve one state: by default, with the first shortest solution in the order of the moves.

        Args:
            state: A label for each place.

        Returns:
            The `Result`, whose `moves` is a list of names.

        >>> pancakes = fs.Permutations({"2": [1, 0, 2], "3": [2, 1, 0]}, [1, 2, 3])
        >>> pancakes.solve([1, 3, 2]).moves
        ['2', '3', '2']
        """
        row = self._labels.row(state)
        plan, proved = self._plan(options, batch=False)
        deadline = time.monotonic() + plan.timeout
        if self._notation.invariants.ruled_out(self._array([row]), deadline):
            outcome = Outcome(Ending.RULED_OUT)
        else:
            rest = max(deadline - time.monotonic(), 0)
            attempt = plan if rest == math.inf else plan._replace(timeout=rest)
            outcome = self._solver.solve(row, attempt)
        return Result(outcome, row, self._notation, plan, proved)

    @lists_options
    @keeps_finished_rows
    def solve_batch(
        self, states: Iterable[State] | NDArray[Any], **options: Unpack[BatchOptions]
    ) -> BatchResult:
        """Solve many states, on all cores. They share the tables that `auto` builds.

        Args:
            states: An array of shape (n, places), or any iterable of states.

        Returns:
            The `BatchResult`, in input order. Its `move_codes` are positions in `moves`.

        >>> ring = fs.Permutations({"turn": [1, 2, 0]}, "abc")
        >>> ring.solve_batch(["cab", "bca", "bac"]).moves
        [['turn'], ["turn'"], None]
        """
        plan, proved = self._plan(options, batch=True)
        rows = self._labels.rows(states)
        return BatchResult(self._run_batch(rows, plan), self._notation, plan, proved, rows)

    def apply(self, state: State, moves: str | Iterable[str | int]) -> tuple[Any, ...]:
        """Make some moves.

        Args:
            state: A label for each place.
            moves: Their names, in a list or in a string with spaces between; or their codes, as in
                `move_codes`.

        Returns:
            The state after them, as a tuple.

        >>> fs.Permutations({"turn": [1, 2, 0]}, "abc").apply("abc", "turn turn")
        ('c', 'a', 'b')
        """
        code_of = {name: code for code, name in enumerate(self._notation.names)}
        if isinstance(moves, str):
            moves = [moves] if moves in code_of else moves.split()
        start, names = self._labels.row(state), in_order(moves, "moves", "names")
        known: dict[Any, int] = code_of | {code: code for code in code_of.values()}
        for number, name in enumerate(names, 1):
            if not (isinstance(name, str | np.integer) or type(name) is int) or name not in known:
                raise ValueError(f"move {number} is {show(name)}, not one of {show(list(code_of))}")
        return tuple(self._notation.path(start, map(known.get, names))[-1])

    def random(self, count: int, *, seed: int | None = None, steps: int = 100) -> NDArray[Any]:
        """Scramble the goal by random walks. A walk may undo its own moves.

        Args:
            count: How many states to make.
            seed: The same seed gives the same states.
            steps: The moves in each walk, and so the most that a solution needs if every move
                has its inverse. On some puzzles, such as a cube with only quarter turns, every
                solution then has the parity of `steps`: draw with an odd number too.

        Returns:
            An array (count, places) of labels: uint8 if they are integers from 0 to 255, and
            otherwise objects.

        >>> fs.Permutations({"swap": [1, 0, 2]}, [7, 8, 9]).random(2, steps=3).tolist()
        [[8, 7, 9], [8, 7, 9]]
        """
        count, steps = checked_integer("count", count, 0), checked_integer("steps", steps, 0)
        draw = np.random.default_rng(seed)
        rows = self._goals[draw.integers(len(self._goals), size=count)]
        for begin in range(0, count, 4096):  # which stay in the cache
            block = rows[begin : begin + 4096]
            firsts = np.arange(0, block.size, block.shape[1])[:, None]
            for _ in range(steps):
                moves = self._moves[draw.integers(len(self._moves), size=len(block))]
                block[:] = block.take(firsts + moves)
        return self._labels.array(rows)

    def _description(self) -> tuple[Boards, Boards]:
        return self._moves, self._goals

    def _plan(self, given: Any, batch: bool) -> tuple[Options, bool]:
        """The options for the engine, and whether they prove a solution optimal."""
        options = checked_options(given, self._vocabulary, batch)
        is_named = not callable(options.heuristic)
        if isinstance(options.heuristic, BatchedHeuristic):
            function = BatchedHeuristic(options.heuristic.function, self._labels.packed)
            options = options._replace(heuristic=function)
        elif not is_named and not self._labels.are_bytes:
            options = options._replace(heuristic=_ByLabels(options.heuristic, self._labels))
        elif is_named and options.heuristic != "zero":
            # Counted in moves, it never overestimates. Where only the order of h matters, the
            # plain count tells more states apart.
            scale = 1 if TRAITS[options.algorithm].goes_by == "h" else self._most_moved
            options = options._replace(heuristic="hamming", scale=scale)
        return options, proves_optimal(options, is_named, uniform=True)

    @property
    def _most_moved(self) -> int:
        """The most places that one move changes."""
        return max(int((self._moves != np.arange(self._labels.places)).sum(axis=1).max()), 1)

    def _estimates(self, heuristic: Heuristic | None, rows: Boards) -> NDArray[np.float64]:
        """The values that A* would use."""
        options, _ = self._plan({"algorithm": "astar", "heuristic": heuristic}, batch=False)
        if isinstance(function := options.heuristic, BatchedHeuristic):
            return function.estimate_many(rows)
        if callable(function):
            states = map(tuple, rows.tolist())
            return np.array([checked_estimate(function(state), state) for state in states])
        misplaced = reduce(np.minimum, ((rows != goal).sum(axis=1) for goal in self._goals))
        return np.ceil(misplaced / options.scale) if function == "hamming" else np.zeros(len(rows))

    def _solve_here(self, queries: Boards, options: Options) -> Outcomes:
        ruled_out = self._notation.invariants.ruled_out(queries, time.monotonic() + options.timeout)
        if ruled_out:  # a goal takes their places, so that the other rows keep their numbers
            queries = queries.copy()
            queries[ruled_out] = self._goals[0]
        outcomes = self._solver.solve_batch(queries, options)
        outcomes.ending[ruled_out] = Ending.RULED_OUT
        outcomes.expanded[ruled_out] = outcomes.generated[ruled_out] = 0
        return outcomes

    def _settle(self, start: Any, reverse: bool, options: Options) -> tuple[Settled, Lookup]:
        starts = sorted(set(map(self._row_of, start if isinstance(start, Set) else [start])))
        settled = self._solver.distances(self._array(starts), reverse, options)
        return settled, RowLookup(self, settled.states, reverse)

    def _array(self, rows: Iterable[bytes]) -> Boards:
        return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, self._labels.places)

    def _row_of(self, state: Any) -> bytes:
        return self._labels.row(state)

    def _states_of(self, rows: Boards) -> list[Any]:
        return self._labels.states(rows)

    def _neighbors(self, rows: Boards, reverse: bool) -> tuple[NDArray[np.intp], Boards]:
        moves = self._moves.argsort() if reverse else self._moves
        return np.arange(len(rows)).repeat(len(moves)), rows[:, moves].reshape(-1, rows.shape[1])


@stored_as("permutation moves")
class _Notation(Notation):
    """An engine's steps are positions in `names`."""

    steps_are_moves = needs_start = True

    def __init__(self, names: list[str], moves: Boards, goals: Boards, labels: Labels) -> None:
        self.names, self._moves, self._goals, self._labels = names, moves, goals, labels

    @cached_property
    def invariants(self) -> Invariants:
        return Invariants(self._moves, self._goals)

    def __getstate__(self) -> Fields:
        return {name: part for name, part in vars(self).copy().items() if name != "invariants"}

    def state(self, state: Any) -> Any:
        return self._labels.state(state)

    def path(self, start: bytes, steps: Any) -> list[Any]:
        row, path = bytes(start), [self.state(start)]
        for code in steps:
            row = self._moves[code].tobytes().translate(row.ljust(256))
            path.append(self._labels.state(row))
        return path

    def moves(self, steps: Any) -> list[str]:
        return [self.names[code] for code in steps]

    def moves_of_each(self, steps: NDArray[Any], offsets: NDArray[Any]) -> list[Any]:
        names, ends = self.moves(steps.tolist()), offsets.tolist()
        return list(map(names.__getitem__, map(slice, ends, ends[1:])))

    def why_ruled_out(self, start: Any) -> str:
        if self.invariants.fills_orbits(start):
            return "the state's labels are in an order that the moves cannot turn into the goal's"
        if sorted(start) in np.sort(self._goals).tolist():
            return "the state has a label in a place from which no moves take it to the goal's"
        return "the state does not have as many of each label as the goal"


class _ByLabels:
    """The user's heuristic, as a function of a state's bytes."""

    def __init__(self, heuristic: Callable[[Any], float], labels: Labels) -> None:
        self._heuristic, self._labels = heuristic, labels

    def __call__(self, row: Iterable[int]) -> float:
        state = self._labels.state(row)
        return checked_estimate(self._heuristic(state), state)
