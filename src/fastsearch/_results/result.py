"""What one search found."""

import math
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from fastsearch._model.algorithms import KEEP_INCUMBENT, TRAITS
from fastsearch._model.engine import Ending, Outcome, Record
from fastsearch._model.options import Options, proved_bound
from fastsearch._model.values import show
from fastsearch._results.notation import STATES, Notation, Walk
from fastsearch._results.text import number, shortened
from fastsearch._runtime.pickling import Fields, Stored, public_in

if TYPE_CHECKING:
    from fastsearch._results.trace import Trace


@public_in("fastsearch")
class Status(IntEnum):
    """How a search ended.

    Attributes:
        SOLVED: It found a path.
        UNREACHABLE: It proved that there is none.
        LIMIT: A limit such as `timeout` ended it first.
        STUCK: Hill climbing or a beam gave up.

    >>> fs.solve("1 2/0 3").status is fs.Status.SOLVED
    True
    """

    SOLVED = 0
    UNREACHABLE = 1
    LIMIT = 2
    STUCK = 3


STATUS_OF_ENDING = (
    Status.SOLVED,
    Status.UNREACHABLE,
    Status.UNREACHABLE,
    Status.STUCK,
    *[Status.LIMIT] * 5,
)

COST_OF_STATUS = (0.0, math.inf, math.nan, math.nan)
"""The cost of a search that found no path."""


@public_in("fastsearch")
class Result(Stored):
    """The answer to one search.

    Attributes:
        status: `SOLVED`, `UNREACHABLE`, `LIMIT` or `STUCK`.
        cost: Summed along the path; `inf` if unreachable; `nan` if undecided.
        optimal: True if the path is proved to be a shortest one, and otherwise None.
        lower_bound: What the search has proved about the least cost: `cost` itself if `optimal`.
            After `anytime` and `branch-and-bound` it rests on the heuristic's not overestimating.
        expanded: How many nodes had their successors produced.
        generated: The start, plus every successor produced.
        largest_open: The most nodes that OPEN held after a step or, when deepening, the
            longest path. It is 0 in a batch, and where `auto` does without OPEN.
        reason: Why it is not solved, or None.
        trace: Every step of the search, if `trace=True` was passed.

    >>> result = fs.solve("0 1/3 2")
    >>> result.status.name, result.cost, result.optimal
    ('SOLVED', 2.0, True)
    """

    __slots__ = (
        "_closest",
        "_notation",
        "_path",
        "_start",
        "_steps",
        "cost",
        "expanded",
        "generated",
        "largest_open",
        "lower_bound",
        "optimal",
        "reason",
        "status",
        "trace",
    )

    def __init__(
        self, outcome: Outcome, start: Any, notation: Notation, options: Options, proved: bool
    ) -> None:
        ending, cost, expanded, generated, steps, closest, largest_open, record, bound = outcome
        self.status: Status = STATUS_OF_ENDING[ending]
        self.expanded: int = expanded
        self.generated: int = generated
        self.largest_open: int = largest_open
        self._notation = notation
        self._start = start
        self._path: list[Any] | None = None
        if not ending:
            self.cost: float = cost
            if options.algorithm in KEEP_INCUMBENT and bound < math.inf:
                proved = False  # a limit has cut it short
            self.optimal: bool | None = True if proved else None
            self.lower_bound: float = cost if proved else proved_bound(options, bound, cost)
            self.reason: str | None = None
            self._steps, self._closest = steps, None
        else:
            self.cost, self.optimal = COST_OF_STATUS[self.status], None
            self.lower_bound = _bound_without_path(ending, bound, options)
            self.reason = _reason(ending, start, notation, options)
            self._steps, self._closest = None, closest if ending >= Ending.STUCK else None
        self.trace: Trace | None = None
        if options.trace:
            self.trace = _trace(record, not ending, notation, options)

    @property
    def solved(self) -> bool:
        """Whether a path was found. The result itself is true just then.

        >>> fs.solve("1 2/0 3").solved, fs.solve("2 1/0 3").solved
        (True, False)
        """
        return self.status is Status.SOLVED

    @property
    def path(self) -> list[Any] | None:
        """The states from the start to the goal, or None. A board is a flat tuple.

        >>> fs.solve("1 2/0 3").path
        [(1, 2, 0, 3), (1, 2, 3, 0)]
        """
        if self._path is None and self._steps is not None:
            self._path = self._notation.path(self._start, self._steps)
        return self._path

    @property
    def moves(self) -> Any:
        """The moves of the path. None if there is no path, or if moves have no names.

        On a sliding puzzle they are the ways that the blank goes, as a string of `ULRD`.
        Elsewhere they are a list: on a `Problem`, of the moves that its successors name.

        >>> fs.solve("0 1/3 2").moves
        'RD'
        """
        return None if self._steps is None else self._notation.moves(self._steps)

    @property
    def closest(self) -> list[Any] | None:
        """Where a search with a heuristic gave up: the path to the lowest-h node that it took.

        >>> fs.solve("0 1/3 2", max_expansions=1).closest
        [(0, 1, 3, 2), (1, 0, 3, 2)]
        """
        return None if self._closest is None else self._notation.path(self._start, self._closest)

    def _facts(self) -> tuple[object, ...]:
        cost = self.cost if self.solved else None
        counts = self.expanded, self.generated
        return self.status, self.reason, cost, self.optimal, counts, self.path, self.closest

    def __bool__(self) -> bool:
        return self.solved

    def __eq__(self, other: object) -> bool:
        return self._facts() == other._facts() if isinstance(other, Result) else NotImplemented

    def _stored_fields(self) -> Fields:
        slots = {name: getattr(self, name) for name in Result.__slots__} | {"_path": None}
        if not self._notation.steps_are_moves and self.moves is None:
            # A graph's notation holds all its labels, and a result needs only those on its path.
            slots |= {"_notation": STATES, "_steps": self.path, "_closest": self.closest}
        return slots

    def _restore(self, fields: Fields) -> None:
        is_proved = fields["optimal"] or fields["status"] is Status.UNREACHABLE
        self.lower_bound = fields["cost"] if is_proved else 0.0  # version 0.1.0 stored none
        super()._restore(fields)

    def _repr_html_(self) -> str:
        from fastsearch._results.display import result_html

        facts = [self.reason or f"cost {number(self.cost)}"]
        facts += ["optimal"] if self.optimal else []
        facts += [f"{self.expanded:,} expanded", f"{self.generated:,} generated"]
        return result_html(self.status.name, facts, _walk(self), "" if self else "closest: ")

    def __repr__(self) -> str:
        facts: dict[str, object] = {"reason": self.reason}
        if self.solved:
            moves = self.moves and shortened(self.moves)
            facts = {"cost": self.cost, "moves": moves, "optimal": self.optimal}
        facts |= {"expanded": self.expanded, "generated": self.generated}
        shown = ", ".join(f"{name}={value!r}" for name, value in facts.items() if value is not None)
        return f"Result({self.status.name}, {shown})"


