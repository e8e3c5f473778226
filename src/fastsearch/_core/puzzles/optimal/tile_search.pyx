from fastsearch._core.idastar.search cimport State


cdef class TileSearch(IdaStar):
    """IDA* on a sliding puzzle, with a heuristic that every move changes by exactly 1."""

    def __init__(self, Layout layout not None, counter):
        IdaStar.__init__(self, counter, bound_step=2)
        self.layout = layout

    cdef bint can_solve(self, State start) noexcept nogil:
        return self.layout.can_solve(start)
