"""Boards of any size, with a heuristic from `layout.pxd` that a move changes only a little."""

cimport cython

from fastsearch._core.domains.domain cimport Node
from fastsearch._core.domains.layout cimport (
    LINEAR_CONFLICT,
    Layout,
    TileHeuristic,
    Tiles,
    conflict_change,
    heuristic_named,
)
from fastsearch._core.domains.wide_tiles cimport WideTiles


@cython.final
cdef class KernelTiles(WideTiles):
    cdef TileHeuristic heuristic

    def __init__(self, Layout layout not None, heuristic):
        WideTiles.__init__(self, layout)
        self.heuristic = heuristic_named(heuristic)
        self.largest_h = layout.cells * (layout.rows + layout.columns + 4)

    cdef int measure(self, Tiles board) except -1 nogil:
        return self.layout.measure(board, self.heuristic)

    cdef double estimate(self, const Node* parent, Node* child) except -1 nogil:
        if parent == NULL:
            return self.measure(self.board(child.state))
        cdef Tiles before = self.board(parent.state), after = self.board(child.state)
        cdef int source = child.note >> 3, target = parent.note >> 3
        cdef int change = (
            self.layout.tile_cost(self.heuristic, after[target], target)
            - self.layout.tile_cost(self.heuristic, after[target], source)
        )
        if self.heuristic == LINEAR_CONFLICT:
            change += conflict_change(self.layout, before, after, source, target)
        return parent.h + change
