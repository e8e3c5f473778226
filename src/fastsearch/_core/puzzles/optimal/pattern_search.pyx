"""IDA* with pattern databases, depth first over bundles of nodes.

Each level of the path holds the children of one bundle, in move order. Every solution lies at the
depth of the bound, so the first node to get there is the one that a plain search would find.
"""

from libc.stdint cimport INT64_MAX, uint8_t

from fastsearch._core.containers.memory cimport reserve
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.layout cimport Tiles
from fastsearch._core.machine cimport rarely
from fastsearch._core.puzzles.optimal.automaton cimport move_between
from fastsearch._core.puzzles.patterns.expander cimport MOST_PARENTS, PatternNode, parent_number
from fastsearch._core.puzzles.optimal.tile_search cimport SHARED_DEPTH
from fastsearch._core.monitor cimport EXHAUSTED, SOLVED


cdef struct Level:
    PatternNode* bundle  # the nodes whose children the next level holds
    PatternNode* waiting
    size_t count  # of those waiting


cdef class PatternSearch(TileSearch):
    def __init__(self, layout, counter, Expander expander not None):
        TileSearch.__init__(self, layout, counter)
        self.own(&self.levels)
        self.own(&self.entries)
        self.expander = expander

    cdef int begin(self, Tiles board) except -1 nogil:
        return self.expander.make_root(self.layout, board, &self.root.entry)

    cdef int search_within(self, int bound, Tally* tally) except -1 nogil:
        cdef int ending = self.explore(bound, tally, INT64_MAX, self.team is not None)
        return self.write_moves(bound) if ending == SOLVED else ending

    cdef int explore(self, int bound, Tally* tally, int64_t limit, bint shared) except -1 nogil:
        """Search within a bound. It counts as EXHAUSTED once `tally.expanded` reaches `limit`."""
        cdef int view, slack
        for view in range(self.expander.patterns.views):
            slack = bound - self.expander.patterns.total(self.root.places, view)
            if slack < 0:
                return EXHAUSTED
            self.root.entry.slack[view] = slack // 2
        cdef size_t stride = self.expander.stride, taken, count
        cdef size_t level_bytes = stride * sizeof(PatternNode) * (bound + 1)
        cdef size_t widest = min(<size_t>MOST_PARENTS, self.max_memory // (4 * level_bytes))
        cdef int ending, depth = 0, shared_depth = SHARED_DEPTH if shared else -1
        widest = max(widest, <size_t>1)
        reserve(&self.levels, (bound + 1) * sizeof(Level))
        reserve(&self.entries, (3 * widest + 1) * level_bytes)
        cdef Level* level = <Level*>self.levels.data
        cdef PatternNode* first = <PatternNode*>self.entries.data
        cdef PatternNode* children
        level.waiting, level.count = &self.root.entry, 1

        while depth < bound:
            if level.count == 0:
                if depth == 0 or tally.expanded >= limit:
                    return EXHAUSTED
                depth, level = depth - 1, level - 1
                continue
            if rarely(tally.generated >= self.next_poll) and (ending := self.poll(tally)):
                return ending
            # The last iteration overshoots by a bundle a level, so a short search keeps them small.
            taken = even_share(level.count, min(widest, <size_t>(48 + tally.generated // 128)))
            if depth == shared_depth:
                taken = 1
            children = level.waiting + level.count * stride if depth else first
            level.bundle = level.waiting
            level.waiting += taken * stride
            level.count -= taken
            if depth == shared_depth and not self.takes_next():
                continue
            if count := self.expander.expand(level.bundle, taken, children, tally):
                depth, level = depth + 1, level + 1
                level.waiting, level.count = children, count
        return SOLVED

    cdef int write_moves(self, int length) except -1 nogil:
        cdef const Level* levels = <Level*>self.levels.data
        cdef const PatternNode* child = levels[length].waiting
        cdef const PatternNode* parent
        cdef uint8_t* moves = <uint8_t*>extend(&self.steps, length)
        cdef int depth
        for depth in range(length - 1, -1, -1):
            parent = levels[depth].bundle + parent_number(child) * self.expander.stride
            moves[depth] = move_between(
                self.layout.columns, parent.situation & 0xFF, child.situation & 0xFF
            )
            child = parent
        return SOLVED


cdef inline size_t even_share(size_t count, size_t most) noexcept nogil:
    """How many to take, so that no small remainder is left."""
    return count if count <= most else count // 2 if count <= 2 * most else most