def checked_result(result: object) -> Result:
    if not isinstance(result, Result):
        raise TypeError(f"this takes the Result of one search, not {show(result)}")
    return result


def walk_to_draw(result: Result) -> Walk:
    """The path of a solution or, where the search gave up, that of `closest`."""
    if (walk := _walk(checked_result(result))).steps is None:
        why = result.reason or "it was solved with paths=False"
        raise ValueError(f"the result has no boards to draw: {why}")
    return walk


def _walk(result: Result) -> Walk:
    return Walk(result._notation, result._start, result._steps if result else result._closest)


def _trace(record: Record | None, solved: bool, notation: Notation, options: Options) -> "Trace":
    from fastsearch._results.history import History
    from fastsearch._results.trace import Trace

    return Trace(History(record, solved, notation, options))


def _bound_without_path(ending: int, bound: float, options: Options) -> float:
    if STATUS_OF_ENDING[ending] is Status.UNREACHABLE:
        return math.inf
    if ending == Ending.MAX_COST and TRAITS[options.algorithm].is_complete:
        bound = math.inf
    return proved_bound(options, bound, math.inf)


def _reason(ending: int, start: Any, notation: Notation, options: Options) -> str:
    match ending:
        case Ending.RULED_OUT:
            return notation.why_ruled_out(start)
        case Ending.EXHAUSTED:
            return "no path leads from the start to the goal"
        case Ending.STUCK if options.algorithm == "beam":
            return "the beam has no new state to go to; a wider one may find a path"
        case Ending.STUCK:
            return "no successor has a lower h; greedy can leave such a spot"
        case Ending.MAX_EXPANSIONS:
            return f"max_expansions={options.max_expansions} was reached"
        case Ending.MAX_COST:
            return f"max_cost={options.max_cost:.15g} was passed before a path was found"
        case Ending.TIMEOUT:
            return f"timeout={options.timeout:g} ran out"
        case Ending.INTERRUPTED:
            return "interrupted before this search had ended"
    return f"max_memory={options.max_memory} was reached, or the system had no more to give"
