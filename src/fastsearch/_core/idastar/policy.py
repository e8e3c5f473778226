"""Moves to stronger tables each time the work done without them would have paid for them.

This is the rent-or-buy rule (Karlin, Manasse, Rudolph and Sleator, "Competitive snoopy caching",
1988). The time spent on tables stays in proportion to the time spent searching, whether that
comes from one hard state, a batch, or a loop of calls.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from fastsearch._core.idastar.search import IdaStar, WorkCounter
from fastsearch._core.monitor import Halt, OutOfTime
from fastsearch._core.threads import locked_by
from fastsearch._model.options import Options
from fastsearch._runtime.locks import cached_property

Make = Callable[[Any, WorkCounter], IdaStar]
"""Makes a searcher for a domain. It holds the tables, which all its searchers share."""

_FIRST_PRICE = 400_000  # nodes; even finding out what tables would cost takes as long as these
_OVERDRAFT = 1.5  # a stage that is nearly earned is built now, to save building a weaker one first


class Stage(Protocol):
    """A set of tables that searches could have."""

    def seconds_to_get(self) -> float:
        """Roughly, on one core."""

    def fits(self) -> bool:
        """Whether there is the memory for it. Finding out may raise a price that was a guess."""

    def build(self, options: Options, deadline: float) -> Make | None:
        """None if it turns out to cost more than was said. After OutOfTime, it is called again."""


class Current(NamedTuple):
    make: Make
    counter: WorkCounter


class TablePolicy:
    """`first` needs no tables. `stages` lists the others, weakest first, once there is a need."""

    def __init__(
        self, first: Make, stages: Callable[[], list[Stage]], seconds_per_node: float
    ) -> None:
        self.current = Current(first, WorkCounter(_FIRST_PRICE))
        self._list_stages = stages
        self._seconds_per_node = seconds_per_node
        self._unfinished: Stage | None = None

    @cached_property
    def stages(self) -> list[Stage]:
        """Those that are still to come."""
        return self._list_stages()

    def upgrade_if_due(self, options: Options, deadline: float = math.inf) -> bool:
        """False if the deadline came first. A later call then goes on with the work."""
        try:
            if self.current.counter.is_due:
                with locked_by(deadline, id(self)):
                    if self.current.counter.is_due:
                        self._upgrade(options, deadline)
        except OutOfTime:
            return False
        return True

    def _upgrade(self, options: Options, deadline: float) -> None:
        counter = self.current.counter
        credit = _OVERDRAFT * counter.credit
        while True:
            prices = [stage.seconds_to_get() / self._seconds_per_node for stage in self.stages]
            earned = [self.stages[at] for at, price in enumerate(prices) if price <= credit]
            if self._unfinished is not None:
                earned, self._unfinished = [self._unfinished], None
            if not earned:
                counter.postpone(min(prices, default=math.inf))
                return
            stage = earned[-1]
            quoted = stage.seconds_to_get()
            if not stage.fits():
                self.stages.remove(stage)
                continue
            if stage.seconds_to_get() > quoted:
                continue
            counter.reset()  # other threads go on meanwhile, and so do calls after a Ctrl-C
            try:
                make = stage.build(options, deadline)
            except OutOfTime:
                self._unfinished = stage
                counter.postpone(0)
                raise
            except (MemoryError, Halt):
                self.stages.remove(stage)
                return
            if make is not None:
                self.stages = self.stages[self.stages.index(stage) + 1 :]
                self.current = Current(make, WorkCounter(_FIRST_PRICE))
                return
