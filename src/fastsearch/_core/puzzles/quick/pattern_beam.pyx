"""A beam search on small pattern databases. It ranks boards by the sum of both views."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from fastsearch._core.containers.memory cimport reserve
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.machine cimport highest_bit
from fastsearch._core.puzzles.optimal.automaton cimport move_between
from fastsearch._core.puzzles.patterns.expander cimport MOST_PARENTS, places_of
from fastsearch._core.monitor cimport MAX_MEMORY, halt

cdef enum:
    SLACK = 255  # so no sweep can go on for ever
    SCORES = 511


cdef struct Candidate:
    uint32_t child
    uint32_t parent  # in the history
    uint32_t score  # the slack left in both views


cdef struct Step:
    uint32_t parent
    uint32_t blank


@cython.final
cdef class PatternBeam(Owner):
    def __init__(self, Layout layout not None, Expander expander not None, size_t width):
        self.own(&self.layer)
        self.own(&self.children)
        self.own(&self.candidates)
        self.own(&self.history)
        self.own(&self.seen)
        self.layout, self.expander, self.width = layout, expander, width

    cdef int solve(self, Tiles board, Searcher searcher, Tally* tally) except -1 nogil:
        """Add the moves to the searcher's. A beam that is wide enough cannot fail."""
        cdef size_t width = self.width
        while not self.sweep(board, width, searcher, tally):
            width *= 2
        return 0

    cdef int sweep(
        self, Tiles board, size_t width, Searcher searcher, Tally* tally
    ) except -1 nogil:
        cdef size_t stride = self.expander.stride, number, count
        cdef size_t layer_bytes = (width + 1) * stride * sizeof(PatternNode)
        cdef uint32_t tallies[SCORES]
        cdef int depth = 0
        self.seen_mask = (32 << highest_bit(width)) - 1
        cdef size_t fixed_bytes = 6 * layer_bytes + (self.seen_mask + 1) * sizeof(uint32_t)
        if fixed_bytes > searcher.max_memory:
            halt(MAX_MEMORY)
        reserve(&self.layer, layer_bytes)
        reserve(&self.children, 3 * layer_bytes)
        reserve(&self.candidates, 3 * (width + 1) * sizeof(Candidate))
        reserve(&self.seen, (self.seen_mask + 1) * sizeof(uint32_t))
        reserve(&self.history, sizeof(Step))
        memset(self.seen.data, 0, (self.seen_mask + 1) * sizeof(uint32_t))
        cdef PatternNode* layer = <PatternNode*>self.layer.data
        self.expander.make_root(self.layout, board, layer)
        layer.slack[0] = layer.slack[1] = SLACK
        cdef int estimate = self.expander.patterns.total(places_of(layer), 0)
        (<Step*>self.history.data)[0] = Step(0, layer.situation & 0xFF)
        self.first, self.kept = 0, 1

        while self.kept:
            for number in range(self.kept if depth >= estimate else 0):
                if estimate + 2 * (SLACK - layer[number * stride].slack[0]) == depth:
                    return self.write_moves(self.first + number, depth, searcher)
            if fixed_bytes + 2 * (self.first + 2 * width) * sizeof(Step) > searcher.max_memory:
                halt(MAX_MEMORY)
            searcher.monitor.poll()
            memset(tallies, 0, sizeof(tallies))
            count = self.expand_layer(tallies, tally)
            self.keep_best(count, tallies, width)
            depth += 1
        return 0

    cdef size_t expand_layer(self, uint32_t* tallies, Tally* tally) noexcept nogil:
        """List the children that have not been seen lately, and tally their scores."""
        cdef size_t stride = self.expander.stride, begin = 0, made = 0, count = 0, number, end
        cdef PatternNode* children = <PatternNode*>self.children.data
        cdef Candidate* candidates = <Candidate*>self.candidates.data
        cdef uint32_t* seen = <uint32_t*>self.seen.data
        cdef const PatternNode* child
        cdef uint64_t key
        cdef uint32_t score, is_new
        while begin < self.kept:
            end = made + self.expander.expand(
                <PatternNode*>self.layer.data + begin * stride,
                min(self.kept - begin, <size_t>MOST_PARENTS),
                children + made * stride,
                tally,
            )
            for number in range(made, end):
                child = children + number * stride
                key = key_of(child, self.expander.patterns.ends[0])
                is_new = seen[key >> 32 & self.seen_mask] != <uint32_t>key
                seen[key >> 32 & self.seen_mask] = <uint32_t>key
                score = child.slack[0] + child.slack[1]
                candidates[count] = Candidate(number, self.first + begin + child.parent, score)
                tallies[score] += is_new
                count += is_new
            begin, made = begin + MOST_PARENTS, end
        return count

    cdef int keep_best(self, size_t count, uint32_t* tallies, size_t width) except -1 nogil:
        """A counting sort, so that the next layer's ties go to the children of the best."""
        cdef size_t stride = self.expander.stride, number, part, place = 0
        cdef const Candidate* candidate
        cdef const PatternNode* child
        cdef int score
        for score in range(SCORES - 1, -1, -1):
            tallies[score], place = place, place + tallies[score]
        self.first += self.kept
        self.kept = min(count, width)
        reserve(&self.history, (self.first + self.kept) * sizeof(Step))
        cdef Step* steps = <Step*>self.history.data + self.first
        cdef PatternNode* layer = <PatternNode*>self.layer.data
        for number in range(count):
            candidate = <Candidate*>self.candidates.data + number
            place = tallies[candidate.score]
            if place < width:
                tallies[candidate.score] += 1
                child = <PatternNode*>self.children.data + candidate.child * stride
                for part in range(stride):
                    layer[place * stride + part] = child[part]
                steps[place] = Step(candidate.parent, child.situation & 0xFF)
        return 0

    cdef int write_moves(self, size_t last, int length, Searcher searcher) except -1 nogil:
        cdef const Step* history = <Step*>self.history.data
        cdef uint8_t* moves = <uint8_t*>extend(&searcher.steps, length)
        cdef int depth
        for depth in range(length - 1, -1, -1):
            moves[depth] = move_between(
                self.layout.columns, history[history[last].parent].blank, history[last].blank
            )
            last = history[last].parent
        return 1


cdef inline uint64_t key_of(const PatternNode* entry, int places) noexcept nogil:
    """The places of one view say where every tile is."""
    cdef uint64_t word, key = 0
    cdef int number
    for number in range(places):
        memcpy(&word, places_of(entry) + number, 8)
        key = (key << 23 | key >> 41) * 0x9E3779B97F4A7C15ULL + word
    key = (key ^ key >> 29) * 0xFF51AFD7ED558CCDULL
    return key ^ key >> 32
