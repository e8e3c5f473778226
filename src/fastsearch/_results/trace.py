"""The steps of a search. Only events are stored, and each list is made when it is asked for."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple, overload

from fastsearch._model.options import checked_flag, checked_integer
from fastsearch._model.values import show
from fastsearch._results.history import History
from fastsearch._results.tabular import MAX_ROWS, TEXT_WIDTH, Table, Tabular
from fastsearch._results.trace_table import trace_table
from fastsearch._runtime.pickling import Fields, Stored, public_in

MAX_LISTED = 20_000_000
"""The most states that the lists of `Trace.rows` may hold in all."""


@public_in("fastsearch.explain")
class Entry(NamedTuple):
    """A state as it entered OPEN. `f` is what the algorithm goes by: h, g, g + h or the depth.

    >>> fs.solve("0 1/3 2", trace=True).trace[0].open_entries[0].parent
    (0, 1, 3, 2)
    """

    state: Any
    g: float
    h: float
    f: float
    parent: Any  # a state


@public_in("fastsearch.explain")
class Step(Stored):
    """One node taken, and the lists as they stand afterwards. They are plain lists of states.

    `idastar` and `dfid` have a `bound`, and None for whatever concerns OPEN and CLOSED.

    Attributes:
        number: Its place in the trace, from 1.

    >>> step = fs.solve("0 1/3 2", trace=True).trace[0]
    >>> step.number, step.node
    (1, (0, 1, 3, 2))
    """

    __slots__ = ("_history", "_node", "number")

    def __init__(self, history: History, number: int) -> None:
        self._history = history
        self._node: int = history.taken.item(number - 1)
        self.number = number

    @property
    def node(self) -> Any:
        """The state taken.

        >>> fs.solve("0 1/3 2", trace=True).trace[0].node
        (0, 1, 3, 2)
        """
        return self._history.state(self._node)

    @property
    def g(self) -> float:
        """The cost from the start to `node`.

        >>> fs.solve("0 1/3 2", trace=True).trace[1].g
        1.0
        """
        return float(self._history.g[self._node])

    @property
    def h(self) -> float:
        """The heuristic's value for `node`; 0 if the algorithm has none.

        >>> fs.solve("0 1/3 2", trace=True).trace[0].h
        2.0
        """
        return float(self._history.h[self._node])

    @property
    def f(self) -> float:
        """What the algorithm goes by: h, g, g + weight * h or the depth.

        >>> fs.solve("0 1/3 2", trace=True).trace[0].f
        2.0
        """
        return float(self._history.f[self._node])

    @property
    def is_goal(self) -> bool:
        """Whether `node` is the goal found or, for `anytime`, one that was the best so far.

        >>> fs.solve("0 1/3 2", trace=True).trace[-1].is_goal
        True
        """
        return self.number in self._history.goal_steps

    @property
    def path(self) -> list[Any]:
        """The states from the start to `node`.

        >>> fs.solve("0 1/3 2", trace=True).trace[1].path
        [(0, 1, 3, 2), (1, 0, 3, 2)]
        """
        return self._history.states(self._history.path(self.number))

    @property
    def bound(self) -> float | None:
        """For `idastar` and `dfid`, the bound of this iteration. Otherwise None.

        >>> fs.solve("0 1/3 2", algorithm="idastar", trace=True).trace[0].bound
        2.0
        """
        return float(self._history.keys[0, self._node]) if self._history.deepens else None

    @property
    def successors(self) -> list[Any] | None:
        """Those that entered OPEN, in the order that they were produced.

        >>> fs.solve("0 1/3 2", trace=True).trace[0].successors
        [(1, 0, 3, 2), (3, 1, 0, 2)]
        """
        return self._states(History.successors)

    @property
    def open(self) -> list[Any] | None:
        """The states in OPEN, in the order that they would be taken.

        >>> fs.solve("0 1/3 2", trace=True).trace[1].open
        [(1, 2, 3, 0), (3, 1, 0, 2)]
        """
        return self._states(History.open)

    @property
    def closed(self) -> list[Any] | None:
        """The states taken, in order, less any that has been reopened since.

        >>> fs.solve("0 1/3 2", trace=True).trace[0].closed
        [(0, 1, 3, 2)]
        """
        return self._states(History.closed)

    @property
    def successor_entries(self) -> list[Entry] | None:
        """`successors`, each with its g, h, f and parent.

        >>> fs.solve("0 1/3 2", trace=True).trace[0].successor_entries[0]
        Entry(state=(1, 0, 3, 2), g=1.0, h=1.0, f=2.0, parent=(0, 1, 3, 2))
        """
        return self._entries(History.successors)

    @property
    def open_entries(self) -> list[Entry] | None:
        """`open`, each with its g, h, f and parent.

        >>> [entry.f for entry in fs.solve("0 1/3 2", trace=True).trace[0].open_entries]
        [2.0, 4.0]
        """
        return self._entries(History.open)

    @property
    def reparented(self) -> list[Any] | None:
        """The successors that were in OPEN, and now have a cheaper route through `node`.

        >>> graph = fs.Graph.from_edges([(1, 3, 5), (1, 2, 1), (2, 3, 1), (3, 4, 9)], directed=True)
        >>> graph.solve(1, 4, trace=True).trace[1].reparented
        [3]
        """
        return self._states(History.reparented)

    @property
    def reopened(self) -> list[Any] | None:
        """The successors that a cheaper route has brought back from CLOSED.

        >>> graph = fs.Graph.from_edges([(1, 3, 5), (1, 2, 1), (2, 3, 1), (3, 4, 9)], directed=True)
        >>> graph.solve(1, 4, heuristic={1: 0, 2: 9, 3: 0, 4: 0}, trace=True).trace[2].reopened
        [3]
        """
        return self._states(History.reopened)

    @property
    def dropped(self) -> list[Any] | None:
        """What a beam or a hill climb cut from the next layer, at the last step of this one.

        >>> fs.solve("0 1/3 2", algorithm="beam", width=1, trace=True).trace[0].dropped
        [(3, 1, 0, 2)]
        """
        return self._states(History.dropped)

    def _stored_fields(self) -> Fields:
        return {name: getattr(self, name) for name in Step.__slots__}

    def _states(self, find: Callable[[History, int], Any]) -> list[Any] | None:
        history = self._history
        return None if history.deepens else history.states(find(history, self.number))

    def _entries(self, find: Callable[[History, int], Any]) -> list[Entry] | None:
        history = self._history
        if history.deepens:
            return None
        nodes = find(history, self.number)
        values = (column[nodes].tolist() for column in (history.g, history.h, history.f))
        return list(
            map(Entry, history.states(nodes), *values, history.states(history.parents[nodes]))
        )

    def _lists(self) -> dict[str, Any]:
        if self._history.deepens:
            return {"path": self.path}
        return {"successors": self.successors, "open": self.open, "closed": self.closed}

    def _facts(self) -> tuple[object, ...]:
        return self.number, self.node, self.g, self.h, self.f, self.bound, self._lists()

    def __eq__(self, other: object) -> bool:
        return self._facts() == other._facts() if isinstance(other, Step) else NotImplemented

    def __repr__(self) -> str:
        bound = {"bound": self.bound} if self._history.deepens else {}
        facts = {"node": self.node, **bound, **self._lists()}
        shown = ", ".join(f"{name}={show(value)}" for name, value in facts.items())
        return f"Step({self.number}, {shown})"


@public_in("fastsearch.explain")
class Trace(Stored, Tabular, Sequence[Step]):
    """A `Step` for each node that a search took, the goal included. Print it for a table.

    `trace[0]` is step 1. Step 0, in which OPEN holds just the start, is only printed.

    >>> fs.solve("0 1/3 2", trace=True).trace
    Trace(astar, 3 steps)
    """

    def __init__(self, history: History) -> None:
        self._history = history

    def __len__(self) -> int:
        return len(self._history.taken)

    def __iter__(self) -> Iterator[Step]:
        return (Step(self._history, number) for number in range(1, len(self) + 1))

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [Step(self._history, at + 1) for at in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"index {index} is outside a trace of {len(self)} steps")
        return Step(self._history, operator.index(index) % len(self) + 1)

    def __eq__(self, other: object) -> bool:
        return self._history == other._history if isinstance(other, Trace) else NotImplemented

    def __repr__(self) -> str:
        return f"Trace({self._history.algorithm}, {len(self):,} steps)"

    def rows(self, lists: bool = True) -> list[dict[str, Any]]:
        """The trace as `pandas.DataFrame` takes it.

        Args:
            lists: False leaves out OPEN, CLOSED and the other lists, which together grow with the
                square of the steps.

        Returns:
            A dict for each step.

        >>> list(fs.solve("0 1/3 2", trace=True).trace.rows(lists=False)[0])
        ['step', 'node', 'g', 'h', 'f', 'open_size', 'closed_size']
        """
        history, taken = self._history, self._history.taken
        columns: dict[str, Iterable[Any]] = {
            "step": range(1, len(self) + 1),
            "node": history.states(taken),
            **{name: getattr(history, name)[taken].tolist() for name in "ghf"},
        }
        if history.deepens:
            sizes = {"depth": history.depths}
            columns["bound"] = history.keys.ravel().tolist()
        else:
            sizes = dict(zip(("open_size", "closed_size"), history.sizes(), strict=True))
        listed = sum(int(size.sum()) for size in sizes.values())
        if checked_flag("lists", lists) and listed > MAX_LISTED:
            raise ValueError(
                f"the lists of this trace hold {listed:,} states in all, and the limit is "
                f"{MAX_LISTED:,}; pass lists=False, or read the steps one at a time"
            )
        columns |= {name: size.tolist() for name, size in sizes.items()}
        rows = list(map(dict, map(zip, repeat(list(columns)), zip(*columns.values(), strict=True))))
        if lists:
            for row, step in zip(rows, self, strict=True):
                row.update(step._lists())
        return rows

    def pages(self, rows: int = MAX_ROWS) -> Iterator[str]:
        """The whole trace, a page at a time.

        Args:
            rows: How many steps a page has.

        Returns:
            An iterator over tables of text, each made only when it is asked for.

        >>> len(list(fs.solve("0 1/3 2", trace=True).trace.pages(rows=2)))
        2
        """
        steps = range(len(self))
        for begin in range(0, len(self) or 1, checked_integer("rows", rows, 1)):
            yield self._table(steps[begin : begin + rows], None).text(TEXT_WIDTH)

    def _table(self, shown: Sequence[int | None], max_entries: int | None) -> Table:
        return trace_table(self._history, shown, max_entries)


def history_of(trace: Trace) -> History:
    return trace._history
