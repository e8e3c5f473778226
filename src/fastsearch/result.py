"""What one search found."""

import math
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Protocol

from numpy.typing import NDArray

from fastsearch.engine import Ending, Outcome
from fastsearch.options import Options

if TYPE_CHECKING:
    from fastsearch.trace import Trace


class Status(IntEnum):
    SOLVED = 0
    UNREACHABLE = 1  # proved
    LIMIT = 2
    STUCK = 3  # hill climbing or a beam gave up


STATUS_OF_ENDING = (
    Status.SOLVED,
    Status.UNREACHABLE,
    Status.UNREACHABLE,
    Status.STUCK,
    *[Status.LIMIT] * 4,
)

COST_OF_STATUS = (0.0, math.inf, math.nan, math.nan)
"""The cost of a search that found no path."""


class Notation(Protocol):
    """Turns an engine's steps into the user's states. It is small enough to pickle."""

    def state(self, state: Any) -> Any: ...

    def path(self, start: Any, steps: Any) -> list[Any]:
        """`start` is None where a batch has not kept it."""

    def states(self, steps: NDArray[Any]) -> NDArray[Any]: ...

    def moves(self, steps: Any) -> str | None: ...

    def why_ruled_out(self, start: Any) -> str: ...


class Result:
    """The answer to one search.

    Attributes:
        status: `SOLVED`, `UNREACHABLE`, `LIMIT` or `STUCK`.
        cost: Summed along the path; `inf` if unreachable; `nan` if undecided.
        optimal: True if the path is proved to be a shortest one, and otherwise None.
        expanded: How many nodes had their successors produced.
        generated: The start, plus every successor produced.
        largest_open: The most nodes that OPEN held after a step or, when deepening, the
            longest path. It is 0 in a batch, and where `auto` does without OPEN.
        reason: Why it is not solved, or None.
        trace: Every step of the search, if `trace=True` was passed.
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
        "optimal",
        "reason",
        "status",
        "trace",
    )

    def __init__(
        self, outcome: Outcome, start: Any, notation: Notation, options: Options, proved: bool
    ) -> None:
        ending, cost, expanded, generated, steps, closest, largest_open, record = outcome
        solved = ending == 0
        self.status: Status = STATUS_OF_ENDING[ending]
        self.cost: float = cost if solved else COST_OF_STATUS[self.status]
        self.optimal: bool | None = True if solved and proved else None
        self.expanded: int = expanded
        self.generated: int = generated
        self.largest_open: int = largest_open
        self.reason: str | None = None if solved else _reason(ending, start, notation, options)
        self.trace: Trace | None = None
        if options.trace:
            from fastsearch import trace

            self.trace = trace.Trace(record, solved, notation, options)
        self._notation = notation
        self._start = start
        self._steps = steps if solved else None
        self._closest = closest if self.status >= Status.LIMIT else None
        self._path: list[Any] | None = None

    @property
    def solved(self) -> bool:
        return self.status is Status.SOLVED

    @property
    def path(self) -> list[Any] | None:
        """The states from the start to the goal, or None. A board is a flat tuple."""
        if self._path is None and self._steps is not None:
            self._path = self._notation.path(self._start, self._steps)
        return self._path

    @property
    def moves(self) -> str | None:
        """On a puzzle, the ways that the blank goes, as letters from `ULRD`. Otherwise None."""
        return None if self._steps is None else self._notation.moves(self._steps)

    @property
    def closest(self) -> list[Any] | None:
        """Where a search with a heuristic gave up: the path to the lowest-h node that it took."""
        return None if self._closest is None else self._notation.path(self._start, self._closest)

    def _facts(self) -> tuple[object, ...]:
        cost = self.cost if self.solved else None
        counts = self.expanded, self.generated
        return self.status, self.reason, cost, self.optimal, counts, self.path, self.closest

    def __eq__(self, other: object) -> bool:
        return self._facts() == other._facts() if isinstance(other, Result) else NotImplemented

    def __repr__(self) -> str:
        facts: dict[str, object] = {"reason": self.reason}
        if self.solved:
            facts = {"cost": self.cost, "moves": self.moves, "optimal": self.optimal}
        facts |= {"expanded": self.expanded, "generated": self.generated}
        shown = ", ".join(f"{name}={value!r}" for name, value in facts.items() if value is not None)
        return f"Result({self.status.name}, {shown})"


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
    return f"max_memory={options.max_memory} was reached, or the system had no more to give"
