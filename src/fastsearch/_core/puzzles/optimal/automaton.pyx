"""Learns which runs of moves only repeat what an earlier run does (Taylor and Korf, 1993).

Runs are met shortest first, and then in U, L, R, D order. So a solution that contains a repeat
can be made shorter or earlier, and the first shortest solution is never pruned.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from fastsearch._core.containers.memory cimport reserve, resize_zeroed
from fastsearch._core.domains.layout cimport NO_CELL, Layout
from fastsearch._core.monitor cimport Monitor


cdef struct Run:
    uint64_t effect  # a hash of the blank's first cell, and of where each tile has gone
    uint32_t parent  # the run without its last move
    uint32_t suffix  # the run without its first move
    uint32_t longer[4]  # by move; 0 if that is illegal or a repeat
    uint32_t state
    uint8_t blank
    uint8_t begins_repeat


@cython.final
cdef class Automaton(Owner):
    """It looks at up to about `effort` runs. With none, only the undoing move is pruned."""

    def __init__(self, Layout layout not None, size_t effort, Monitor monitor not None):
        cdef Runs runs = Runs(layout, effort, monitor)
        self.own(&self.buffer)
        self.columns = layout.columns
        with nogil:
            runs.explore()
            runs.write_choices(&self.buffer)
        self.choices = <Choices*>self.buffer.data


@cython.final
cdef class Runs(Owner):
    """A tree of the runs that repeat nothing, with a root for each cell."""

    cdef Layout layout
    cdef Monitor monitor
    cdef Buffer buffer, effects
    cdef Run* runs
    cdef size_t count, effort, mask

    def __init__(self, Layout layout, size_t effort, Monitor monitor):
        self.own(&self.buffer)
        self.own(&self.effects)
        self.layout, self.monitor = layout, monitor
        self.effort = max(effort, <size_t>17 * layout.cells)  # every run of two moves
        self.mask = (1 << int(self.effort).bit_length() + 1) - 1
        resize_zeroed(&self.buffer, self.effort * sizeof(Run))
        resize_zeroed(&self.effects, (self.mask + 1) * sizeof(uint64_t))
        self.runs = <Run*>self.buffer.data

    cdef int explore(self) except -1 nogil:
        cdef size_t number, begin = 0, end, length = 0
        cdef int move
        for number in range(<size_t>self.layout.cells):
            self.runs[number].blank = self.runs[number].parent = number
            self.runs[number].effect = mixed(number, 256)
            self.runs[number].begins_repeat = True
            self.is_new(self.runs[number].effect)
        self.count = end = self.layout.cells
        while length < 2 or (length < 24 and end + 3 * (end - begin) <= self.effort):
            for number in range(begin, end):
                if number % 0x1000 == 0xFFF:
                    self.monitor.poll()
                for move in range(4):
                    self.extend(number, move)
            begin, end, length = end, self.count, length + 1
        return 0

    cdef void extend(self, uint32_t number, int move) noexcept nogil:
        cdef Run* run = self.runs + number
        cdef int cell = self.layout.neighbors[run.blank][move]
        cdef bint is_root = run.parent == number
        if cell == NO_CELL or not (is_root or self.runs[run.suffix].longer[move]):
            return
        cdef int tile = self.origin(number, cell)
        cdef uint64_t effect = run.effect ^ mixed(tile, cell) ^ mixed(tile, run.blank)
        if not self.is_new(effect):
            while not run.begins_repeat:
                run.begins_repeat = True
                run = self.runs + run.parent
            return
        cdef Run* longer = self.runs + self.count
        longer.effect, longer.parent, longer.blank = effect, number, cell
        longer.suffix = <uint32_t>cell if is_root else self.runs[run.suffix].longer[move]
        run.longer[move] = self.count
        self.count += 1

    cdef int origin(self, uint32_t number, int cell) noexcept nogil:
        """Where the tile that a run leaves in a cell began."""
        while self.runs[number].parent != number:
            if self.runs[self.runs[number].parent].blank == cell:
                cell = self.runs[number].blank
            number = self.runs[number].parent
        return cell

    cdef bint is_new(self, uint64_t effect) noexcept nogil:
        cdef uint64_t* effects = <uint64_t*>self.effects.data
        cdef size_t slot = effect & self.mask
        while effects[slot] and effects[slot] != effect:
            slot = (slot + 1) & self.mask
        if effects[slot]:
            return False
        effects[slot] = effect
        return True

    cdef int write_choices(self, Buffer* out) except -1 nogil:
        """A state is the longest suffix of the moves so far that may yet become a repeat."""
        cdef uint32_t states = 0, number
        cdef Run* run
        cdef Run* longer
        cdef Choices choices
        cdef int move, count
        for number in range(self.count):
            run = self.runs + number
            run.state = states if run.begins_repeat else self.runs[run.suffix].state
            states += run.begins_repeat
        reserve(out, states * sizeof(Choices))
        for number in range(self.count):
            run = self.runs + number
            if run.begins_repeat:
                choices.situations, count = [0, 0, 0, 0], 0
                for move in range(4):
                    if run.longer[move]:
                        longer = self.runs + run.longer[move]
                        choices.situations[count] = longer.state << 8 | longer.blank
                        count += 1
                (<Choices*>out.data)[run.state] = choices
        return 0


cdef inline uint64_t mixed(uint64_t tile, uint64_t cell) noexcept nogil:
    cdef uint64_t bits = (tile << 16 | cell << 1 | 1) * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 32) * 0xFF51AFD7ED558CCDULL
    bits = (bits ^ bits >> 29) * 0xC4CEB9FE1A85EC53ULL
    return bits ^ bits >> 32
