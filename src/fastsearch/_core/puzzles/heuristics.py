"""The heuristics of the named algorithms on puzzles, and the domains that work them out."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.domain import Domain
from fastsearch._core.domains.kernel_tiles import KernelTiles
from fastsearch._core.domains.layout import KERNELS, Layout
from fastsearch._core.domains.packed_tiles import PackedTiles
from fastsearch._core.domains.wide_tiles import WideTiles
from fastsearch._core.loops.loop import Loop
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.optimal.stages import ADVICE
from fastsearch._model.engine import MAX_TABLE_CELLS, Boards
from fastsearch._runtime.locks import cached_property

MAX_PACKED_CELLS = 16

DOMAINS: dict[str | None, Callable[[Layout], WideTiles]] = {
    None: WideTiles,  # the user's own function
    **{name: partial(KernelTiles, heuristic=name) for name in KERNELS},
}
"""For every heuristic that needs no tables."""


class Heuristic:
    """One heuristic on one puzzle, with the searchers that it guides."""

    def __init__(
        self, layout: Layout, name: str | None, make: Callable[[Layout], WideTiles]
    ) -> None:
        self._make = partial(make, layout)
        self._make_fastest: Callable[[], Domain] = self._make
        if name in KERNELS and layout.cells <= MAX_PACKED_CELLS:
            self._make_fastest = partial(PackedTiles, layout, name)
        self._grain = 16 if layout.cells <= MAX_TABLE_CELLS else 1
        self._pools: dict[type[Loop], Pool] = {}

    @cached_property
    def _measurer(self) -> WideTiles:
        return self._make()

    def estimate(self, boards: Boards) -> NDArray[np.int64]:
        return self._measurer.measure_all(boards)

    def pool(self, loop: type[Loop]) -> Pool:
        if loop not in self._pools:
            make = self._make_fastest
            self._pools[loop] = Pool(lambda: loop(make()), self._grain, advice=ADVICE)
        return self._pools[loop]
