"""What solving on a graph and on a grid have in common: the named algorithms."""

from collections.abc import Callable, Sequence

from fastsearch._core.domains.domain import Domain
from fastsearch._core.loops.choice import LOOPS
from fastsearch._core.pool import Pool
from fastsearch.engine import Outcome, Outcomes, Routes
from fastsearch.options import Options


class RouteSolver:
    """A subclass adds `auto`."""

    def __init__(self, make_domain: Callable[[], Domain], size: int) -> None:
        self._make_domain = make_domain
        self._size = size
        self._pools: dict[object, Pool] = {}

    def solve(self, start: int, goals: Sequence[int], options: Options) -> Outcome:
        return self._pool(options).solve(start, goals, options)

    def solve_batch(self, routes: Routes, options: Options) -> Outcomes:
        return self._pool(options).solve_batch(routes, options)

    def _pool(self, options: Options) -> Pool:
        loop, make_domain = LOOPS[options.algorithm], self._make_domain
        if loop not in self._pools:
            grain = 1 + 20_000 // (self._size + 1)
            self._pools[loop] = Pool(lambda: loop(make_domain()), grain, self._size)
        return self._pools[loop]
