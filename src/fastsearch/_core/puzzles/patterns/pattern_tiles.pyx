"""The named algorithms' view of a puzzle, with `heuristic="pdb"`."""

cimport cython
from libc.string cimport memcpy, memmove

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.domains.domain cimport Node
from fastsearch._core.domains.layout cimport Tiles
from fastsearch._core.domains.wide_tiles cimport WideTiles
from fastsearch._core.puzzles.patterns.lookup cimport (
    MOST_GROUPS,
    Patterns,
    Place,
    Projection,
    settle,
    slide,
)


@cython.final
cdef class PatternTiles(WideTiles):
    cdef Patterns patterns
    cdef Buffer places  # for each state, one for each group

    def __init__(self, layout, Patterns patterns not None):
        WideTiles.__init__(self, layout)
        self.own(&self.places)
        self.patterns = patterns
        self.state_bytes += 2 * patterns.count * sizeof(Place)
        self.largest_h = MOST_GROUPS * 255

    cdef int measure(self, Tiles board) except -1 nogil:
        cdef Place places[MOST_GROUPS]
        return self.patterns.locate(self.layout, board, places)

    cdef inline Place* places_of(self, const Node* node) except NULL nogil:
        reserve(&self.places, (node.state + 1) * self.patterns.count * sizeof(Place))
        return <Place*>self.places.data + node.state * self.patterns.count

    cdef int forget_between(self, const Node* parent, Node* child) except -1 nogil:
        cdef const Place* before = self.places_of(child)
        WideTiles.forget_between(self, parent, child)
        memmove(self.places_of(child), before, self.patterns.count * sizeof(Place))
        return 0

    cdef double estimate(self, const Node* parent, Node* child) except -1 nogil:
        cdef Place* after = self.places_of(child)
        if parent == NULL:
            return self.patterns.locate(self.layout, self.board(child.state), after)
        cdef const Place* before = self.places_of(parent)
        cdef int view, source = child.note >> 3, target = parent.note >> 3
        cdef int home = self.layout.home[self.board(child.state)[target]]
        cdef const Projection* group
        memcpy(after, before, self.patterns.count * sizeof(Place))
        for view in range(self.patterns.views):
            group = self.patterns.group_of[view][home]
            settle(
                after + group.number,
                slide(group, before + group.number, source, target, after + group.number),
            )
        return self.patterns.estimate(after)
