"""Climbs to stronger tables each time the work done without them would have paid for them.

So the time spent on tables stays in proportion to the time spent searching, whether that comes
from one hard board, a batch, or a loop of calls.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from fastsearch._core.domains.layout import Layout
from fastsearch._core.monitor import Halt, Monitor, OutOfTime
from fastsearch._core.puzzles.optimal.automaton import Automaton
from fastsearch._core.puzzles.optimal.conflict_search import ConflictSearch
from fastsearch._core.puzzles.optimal.shortest import Meter, Shortest
from fastsearch._core.threads import locked_by
from fastsearch._model.engine import MAX_PATTERN_CELLS
from fastsearch._model.options import Options

if TYPE_CHECKING:
    from fastsearch._core.puzzles.patterns.store import Table, TableSet

_SECONDS_PER_NODE = 1.5e-8
_SECONDS_PER_RUN = 8e-8  # that an automaton looks at
_FIRST_PRICE = 400_000  # nodes; even looking for tables takes as long as these


class Rung(NamedTuple):
    tiles: int  # in the largest group; with 0, there are no tables
    effort: int  # of the automaton


def _rungs(cells: int) -> list[Rung]:
    if cells > MAX_PATTERN_CELLS:
        return [Rung(0, 400_000), Rung(0, 3_000_000)]
    # An automaton is worth a small share of the time that its tables take.
    efforts = {tiles: math.perm(cells, tiles) // 50 for tiles in range(4 + (cells <= 16), 9)}
    return [Rung(tiles, min(max(effort, 30_000), 1_000_000)) for tiles, effort in efforts.items()]


class Footing(NamedTuple):
    """What the searches on one rung share."""

    make: Callable[[Layout], Shortest]
    meter: Meter
    tables: "TableSet | None" = None


class Ladder:
    def __init__(self, rows: int, columns: int, blank: int) -> None:
        self._board = rows, columns, blank
        tiles = bytes(range(1, rows * columns))
        self._layout = Layout(rows, columns, tiles[:blank] + b"\0" + tiles[blank:])
        self._unfinished: Rung | None = None
        self._above = _rungs(self._layout.cells)
        # In a line, Manhattan distance is exact.
        price = _FIRST_PRICE if min(self._board[:2]) > 1 else math.inf
        self._footing = plain_footing(self._layout, 0, price)

    def footing(self) -> Footing:
        return self._footing

    def climb_if_due(self, options: Options, deadline: float = math.inf) -> bool:
        """False if the deadline came first. A later call then goes on with the work."""
        try:
            if self._footing.meter.is_due:
                with locked_by(deadline, self._board):
                    if self._footing.meter.is_due:
                        self._climb(options, deadline)
        except OutOfTime:
            return False
        return True

    def _climb(self, options: Options, deadline: float) -> None:
        meter = self._footing.meter
        while True:
            prices = {rung: self._price(rung) for rung in self._above}
            # A little over the odds is better than climbing twice.
            earned = [rung for rung, price in prices.items() if price <= 1.5 * meter.credit]
            if self._unfinished is not None:
                earned, self._unfinished = [self._unfinished], None
            if not earned:
                meter.postpone(min(prices.values(), default=math.inf))
                return
            rung = earned[-1]
            if not self._fits(rung):
                self._above.remove(rung)
                continue
            if (held := self._read_stored(rung)) is None:
                continue  # building costs more than the reading that was priced
            meter.reset()  # other threads go on meanwhile, and so do calls after a Ctrl-C
            try:
                self._footing = self._footing_on(rung, options, deadline)
                self._above = self._above[self._above.index(rung) + 1 :]
            except OutOfTime:
                self._unfinished = rung
                meter.postpone(0)
                raise
            except (MemoryError, Halt):
                self._above.remove(rung)
            held.clear()  # the footing keeps them now
            return

    def _read_stored(self, rung: Rung) -> "list[Table] | None":
        if not rung.tiles:
            return []
        from fastsearch._core.puzzles.patterns import partitions
        from fastsearch._core.puzzles.patterns import store as tables

        return tables.read_stored(partitions.partition(*self._board, rung.tiles))

    def _price(self, rung: Rung) -> float:
        """In nodes."""
        seconds = rung.effort * _SECONDS_PER_RUN
        if rung.tiles:
            from fastsearch._core.puzzles.patterns import partitions
            from fastsearch._core.puzzles.patterns import store as tables

            seconds += tables.seconds_to_get(partitions.partition(*self._board, rung.tiles))
        return seconds / _SECONDS_PER_NODE

    def _fits(self, rung: Rung) -> bool:
        from fastsearch._core.puzzles.patterns import partitions
        from fastsearch._core.puzzles.patterns import store as tables

        if partitions.is_outdone(*self._board[:2], rung.tiles):
            return False
        return not rung.tiles or tables.may_get(partitions.partition(*self._board, rung.tiles))

    def _footing_on(self, rung: Rung, options: Options, deadline: float = math.inf) -> Footing:
        if not rung.tiles:
            return plain_footing(self._layout, rung.effort, _FIRST_PRICE)
        from fastsearch._core.puzzles.optimal import pattern_search
        from fastsearch._core.puzzles.patterns import expander, partitions
        from fastsearch._core.puzzles.patterns import store as tables

        found = tables.TableSet(partitions.partition(*self._board, rung.tiles), options, deadline)
        shared = expander.Expander(found.patterns, Automaton(self._layout, rung.effort, Monitor()))
        meter = Meter(_FIRST_PRICE)
        return Footing(
            partial(pattern_search.PatternSearch, meter=meter, expander=shared), meter, found
        )


def plain_footing(layout: Layout, effort: int = 0, price: float = math.inf) -> Footing:
    meter, automaton = Meter(price), Automaton(layout, effort, Monitor())
    return Footing(partial(ConflictSearch, meter=meter, automaton=automaton), meter)


@lru_cache(maxsize=8)
def ladder_for(rows: int, columns: int, blank: int) -> Ladder:
    """Goals that differ only by the names of their tiles share one."""
    return Ladder(rows, columns, blank)
